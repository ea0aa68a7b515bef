"""Python expressions: their values, and the calls and references in them."""

from collections.abc import Callable

from tree_sitter import Node

from synapse.languages.grammar import Grammar
from synapse.languages.python.annotations import Annotations, builtin
from synapse.languages.python.rules import ITERATE
from synapse.languages.python.scopes import Frame
from synapse.languages.python.standard import GLOBALS
from synapse.model.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Either,
    Expr,
    Function,
    Local,
    Name,
    Of,
    Passed,
    Step,
    Super,
    Tuple,
    Type,
    TypeOf,
    either,
)

_TEXT = builtin("str")
_PATTERNS = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})
_WRAPPERS = frozenset({"as_pattern_target", "parenthesized_expression"})
_SPLATS = frozenset({"list_splat_pattern", "dictionary_splat_pattern", "list_splat"})
_NAMING = frozenset({Attr, Function, Type})  # what a local import or definition is bound to
_ROUTING_CALLS = frozenset({"path", "re_path", "url", "add_url_rule", "add_api_route"})
_MOST_ITEMS = 6  # of a literal, that say what it holds


class Values(Annotations):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.receiver: Expr | None = None  # the first parameter of the method being read
        self.fields: dict[str, list[Expr]] = {}  # what the class being read assigns to it
        self.builtin_uses: list[tuple[Name | Local, int, int]] = []  # with their owner and offset

    def use_shadowed_builtins(self, is_shadowed: Callable[[str], bool]) -> None:
        """A built-in's name is a site only if the module turns out to bind it."""
        for used, owner, at in self.builtin_uses:
            call = self.slots[used.index] if type(used) is Local else None
            name = call.callee if type(call) is Call else used
            if type(name) is Name and is_shadowed(name.name):
                self.place = self.caller = owner
                if type(call) is Call and type(used) is Local:
                    self.call(call, at, used)
                else:
                    self.reference(used, at)
        self.place = self.caller = 0

    def assign(self, target: Node, value: Expr, statement: Node | None = None) -> None:
        """Bind the names of a target. An assignment `statement` may make them symbols."""
        kind = target.type
        if kind == "identifier":
            self.assign_name(target, value, statement)
        elif kind == "attribute":
            self.assign_attribute(target, value)
        elif kind in _PATTERNS:
            parts = [part for part in target.named_children if not part.is_extra]
            placed = True
            for index, part in enumerate(parts):
                placed = placed and part.type not in _SPLATS
                known = placed and value is not UNKNOWN
                self.assign(part, Step(value, str(index)) if known else UNKNOWN, statement)
        elif kind in _WRAPPERS or kind in _SPLATS:
            for part in target.named_children:
                self.assign(part, value if kind in _WRAPPERS else OUTSIDE, statement)
        else:
            self.visit(target)

    def assign_name(self, target: Node, value: Expr, statement: Node | None) -> None:
        self.bind(self.text(target), value)

    def assign_attribute(self, target: Node, value: Expr) -> None:
        self.visit(target)

    def called(self, name: str, call: Node) -> None:
        """A call that might declare a route has been read."""

    def on_identifier(self, node: Node) -> Expr:
        value = self.lookup(self.text(node))
        if type(value) is Local:
            if type(self.slots[value.index]) in _NAMING:
                self.reference(value, node.start_byte)
        elif type(value) is Name and value.name in GLOBALS:
            self.builtin_uses.append((value, self.place, node.start_byte))
        elif value is not UNKNOWN:
            return self.reference(value, node.start_byte)
        return value

    def on_attribute(self, node: Node) -> Expr:
        base, name = self.visit(node.child(0)), node.child_by_field_name("attribute")
        if base is UNKNOWN or name is None:
            return UNKNOWN
        member = Attr(base, self.text(name))
        if base is self.receiver and member.name in self.fields:  # data, and so no symbol
            return self.slot(member)
        return self.reference(member, name.start_byte)

    def on_call(self, node: Node) -> Expr:
        function, arguments = node.child(0), node.child_by_field_name("arguments")
        kind, at, name = function.type, function.start_byte, ""
        callee: Expr
        if kind == "attribute" and (attribute := function.child_by_field_name("attribute")):
            name, at = self.text(attribute), attribute.start_byte
            callee = Attr(self.visit(function.child(0)), name)
        elif kind == "identifier":
            name = self.text(function)
            callee = self.lookup(name)
        else:
            callee = self.visit(function)
        if arguments is None:
            return UNKNOWN
        if name == "cast" and (cast := self._cast(function, arguments)):
            return cast
        result = self.reserve()
        args, keywords = self._arguments(arguments, result)
        if name in _ROUTING_CALLS:
            self.called(name, node)
        if type(callee) is Name and name in GLOBALS:
            if name == "super":
                return Super(self.own_instance)
            if name == "type" and len(args) == 1:
                return TypeOf(args[0])
            self.fill(result, Call(callee, args, keywords))
            self.builtin_uses.append((result, self.caller, at))
            return result
        return self.call(Call(callee, args, keywords), at, result)

    def on_subscript(self, node: Node) -> Expr:
        base, *indices = node.named_children
        value = self.visit(base)
        for index in indices:
            self.visit(index)
        if value is UNKNOWN or not indices or indices[0].type == "slice":
            return value
        if indices[0].type == "integer" and len(digit := self.text(indices[0])) == 1:
            return self.slot(Step(value, digit))
        return self.slot(Step(value, "index"))

    def on_string(self, node: Node) -> Expr:
        if node.child_count > 2 and self.source[node.start_byte] not in b"\"'":
            self.children(node)
        return _TEXT

    def on_concatenated_string(self, node: Node) -> Expr:
        self.children(node)
        return _TEXT

    def on_integer(self, node: Node) -> Expr:
        return OUTSIDE

    on_float = on_true = on_false = on_integer

    def on_none(self, node: Node) -> None:
        return None

    on_comment = on_none

    def on_parenthesized_expression(self, node: Node) -> Expr:
        values = [self.visit(child) for child in node.named_children if not child.is_extra]
        return values[0] if values else UNKNOWN

    on_await = on_parenthesized_expression

    def on_boolean_operator(self, node: Node) -> Expr:
        left = self.visit(node.child(0))
        second = node.child_by_field_name("right")
        if self.text(node.child_by_field_name("operator")) == "or":
            return self._joined(left, self.visit(second))
        return self._under(node.child(0), second)

    def on_conditional_expression(self, node: Node) -> Expr:
        parts = [child for child in node.named_children if not child.is_extra]
        if len(parts) != 3:
            self.children(node)
            return UNKNOWN
        self.visit(parts[1])
        return self._joined(self._under(parts[1], parts[0]), self.visit(parts[2]))

    def on_named_expression(self, node: Node) -> Expr:
        value = self.visit(node.child_by_field_name("value"))
        self.assign(node.child(0), value)
        return value

    def on_keyword_argument(self, node: Node) -> Expr:
        return self.visit(node.child_by_field_name("value"))

    def on_tuple(self, node: Node) -> Expr:
        items = [self.visit(child) for child in node.named_children if not child.is_extra]
        return Tuple(tuple(items)) if len(items) <= _MOST_ITEMS else builtin("tuple")

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> Expr:
        items = [self.visit(child) for child in node.named_children]
        return builtin(node.type, either(*items[:_MOST_ITEMS]))

    on_set = on_list

    def on_dictionary(self, node: Node) -> Expr:
        values = [self.visit(child) for child in node.named_children]
        return builtin("dict", UNKNOWN, either(*values[:_MOST_ITEMS]))

    def on_pair(self, node: Node) -> Expr:
        self.visit(node.child(0))
        return self.visit(node.child_by_field_name("value"))

    def on_list_comprehension(self, node: Node) -> Expr:
        outer, self.frame = self.frame, Frame(self.frame)
        for clause in node.named_children:
            if clause.type == "for_in_clause":
                self.iterate(clause)
            elif clause.type == "if_clause":
                self.children(clause)
                self.frame.names |= self.narrowed(clause.named_children[-1])
        item = self.visit(node.child_by_field_name("body"))
        self.frame = outer
        if node.type == "dictionary_comprehension":
            return builtin("dict", UNKNOWN, item)
        return builtin("Iterator" if node.type == "generator_expression" else "list", item)

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_lambda(self, node: Node, call: Local | None = None, position: int = 0) -> Expr:
        frame = Frame(self.frame and self.frame.closure())
        parameters = node.child_by_field_name("parameters")
        for index, parameter in enumerate(parameters.named_children if parameters else ()):
            self.visit(parameter.child_by_field_name("value"))
            name = parameter.named_child(0) if parameter.named_child_count else parameter
            passed = self.slot(Passed(call, position, index)) if call else UNKNOWN
            frame.names[self.text(name)] = passed
        outer, self.frame = self.frame, frame
        returns = self.visit(node.child_by_field_name("body"))
        self.frame = outer
        return Function(returns=returns, variadic=True)

    def iterate(self, loop: Node) -> None:
        items = self.visit(loop.child_by_field_name("right"))
        if target := loop.child_by_field_name("left"):
            self.assign(target, UNKNOWN if items is UNKNOWN else Step(items, ITERATE))

    def narrowed(self, condition: Node | None, holds: bool = True) -> dict[str, Expr]:
        """The local names whose types `isinstance` settles, where `condition` is as `holds`."""
        if condition is None or self.frame is None:
            return {}
        if self.source.find(b"isinstance(", condition.start_byte, condition.end_byte) < 0:
            return {}
        parts = condition.named_children
        if condition.type in ("not_operator", "parenthesized_expression"):
            return self.narrowed(parts[-1], holds == (condition.type != "not_operator"))
        if condition.type == "boolean_operator":
            both = (self.text(condition.child_by_field_name("operator")) == "and") == holds
            return self.narrowed(parts[0], holds) | self.narrowed(parts[-1], holds) if both else {}
        if not holds or condition.type != "call" or self.text(parts[0]) != "isinstance":
            return {}
        args = parts[-1].named_children
        if len(args) != 2 or args[0].type != "identifier":
            return {}
        classes = args[1].named_children if args[1].type == "tuple" else args[1:]
        name = self.text(args[0])
        instances = either(*(Of(self.dotted(node)) for node in classes))
        return {name: self.slot(Cast(instances, self.lookup(name)))}

    def dotted(self, node: Node | None) -> Expr:
        """What a name or a chain of attributes denotes, without making it a site."""
        if node is not None and node.type == "identifier":
            return self.lookup(self.text(node))
        if node is not None and node.type == "attribute":
            name = self.text(node.child_by_field_name("attribute"))
            return Attr(self.dotted(node.child(0)), name)
        return UNKNOWN

    def _under(self, condition: Node, node: Node | None) -> Expr:
        """Visit `node`, which is reached only if `condition` holds."""
        if not (narrowed := self.narrowed(condition)):
            return self.visit(node)
        outer, self.frame = self.frame, Frame(self.frame)
        self.frame.names = narrowed
        value = self.visit(node)
        if outer:  # a walrus binds in the function
            outer.names |= {n: v for n, v in self.frame.names.items() if n not in outer.names}
        self.frame = outer
        return value

    def _joined(self, a: Expr, b: Expr) -> Expr:
        value = either(a, b)
        return self.slot(value) if type(value) is Either else value

    def _arguments(self, node: Node, call: Local) -> tuple[tuple[Expr, ...], tuple[Expr, ...]]:
        if node.type != "argument_list":
            return (self.visit(node),), ()
        args: list[Expr] = []
        keywords: list[Expr] = []
        for child in node.named_children:
            kind = child.type
            if kind == "keyword_argument":
                keywords.append(self.visit(child.child_by_field_name("value")))
            elif kind == "lambda":
                args.append(self.on_lambda(child, call, len(args)))
            elif kind != "comment":
                args.append(self.visit(child))
        return tuple(args), tuple(keywords)

    def _cast(self, function: Node, arguments: Node) -> Expr | None:
        root = self.text(function).partition(".")[0]
        parts = [part for part in arguments.named_children if not part.is_extra]
        if len(parts) != 2 or not self.imported.get(root, "").startswith("typing"):
            return None
        return self.slot(Cast(self.annotation(parts[0]), self.visit(parts[1])))
