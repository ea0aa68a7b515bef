"""Python expressions: their values, and the calls and references in them."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from synapse.facts.expressions import (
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
    Passed,
    Positional,
    Step,
    Super,
    Tuple,
    Type,
    TypeOf,
    either,
)
from synapse.languages.python.annotations import builtin
from synapse.languages.python.narrowing import Narrowing
from synapse.languages.python.rules import ITERATE, KEY, OPERATOR
from synapse.languages.python.scopes import Frame
from synapse.languages.python.standard import GLOBALS
from synapse.languages.walker import Syntax

_TEXT = builtin("str")
_PATTERNS = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})
_WRAPPERS = frozenset({"as_pattern_target", "parenthesized_expression"})
_SPLATS = frozenset({"list_splat_pattern", "dictionary_splat_pattern", "list_splat"})
_NAMING = frozenset({Attr, Function, Type})  # what a local import or definition is bound to
_ROUTING_CALLS = frozenset({"path", "re_path", "url", "add_url_rule", "add_api_route"})
_OVER_ITEMS = frozenset({"sorted", "sort", "min", "max", "map", "filter"})
_OPERATORS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "@": "matmul",
    "|": "or",
    "&": "and",
}
_MOST_ITEMS = 6  # of a literal, that say what it holds


class Values(Narrowing):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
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
        self.widen(target)
        if kind == "identifier":
            self.assign_name(target, value, statement)
        elif kind == "attribute":
            self.assign_attribute(target, value)
        elif kind in _PATTERNS:
            parts = [part for part in target.named_children if not part.is_extra]
            placed = True
            for index, part in enumerate(parts):
                is_rest = part.type in _SPLATS
                placed = placed and not is_rest
                known = value is not UNKNOWN and (placed or is_rest)
                step = ITERATE if is_rest else str(index)
                self.assign(part, Step(value, step) if known else UNKNOWN, statement)
        elif kind in _WRAPPERS or kind in _SPLATS:
            for part in target.named_children:
                self.assign(part, value if kind in _WRAPPERS else builtin("list", value), statement)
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
        value: Expr = UNKNOWN
        if base is not UNKNOWN and name is not None:
            member = Attr(base, self.text(name))
            is_data = base is self.receiver and member.name in self.fields  # and so no symbol
            value = self.slot(member) if is_data else self.reference(member, name.start_byte)
        return (self.narrows_attributes and self.narrowed_attribute(node)) or value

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
        if name in _OVER_ITEMS and arguments.type == "argument_list":
            args, keywords = self._arguments_over_items(arguments, result, callee)
        else:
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
        if indices[0].type == "string" and (key := self.text(indices[0])[1:-1]).isidentifier():
            return self.slot(Step(value, KEY + key))
        return self.slot(Step(value, "index"))

    def on_binary_operator(self, node: Node) -> Expr:
        left = self.visit(node.child(0))
        self.visit(node.child_by_field_name("right"))
        if left is UNKNOWN or left is OUTSIDE or left is _TEXT:
            return UNKNOWN
        method = _OPERATORS.get(self.text(node.child_by_field_name("operator")))
        return Positional(OPERATOR, (f"__{method}__",), (self.slot(left),)) if method else UNKNOWN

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
        items = [self._item(child) for child in node.named_children]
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

    def on_lambda(self, node: Node, passed: Callable[[int], Expr] | None = None) -> Expr:
        frame = Frame(self.frame and self.frame.closure())
        parameters = node.child_by_field_name("parameters")
        for index, parameter in enumerate(parameters.named_children if parameters else ()):
            self.visit(parameter.child_by_field_name("value"))
            name = parameter.named_child(0) if parameter.named_child_count else parameter
            frame.names[self.text(name)] = self.slot(passed(index)) if passed else UNKNOWN
        outer, self.frame = self.frame, frame
        returns = self.visit(node.child_by_field_name("body"))
        self.frame = outer
        return Function(returns=returns, variadic=True)

    def iterate(self, loop: Node) -> None:
        items = self.visit(loop.child_by_field_name("right"))
        if target := loop.child_by_field_name("left"):
            self.assign(target, UNKNOWN if items is UNKNOWN else Step(items, ITERATE))

    def _under(self, condition: Node, node: Node | None) -> Expr:
        """Visit `node`, which is reached only if `condition` holds."""
        if not (narrowed := self.narrowed(condition)):
            return self.visit(node)
        outer, self.frame = self.frame, Frame(self.frame)
        self.frame.names = narrowed.copy()
        value = self.visit(node)
        if outer:  # a walrus binds in the function
            new = self.frame.names.keys() - outer.names.keys() - narrowed.keys()
            outer.names |= {name: self.frame.names[name] for name in sorted(new)}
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
                args.append(self.on_lambda(child, partial(Passed, call, len(args))))
            elif kind != "comment":
                args.append(self.visit(child))
        return tuple(args), tuple(keywords)

    def _arguments_over_items(
        self, node: Node, call: Local, callee: Expr
    ) -> tuple[tuple[Expr, ...], tuple[Expr, ...]]:
        """`_arguments`, where a lambda is given each item: `sorted(items, key=lambda item: …)`."""
        given = [child for child in node.named_children if not child.is_extra]
        inner = [child.child_by_field_name("value") or child for child in given]
        lambdas = [each for each in inner if each.type == "lambda"]
        is_method = type(callee) is Attr and callee.name == "sort"
        if len(lambdas) != 1 or not (is_method or type(callee) is Name):
            return self._arguments(node, call)
        values = {
            child: self.visit(child)
            for child, i in zip(given, inner, strict=True)
            if i not in lambdas
        }
        sources = [value for child, value in values.items() if child.type != "keyword_argument"]
        sources += [callee.base] if is_method and type(callee) is Attr else []
        item = Step(sources[0], ITERATE) if len(sources) == 1 else UNKNOWN
        function = self.on_lambda(lambdas[0], lambda _: item)
        args = tuple(values.get(c, function) for c in given if c.type != "keyword_argument")
        return args, tuple(values.get(c, function) for c in given if c.type == "keyword_argument")

    def _item(self, node: Node) -> Expr:
        if node.type != "list_splat":
            return self.visit(node)
        items = self.on_parenthesized_expression(node)
        return UNKNOWN if items is UNKNOWN else Step(items, ITERATE)

    def _cast(self, function: Node, arguments: Node) -> Expr | None:
        root = self.text(function).partition(".")[0]
        parts = [part for part in arguments.named_children if not part.is_extra]
        if len(parts) != 2 or not self.imported.get(root, "").startswith("typing"):
            return None
        return self.slot(Cast(self.annotation(parts[0]), self.visit(parts[1])))
