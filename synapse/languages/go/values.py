"""Go's expressions: what each is worth, and the calls and references in it."""

import re

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Local,
    Name,
    Of,
    Positional,
    Step,
    Tuple,
    Type,
)
from synapse.facts.file import EdgeKind
from synapse.languages.go import vocabulary as go
from synapse.languages.go.routes import Routers
from synapse.languages.go.scopes import parts
from synapse.languages.go.types import Parameter, Types, function, type_name
from synapse.languages.walker import Syntax

# The inside of a literal that names nothing and nests nothing, as in a generated table.
_PLAIN = re.compile(rb'(?:[\s,:.+\-]++|\d\w*+|"(?:[^"\\\n]++|\\.)*+"|//[^\n]*+)*+')
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
_MOST_OPERANDS = 3


class Values(Types):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.routers: Routers | None = None
        self._noted: set[tuple[int, tuple[Expr, str]]] = set()  # what a table repeats in every row

    def on_int_literal(self, node: Node) -> Expr:
        return OUTSIDE

    on_float_literal = on_imaginary_literal = on_rune_literal = on_int_literal
    on_interpreted_string_literal = on_raw_string_literal = on_int_literal
    on_true = on_false = on_nil = on_iota = on_comment = on_int_literal

    def on_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        variable = self.names.get(name)
        if variable is None:
            if name in self.reserved:
                return OUTSIDE
            return self.reference(self.global_name(name), node.start_byte)
        if variable.value is not variable.type:
            return Cast(self.slot(variable.type), self.slot(variable.value))
        if variable.is_type and type(variable.type) is Name:
            return self.reference(variable.type, node.start_byte)
        return variable.type

    def on_selector_expression(self, node: Node) -> Expr:
        """Here it is a field or a package's name. Only where it is `passed` can it be a method."""
        inner = node.named_children
        value, is_qualified = self._selected(inner[0], inner[-1])
        return self.reference(value, inner[-1].start_byte) if is_qualified else value

    def passed(self, node: Node) -> Expr:
        """The value of an expression that is kept or handed on."""
        if node.type != "selector_expression":
            return self.visit(node)
        inner = node.named_children
        value, _ = self._selected(inner[0], inner[-1])
        return value if value is OUTSIDE else self.reference(value, inner[-1].start_byte)

    def on_call_expression(self, node: Node) -> Expr:
        inner = node.named_children
        target, arguments = inner[0], inner[-1].named_children
        type_args: tuple[Expr, ...] = ()
        if len(inner) > 2:
            type_args = tuple(map(self.visit, parts(node.child_by_field_name("type_arguments"))))
        kind = target.type
        if kind == "index_expression" and len(indexed := parts(target)) == 2:
            target, type_args = indexed[0], (self.as_type(indexed[1]),)
        elif kind == "type_instantiation_expression":
            target, *rest = parts(target)
            type_args = tuple(map(self.visit, rest))
        return self._call(node, target, type_args, arguments)

    def on_type_conversion_expression(self, node: Node) -> Expr:
        """The grammar reads `f[T](x)` and `handlers[i](x)` as conversions too."""
        target, *_, operand = node.named_children
        if target.type == "generic_type":
            target, *_, arguments = target.named_children
            return self._call(node, target, tuple(map(self.visit, parts(arguments))), [operand])
        converted = self.visit(target)
        self.passed(operand)
        return converted

    def on_type_instantiation_expression(self, node: Node) -> Expr:
        generic, *_ = [self.visit(child) for child in node.named_children]
        return generic.type if type(generic) is Of else generic

    def on_type_assertion_expression(self, node: Node) -> Expr:
        inner = node.named_children
        value = self.visit(inner[0])
        asserted = self.visit(inner[-1])
        return (
            Cast(asserted, value) if type(value) is Local and asserted is not UNKNOWN else asserted
        )

    def on_index_expression(self, node: Node) -> Expr:
        inner = node.named_children
        container = self.visit(inner[0])
        self.visit(inner[-1])
        return self.part(container, go.ELEMENT)

    def on_slice_expression(self, node: Node) -> Expr:
        whole, *_ = [self.visit(child) for child in node.named_children]
        return whole

    def on_parenthesized_expression(self, node: Node) -> Expr:
        inner = parts(node)
        return self.passed(inner[0]) if inner else UNKNOWN

    def on_unary_expression(self, node: Node) -> Expr:
        value = self.visit(node.named_children[-1])
        return self.part(value, go.ELEMENT) if self.source[node.start_byte] == ord("<") else value

    def on_binary_expression(self, node: Node) -> Expr:
        inner = node.children
        left, right = self.visit(inner[0]), self.visit(inner[-1])
        if left is right is OUTSIDE or (operator := inner[1].type) in _COMPARISONS:
            return OUTSIDE
        operands: tuple[Expr, ...] = ()
        for side in (left,) if operator in ("<<", ">>") else (left, right):
            if type(side) is Positional and side.op == go.ARITHMETIC:
                operands += side.operands
            elif side is not OUTSIDE:
                operands += (side,)
        return Positional(go.ARITHMETIC, (), operands[:_MOST_OPERANDS]) if operands else OUTSIDE

    def on_func_literal(self, node: Node) -> Expr:
        outer = self.enter()
        params, results = self.signature(node)
        self.body(node.child_by_field_name("body"), params + results)
        self.leave(outer)
        return function(params, results)

    def on_composite_literal(self, node: Node) -> Expr:
        declared, *_, body = node.named_children
        if declared.type in ("type_identifier", "qualified_type", "generic_type"):
            made = self.named_type(declared, referenced=False)
            name = type_name(declared)
            self._construct(made, (self.text(name),), name.start_byte)
        else:
            made = self.visit(declared)
        self._elements(body, made)
        return made

    def body(self, block: Node | None, parameters: list[Parameter]) -> None:
        """Read a function's body, in the block of its parameters."""
        for name, declared, _, variadic in parameters:
            self.bind(name, Tuple((OUTSIDE, declared)) if variadic else declared)
        self.children(block)

    def part(self, container: Expr, step: str) -> Expr:
        if type(container) is Tuple and len(container.items) == 2:
            return container.items[step == go.ELEMENT]
        if container is OUTSIDE or container is UNKNOWN:
            return container
        return Step(self.slot(container), step)

    def as_type(self, node: Node) -> Expr:
        """An instance of what the grammar took for an expression, should it be a type."""
        value = self.visit(node)
        if value is OUTSIDE or type(value) is Tuple or node.type.endswith("_type"):
            return value
        return Of(value)

    def _selected(self, operand: Node, field: Node) -> tuple[Expr, bool]:
        """`operand.field`, and whether the operand may be a package."""
        is_global = False
        if operand.type in ("identifier", "package_identifier"):
            name = self.text(operand)
            if variable := self.names.get(name):
                owner = variable.type
            elif package := self.imports.get(name):
                return self.qualified(Attr(self.slot(package), self.text(field))), True
            else:
                owner, is_global = self.on_identifier(operand), True
        else:
            owner = self.visit(operand)
        if owner is OUTSIDE:
            return owner, False
        if self.builds:
            member = Positional(go.MEMBER, (self.text(field),), (self.slot(owner), self.own_slot))
            return member, is_global
        return Attr(self.slot(owner), self.text(field)), is_global

    def _call(
        self, node: Node, target: Node, type_args: tuple[Expr, ...], arguments: list[Node]
    ) -> Expr:
        kind = target.type
        if kind == "selector_expression" or kind == "qualified_type":
            inner = target.named_children
            target = inner[-1]
            callee, _ = self._selected(inner[0], target)
            if self.routers and (route := self.routers.route(callee, arguments)):
                return self._route(route, callee, (target.start_byte, node.end_byte), arguments)
        elif kind == "identifier" or kind == "type_identifier":
            name = self.text(target)
            if variable := self.names.get(name):
                held = variable.value
                callee = held if held is variable.type else Cast(held, variable.type)
            elif name in self.reserved:
                return self._builtin(name, arguments)
            else:
                callee = self.global_name(name)
        else:
            callee = self.visit(target)
        args = self._arguments(arguments)
        if callee is OUTSIDE or callee is UNKNOWN:
            return callee
        if type(callee) is Function:  # a closure or a callback, which is no symbol
            return callee.returns
        # Equal calls share a slot, so generated code is resolved once.
        call = Call(self.slot(callee), args, (), type_args)
        return self.call(call, target.start_byte, self.slot(call))

    def _arguments(self, nodes: list[Node]) -> tuple[Expr, ...]:
        """Up to the last one that can tell a type argument or carry a result."""
        args: list[Expr] = []
        needed = 0
        for node in nodes:
            value = self.passed(node)
            if type(value) is Local:
                args.append(value)
                needed = len(args)
            elif value is OUTSIDE or value is UNKNOWN:
                if not node.is_extra:
                    args.append(value)
            elif type(value) is Positional and value.op == go.ARITHMETIC:
                args.append(UNKNOWN)
            else:
                args.append(self.slot(value))
                needed = len(args)
        return tuple(args[:needed])

    def _builtin(self, name: str, arguments: list[Node]) -> Expr:
        if name not in ("make", "new", "append"):
            for argument in arguments:
                self.visit(argument)
            return OUTSIDE
        values = [self.passed(argument) for argument in arguments if not argument.is_extra]
        return values[0] if values else UNKNOWN

    def _route(self, name: str, callee: Expr, span: tuple[int, int], arguments: list[Node]) -> Expr:
        registration = self.call(Call(self.slot(callee)), span[0])
        signature = self.between(*span).partition("\n")[0]
        self.open(name, "route", span, span[0], signature=signature, tags=["entry"], scoping=False)
        *_, handler = [self.passed(argument) for argument in arguments if not argument.is_extra]
        made = self.slots[handler.index] if type(handler) is Local else handler
        if type(made) is Call:  # the function that makes the handler has its code
            handler = made.callee
        self.link(EdgeKind.ROUTES_TO, Positional(go.FUNCTION, (), (handler,)))
        self.close()
        return registration

    def _construct(self, made: Expr, name: tuple[str, ...], at: int) -> None:
        if type(made) is Step or (type(made) is Of and type(made.type) is not Type):
            call = Call(Positional(go.LITERAL, name, (self.slot(made),)))
            self.call(call, at, self.slot(call))

    def _elements(self, body: Node, made: Expr) -> None:
        if _PLAIN.fullmatch(self.source, body.start_byte + 1, body.end_byte - 1):
            return
        for element in body.named_children:
            inner = element.named_children
            if element.type == "keyed_element":
                self._key(inner[0], made)
                inner = inner[-1].named_children
            for value in inner:
                if value.type == "literal_value":
                    self._elided(value, self.part(made, go.ELEMENT))
                else:
                    self.passed(value)

    def _key(self, element: Node, made: Expr) -> None:
        for key in element.named_children:
            kind = key.type
            if kind == "literal_value":
                self._elided(key, self.part(made, go.KEY))
            elif kind != "identifier" or type(made) is Tuple:
                self.visit(key)
            elif (name := self.text(key)) not in self.names and self._is_new((made, name)):
                operands = self.slot(made), Attr(self.own_slot, name)
                self.reference(Positional(go.LITERAL_KEY, (), operands), key.start_byte)

    def _elided(self, body: Node, made: Expr) -> None:
        if self._is_new((made, "")):
            self._construct(made, (), body.start_byte)
        self._elements(body, made)

    def _is_new(self, use: tuple[Expr, str]) -> bool:
        count = len(self._noted)
        self._noted.add((self.place, use))
        return len(self._noted) > count
