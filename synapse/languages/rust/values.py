"""Rust expressions: their values, and the calls and references in them."""

import re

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
    Of,
    Passed,
    Positional,
    Step,
    Tuple,
    either,
)
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.patterns import Patterns
from synapse.languages.rust.types import parts
from synapse.languages.rust.vocabulary import standard
from synapse.languages.walker import Syntax

_TEXT, _TRUTH, _CHARACTER = standard("str"), standard("bool"), standard("char")
_BYTE = standard("u8")
_WRAPPERS = {"Some": "Option", "Ok": "Result"}
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_PUSHES = frozenset({"push", "push_back", "push_front"})
_SUFFIX = re.compile(r"[iu](?:8|16|32|64|128|size)$")
_HOLE = re.compile(r"\b_\b")
_EMPTY = re.compile(r"None|vec!\[\]|Vec\w*::(?:new|with_capacity)\(")


class Values(Patterns):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._undecided: set[Expr] = set()  # locals whose types a later statement settles

    def on_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        value = self.locals.get(name)
        if value is not None:
            return value
        if name == "None" or name in self.generics:
            return self.generics.get(name, UNKNOWN)
        return self.reference(Positional(v.PATH, (self.scope, v.VALUES, name)), node.start_byte)

    def on_self(self, node: Node) -> Expr | None:
        return self.locals.get("self")

    def on_scoped_identifier(self, node: Node) -> Expr:
        return self.reference(*self.item(node, v.VALUES))

    def on_generic_function(self, node: Node) -> Expr:
        self.type_arguments(node.child_by_field_name("type_arguments"))
        return self.visit(node.child_by_field_name("function"))

    def on_field_expression(self, node: Node) -> Expr:
        base = self.visit(node.child(0))
        if base is UNKNOWN:
            return base
        return self.slot(Attr(base, v.FIELDS + self.name(node.child_by_field_name("field"))))

    def on_call_expression(self, node: Node) -> Expr:
        function = node.child(0)
        assert function is not None
        types: tuple[Expr, ...] = ()
        if function.type == "generic_function":
            types = self.type_arguments(function.child_by_field_name("type_arguments"))
            function = function.child(0) or function
        arguments, kind = node.child_by_field_name("arguments"), function.type
        if kind == "field_expression":
            return self._method_call(function, arguments, types)
        name = self.name(function) if kind == "identifier" else ""
        if name in _WRAPPERS or name == "Err":
            args = self._arguments(arguments, None)
            return UNKNOWN if name == "Err" else self.slot(standard(_WRAPPERS[name], *args))
        result = self.reserve()
        args = self._arguments(arguments, result)
        if kind == "scoped_identifier" or (name and name not in self.locals):
            callee, at = self.item(function, v.VALUES, args[0] if args else UNKNOWN)
        else:
            callee, at = self.visit(function), function.start_byte
        self.call(Call(callee, args, (), types), at, result)
        if type(callee) is Positional and callee.op == v.ASSOCIATED and callee.words[2] == "from":
            return self.slot(Cast(self._completed(callee.operands[0], result), result))
        return result

    def on_struct_expression(self, node: Node) -> Expr:
        for field in parts(node.child_by_field_name("body")):
            self.visit(field.child_by_field_name("value") or field)
        name = node.child_by_field_name("name")
        if name is None:
            return UNKNOWN
        callee, at = self.constructor(name, v.TYPES)
        return self.call(Call(callee), at)

    def on_closure_expression(self, node: Node, call: Local | None = None, place: int = 0) -> Expr:
        outer, self.locals = self.locals, dict(self.locals)
        parameters = node.child_by_field_name("parameters")
        written = [p for p in parameters.children if p.type not in "|,"] if parameters else []
        for index, parameter in enumerate(p for p in written if not p.is_extra):
            passed = Passed(call, place, index) if call else UNKNOWN
            if parameter.type == "parameter":
                declared = self.visit(parameter.child_by_field_name("type"))
                self.bind(parameter.child_by_field_name("pattern"), Cast(declared, passed))
            else:
                self.bind(parameter, passed)
        returns = self.returns(node)
        body = self.visit(node.child_by_field_name("body"))
        self.locals = outer
        return Function(returns=body if returns is UNKNOWN else returns, variadic=True)

    def on_let_declaration(self, node: Node) -> None:
        written, initial = node.child_by_field_name("type"), node.child_by_field_name("value")
        value = self.visit(initial)
        self.visit(node.child_by_field_name("alternative"))
        has_holes = written is None or _HOLE.search(self.text(written))
        if written is not None:
            declared = self.visit(written)
            value = Cast(self._completed(declared, value) if has_holes else declared, value)
        if has_holes and (initial is None or self._is_empty(initial)):
            self._undecided.add(value := self.reserve(value))
        kind = self.reference_kind(written or initial)
        self.bind(pattern := node.child_by_field_name("pattern"), value)
        self.borrow(self.text(pattern), kind)

    def on_assignment_expression(self, node: Node) -> None:
        target = self.visit(node.child(0))
        self._decide(target, self.visit(node.child_by_field_name("right")))

    def on_let_condition(self, node: Node) -> None:
        value = self.visit(node.child_by_field_name("value"))
        self.bind(node.child_by_field_name("pattern"), value)

    def on_if_expression(self, node: Node) -> Expr:
        outer, self.locals = self.locals, dict(self.locals)
        self.visit(node.child_by_field_name("condition"))
        value = self.visit(node.child_by_field_name("consequence"))
        self.locals = outer
        return self._joined([value, self.visit(node.child_by_field_name("alternative"))])

    def on_while_expression(self, node: Node) -> None:
        outer, self.locals = self.locals, dict(self.locals)
        self.children(node)
        self.locals = outer

    def on_for_expression(self, node: Node) -> None:
        items = self.visit(node.child_by_field_name("value"))
        outer, self.locals = self.locals, dict(self.locals)
        self.bind(node.child_by_field_name("pattern"), self._step(items, v.ITEM))
        self.visit(node.child_by_field_name("body"))
        self.locals = outer

    def on_match_expression(self, node: Node) -> Expr:
        matched = self.visit(node.child_by_field_name("value"))
        return self.arms(node, matched)

    def arms(self, node: Node, matched: Expr) -> Expr:
        outer, values = self.locals, []
        for arm in parts(node.child_by_field_name("body")):
            self.locals = dict(outer)
            if (pattern := arm.child_by_field_name("pattern")) and pattern.child_count:
                self.bind(pattern.child(0), matched)
                self.visit(pattern.child_by_field_name("condition"))
            values.append(self.visit(arm.child_by_field_name("value")))
        self.locals = outer
        return self._joined(values)

    def on_parenthesized_expression(self, node: Node) -> Expr:
        values = [self.visit(child) for child in node.named_children if not child.is_extra]
        return values[-1] if values else UNKNOWN

    on_else_clause = on_unsafe_block = on_const_block = on_parenthesized_expression

    def on_reference_expression(self, node: Node) -> Expr:
        return self.visit(node.child_by_field_name("value"))

    def on_async_block(self, node: Node) -> Expr:
        return standard("Task", self.on_parenthesized_expression(node))

    def on_try_expression(self, node: Node) -> Expr:
        return self._step(self.visit(node.child(0)), v.SUCCESS)

    def on_await_expression(self, node: Node) -> Expr:
        return self._step(self.visit(node.child(0)), v.OUTPUT)

    def on_unary_expression(self, node: Node) -> Expr:
        is_star = self.source[node.start_byte] == ord("*")
        value = self.on_parenthesized_expression(node)
        return self._step(value, v.DEREFERENCE if is_star else v.OPERATE)

    def on_binary_expression(self, node: Node) -> Expr:
        left = self.visit(node.child(0))
        self.visit(node.child_by_field_name("right"))
        operator = node.child_by_field_name("operator")
        return _TRUTH if operator and operator.type in _TESTS else self._step(left, v.OPERATE)

    def on_index_expression(self, node: Node) -> Expr:
        children = parts(node)
        values = [self.visit(child) for child in children]
        if len(values) != 2:
            return UNKNOWN
        if children[1].type == "range_expression":
            return self._step(values[0], v.SLICE)
        return self._step(values[0], v.OUTPUT)

    def on_range_expression(self, node: Node) -> Expr:
        return standard("Range", self.on_parenthesized_expression(node))

    def on_type_cast_expression(self, node: Node) -> Expr:
        self.visit(node.child(0))
        return self.visit(node.child_by_field_name("type"))

    def on_tuple_expression(self, node: Node) -> Expr:
        return self.slot(Tuple(tuple(map(self.visit, parts(node)))))

    def on_array_expression(self, node: Node) -> Of:
        values = [self.visit(child) for child in parts(node)]
        return standard("Array", *values[:1])

    def on_string_literal(self, node: Node) -> Expr:
        return standard("Slice", _BYTE) if self.source[node.start_byte] == ord("b") else _TEXT

    on_raw_string_literal = on_string_literal

    def on_char_literal(self, node: Node) -> Expr:
        return _BYTE if self.source[node.start_byte] == ord("b") else _CHARACTER

    def on_boolean_literal(self, node: Node) -> Expr:
        return _TRUTH

    def on_integer_literal(self, node: Node) -> Expr:
        suffix = node.end_byte - node.start_byte > 2 and _SUFFIX.search(self.text(node))
        return standard(suffix[0]) if suffix else OUTSIDE

    def on_float_literal(self, node: Node) -> Expr:
        return OUTSIDE

    def _method_call(self, function: Node, arguments: Node | None, types: tuple[Expr, ...]) -> Expr:
        receiver, field = self.visit(function.child(0)), function.child_by_field_name("field")
        name, result = self.name(field), self.reserve()
        args = self._arguments(arguments, result)
        # By convention such a method takes `self` by value, so an `impl` for a reference counts.
        kind = self.reference_kind(function.child(0)) if name.startswith("into_") else ""
        callee = Positional(v.METHOD, (self.scope, self.trait, kind, name), (receiver,))
        self.call(Call(callee, args, (), types), (field or function).start_byte, result)
        if name in _PUSHES and args:
            self._decide(receiver, standard("Vec", args[0]))
        elif name == "collect" and types:
            return self.slot(Cast(self._completed(types[0], result), result))
        return result

    def _arguments(self, node: Node | None, call: Local | None) -> tuple[Expr, ...]:
        args: list[Expr] = []
        for child in parts(node):
            if child.type == "closure_expression":
                args.append(self.on_closure_expression(child, call, len(args)))
            else:
                args.append(self.visit(child))
        return tuple(args)

    def _is_empty(self, initial: Node) -> bool:
        return initial.end_byte - initial.start_byte < 80 and bool(_EMPTY.match(self.text(initial)))

    def _decide(self, local: Expr, value: Expr) -> None:
        if type(local) is Local and local in self._undecided and value is not UNKNOWN:
            self._undecided.remove(local)
            self.fill(local, Cast(self._completed(self.slots[local.index], value), value))

    def _completed(self, written: Expr, value: Expr) -> Expr:
        return Positional(v.COMPLETED, (), (written, value))

    def _step(self, value: Expr, name: str) -> Expr:
        return value if value is UNKNOWN or value is OUTSIDE else self.slot(Step(value, name))

    def _joined(self, values: list[Expr]) -> Expr:
        value = either(*values)
        return self.slot(value) if type(value) is Either else value
