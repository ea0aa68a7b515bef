"""What the bodies of both languages are made of: locals, named types, calls and lambdas."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Call,
    Cast,
    Either,
    Expr,
    Function,
    Local,
    Of,
    Passed,
    Positional,
    Var,
)
from synapse.facts.file import PRELUDE
from synapse.languages.nominal import vocabulary as v
from synapse.languages.walker import Syntax, Walker

_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


class Argument(NamedTuple):
    """The place of a lambda in a call, which is what gives types to its parameters."""

    call: Local
    position: int


class Code(Walker):
    """`names` holds the locals, and behind `NESTED` the type parameters and local types."""

    dialect: ClassVar[v.Dialect]

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.is_stub = path.startswith(PRELUDE)
        self.context = self.module + "#"
        self.this: Expr = UNKNOWN
        self.names: dict[str, Expr] = {}
        self.shadowed: list[tuple[str, Expr | None]] = []
        self.returns: Expr = UNKNOWN  # the declared result of the open function
        self.returned: list[Expr] = []
        self.string = Of(self.named((*self.dialect.core, "String"), self.module))
        self.boolean = v.builtin(self.dialect.boolean)

    def type(self, node: Node | None) -> Expr:
        """An instance of the type that `node` spells, or `UNKNOWN` for `var`."""
        raise NotImplementedError

    def value(self, node: Node | None, expected: Expr | Argument) -> Expr:
        """`visit`, for a place whose type a lambda takes its own from."""
        raise NotImplementedError

    def name(self, node: Node | None) -> str:
        """An identifier, without the `@` that lets C# use a keyword as one."""
        return self.text(node).lstrip("@")

    def bind(self, name: str, value: Expr) -> None:
        self.shadowed.append((name, self.names.get(name)))
        self.names[name] = value

    def local(self, name: Node | None, declared: Expr, value: Expr = UNKNOWN) -> None:
        if declared is UNKNOWN or value is UNKNOWN:
            held = value if declared is UNKNOWN else declared
        else:
            held = Cast(declared, value)
        self.bind(self.name(name), self.slot(held))

    def unbind(self, count: int) -> None:
        """Leave a block, which was entered when `shadowed` had `count` items."""
        while len(self.shadowed) > count:
            name, before = self.shadowed.pop()
            if before is None:
                del self.names[name]
            else:
                self.names[name] = before

    def on_block(self, node: Node) -> None:
        count = len(self.shadowed)
        for child in node.named_children:
            self.visit(child)
        self.unbind(count)

    def named(self, parts: Sequence[str], context: str = "") -> Expr:
        """The type of a dotted name."""
        if self.is_stub:
            return Positional(v.LIBRARY, (parts[-1],))
        return Positional(v.TYPE, (context or self.context, *parts))

    def instance(self, parts: Sequence[str], args: tuple[Expr, ...], at: int) -> Expr:
        """An instance of a named type. The use is a reference, unless `at` is negative."""
        found = self.names.get(v.NESTED + parts[0]) if len(parts) == 1 else None
        if type(found) is Var:
            return found
        found = found or self.named(parts)
        if at >= 0:
            self.reference(found, at)
        return Of(found, args)

    def method(self, name: str, receiver: Expr | None = None) -> Expr:
        operands = () if receiver is None else (self.slot(receiver),)
        return Positional(v.METHOD, (self.context, name), operands)

    def function(self, params: Sequence[Node], body: Node | None, place: Expr | Argument) -> Expr:
        """A lambda. Each of `params` is a bare name, or has the fields `name` and `type`."""
        count, outer = len(self.shadowed), (self.returns, self.returned)
        for index, param in enumerate(params):
            declared = self.type(param.child_by_field_name("type"))
            if declared is UNKNOWN and isinstance(place, Argument):
                declared = Passed(*place, index)
            elif declared is UNKNOWN and not isinstance(place, Argument):
                declared = Positional(v.PARAMETER, (str(index),), (place,))
            self.local(param.child_by_field_name("name") or param, declared)
        self.returns, self.returned = UNKNOWN, []
        result = self.visit(body)
        if body and body.type == "block":
            result = self.common(self.returned) if self.returned else v.VOID
        self.returns, self.returned = outer
        self.unbind(count)
        return Function(params=(UNKNOWN,) * len(params), returns=result)

    def common(self, branches: Sequence[Expr]) -> Expr:
        """The value of one of several branches."""
        known = tuple([b for b in branches if b is not UNKNOWN and b is not v.NULL][:8])
        if len(known) < 2:
            return known[0] if known else UNKNOWN
        return self.slot(Cast(Positional(v.COMMON, (), known), Either(known)))

    def construct(self, made: Expr, call: Call, at: int, reserved: Local) -> Local:
        """`new`, which calls the type of which `made` is an instance."""
        if type(made) is Of:
            call = Call(made.type, call.args, call.keywords, made.args)
        return self.call(call, at, reserved)

    def on_return_statement(self, node: Node) -> None:
        if (value := operand(node)) is not None:
            self.returned.append(self.value(value, self.returns))

    def on_parenthesized_expression(self, node: Node) -> Expr:
        return self.visit(operand(node))

    def on_cast_expression(self, node: Node) -> Expr:
        wanted = self.type(node.child_by_field_name("type"))
        return Cast(wanted, self.value(node.child_by_field_name("value"), wanted))

    def on_assignment_expression(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        target = self.visit(left)
        value = self.value(node.child_by_field_name("right"), target)
        if type(target) is Local and self.names.get(name := self.text(left)) is target:
            held = self.slots[target.index]
            self.names[name] = self.slot(Cast(held.type if type(held) is Cast else target, value))
        return target

    def on_binary_expression(self, node: Node) -> Expr:
        left = self.visit(node.child_by_field_name("left"))
        right = self.visit(node.child_by_field_name("right"))
        operator = self.text(node.child_by_field_name("operator"))
        if operator in _COMPARISONS:
            return self.boolean
        if operator == "??":
            return self.common((left, right))
        if left is self.string or right is self.string:
            return self.string
        if left is self.boolean:
            return left
        return self.slot(Positional(v.SUM, (), (left,) if operator[1:] else (left, right)))

    def choice(self, node: Node) -> Expr:
        """`a ? b : c`."""
        self.visit(node.child_by_field_name("condition"))
        branches = map(node.child_by_field_name, ("consequence", "alternative"))
        return self.common([self.visit(branch) for branch in branches])

    def on_null_literal(self, node: Node) -> Expr:
        return v.NULL

    def on_character_literal(self, node: Node) -> Expr:
        return v.builtin("char")


def parts(node: Node | None) -> list[Node]:
    """The named children of `node`, without comments and directives."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def operand(node: Node) -> Node | None:
    """The last child that is code, which in C# may be the bare token `this`."""
    for child in reversed(node.children):
        if not child.is_extra if child.is_named else child.type == "this":
            return child
    return None


def child_of(node: Node, kind: str) -> Node | None:
    return next((child for child in node.named_children if child.type == kind), None)
