"""Go's expressions, but for calls and composite literals: their values, and the names they use."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Cast,
    Expr,
    Local,
    Name,
    Of,
    Special,
    Step,
    Tuple,
    form_of,
)
from synapse.languages.go import vocabulary as go
from synapse.languages.go.forms import Arithmetic, MemberInBuilds
from synapse.languages.go.types import Parameter, function, signature
from synapse.languages.go.walker import GoWalker
from synapse.languages.nodes import parts

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
_MOST_OPERANDS = 3


def on_int_literal(walker: GoWalker, node: Node) -> Expr:
    return OUTSIDE


on_float_literal = on_imaginary_literal = on_rune_literal = on_int_literal
on_interpreted_string_literal = on_raw_string_literal = on_int_literal
on_true = on_false = on_nil = on_iota = on_comment = on_int_literal


def on_identifier(walker: GoWalker, node: Node) -> Expr:
    name = walker.text(node)
    variable = walker.names.get(name)
    if variable is None:
        if name in walker.reserved:
            return OUTSIDE
        return walker.reference(walker.global_name(name), node.start_byte)
    if variable.value is not variable.type:
        return Cast(walker.slot(variable.type), walker.slot(variable.value))
    if variable.is_type and type(variable.type) is Name:
        return walker.reference(variable.type, node.start_byte)
    return variable.type


def on_selector_expression(walker: GoWalker, node: Node) -> Expr:
    """Here it is a field or a package's name. Only where it is `passed` can it be a method."""
    inner = node.named_children
    value, is_qualified = selected(walker, inner[0], inner[-1])
    return walker.reference(value, inner[-1].start_byte) if is_qualified else value


def on_type_instantiation_expression(walker: GoWalker, node: Node) -> Expr:
    generic, *_ = [walker.visit(child) for child in node.named_children]
    return generic.type if type(generic) is Of else generic


def on_type_assertion_expression(walker: GoWalker, node: Node) -> Expr:
    inner = node.named_children
    value = walker.visit(inner[0])
    asserted = walker.visit(inner[-1])
    return Cast(asserted, value) if type(value) is Local and asserted is not UNKNOWN else asserted


def on_index_expression(walker: GoWalker, node: Node) -> Expr:
    inner = node.named_children
    container = walker.visit(inner[0])
    walker.visit(inner[-1])
    return part_of(walker, container, go.ELEMENT)


def on_slice_expression(walker: GoWalker, node: Node) -> Expr:
    whole, *_ = [walker.visit(child) for child in node.named_children]
    return whole


def on_parenthesized_expression(walker: GoWalker, node: Node) -> Expr:
    inner = parts(node)
    return passed(walker, inner[0]) if inner else UNKNOWN


def on_unary_expression(walker: GoWalker, node: Node) -> Expr:
    value = walker.visit(node.named_children[-1])
    is_receive = walker.source[node.start_byte] == ord("<")
    return part_of(walker, value, go.ELEMENT) if is_receive else value


def on_binary_expression(walker: GoWalker, node: Node) -> Expr:
    inner = node.children
    left, right = walker.visit(inner[0]), walker.visit(inner[-1])
    if left is right is OUTSIDE or (operator := inner[1].type) in _COMPARISONS:
        return OUTSIDE
    operands: tuple[Expr, ...] = ()
    for side in (left,) if operator in ("<<", ">>") else (left, right):
        if nested := form_of(side, Arithmetic):
            operands += nested.operands
        elif side is not OUTSIDE:
            operands += (side,)
    return Special(Arithmetic(operands[:_MOST_OPERANDS])) if operands else OUTSIDE


def on_func_literal(walker: GoWalker, node: Node) -> Expr:
    with walker.block():
        params, results = signature(walker, node)
        read_body(walker, node.child_by_field_name("body"), params + results)
    return function(params, results)


def read_body(walker: GoWalker, body: Node | None, parameters: list[Parameter]) -> None:
    """Read a function's body, in the block of its parameters."""
    for parameter in parameters:
        held = Tuple((OUTSIDE, parameter.type)) if parameter.variadic else parameter.type
        walker.bind(parameter.name, held)
    walker.children(body)


def passed(walker: GoWalker, node: Node) -> Expr:
    """The value of an expression that is kept or handed on."""
    if node.type != "selector_expression":
        return walker.visit(node)
    inner = node.named_children
    value, _ = selected(walker, inner[0], inner[-1])
    return value if value is OUTSIDE else walker.reference(value, inner[-1].start_byte)


def selected(walker: GoWalker, operand: Node, field: Node) -> tuple[Expr, bool]:
    """`operand.field`, and whether the operand may be a package."""
    is_global = False
    if operand.type in ("identifier", "package_identifier"):
        name = walker.text(operand)
        if variable := walker.names.get(name):
            owner = variable.type
        elif package := walker.imports.get(name):
            return walker.imported_name(Attr(walker.slot(package), walker.text(field))), True
        else:
            owner, is_global = on_identifier(walker, operand), True
    else:
        owner = walker.visit(operand)
    if owner is OUTSIDE:
        return owner, False
    if walker.builds:
        member = MemberInBuilds(walker.slot(owner), walker.text(field), walker.own_slot)
        return Special(member), is_global
    return Attr(walker.slot(owner), walker.text(field)), is_global


def part_of(walker: GoWalker, container: Expr, step: str) -> Expr:
    """The key or the element of a slice, array, map or channel."""
    if type(container) is Tuple and len(container.items) == 2:
        key, element = container.items
        return element if step == go.ELEMENT else key
    if container is OUTSIDE or container is UNKNOWN:
        return container
    return Step(walker.slot(container), step)
