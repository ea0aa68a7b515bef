"""Go's calls, and the conversions that look like them."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Call,
    Cast,
    Expr,
    Function,
    Local,
    Of,
    Tuple,
    form_of,
)
from synapse.languages.go.forms import Arithmetic
from synapse.languages.go.values import passed, selected
from synapse.languages.go.walker import GoWalker
from synapse.languages.nodes import parts


def on_call_expression(walker: GoWalker, node: Node) -> Expr:
    inner = node.named_children
    target, arguments = inner[0], inner[-1].named_children
    type_args: tuple[Expr, ...] = ()
    if len(inner) > 2:
        type_args = tuple(map(walker.visit, parts(node.child_by_field_name("type_arguments"))))
    kind = target.type
    if kind == "index_expression" and len(indexed := parts(target)) == 2:
        target, index = indexed
        type_args = (_as_type(walker, index),)
    elif kind == "type_instantiation_expression":
        target, *rest = parts(target)
        type_args = tuple(map(walker.visit, rest))
    return _call(walker, target, type_args, arguments)


def on_type_conversion_expression(walker: GoWalker, node: Node) -> Expr:
    """The grammar reads `f[T](x)` and `handlers[i](x)` as conversions too."""
    target, *_, operand = node.named_children
    if target.type == "generic_type":
        target, *_, arguments = target.named_children
        return _call(walker, target, tuple(map(walker.visit, parts(arguments))), [operand])
    converted = walker.visit(target)
    passed(walker, operand)
    return converted


def _as_type(walker: GoWalker, node: Node) -> Expr:
    """An instance of what the grammar took for an expression, should it be a type."""
    value = walker.visit(node)
    if value is OUTSIDE or type(value) is Tuple or node.type.endswith("_type"):
        return value
    return Of(value)


def _call(
    walker: GoWalker, target: Node, type_args: tuple[Expr, ...], arguments: list[Node]
) -> Expr:
    kind = target.type
    if kind == "selector_expression" or kind == "qualified_type":
        inner = target.named_children
        target = inner[-1]
        callee, _ = selected(walker, inner[0], target)
    elif kind == "identifier" or kind == "type_identifier":
        name = walker.text(target)
        if variable := walker.names.get(name):
            held = variable.value
            callee = held if held is variable.type else Cast(held, variable.type)
        elif name in walker.reserved:
            return _builtin_call(walker, name, arguments)
        else:
            callee = walker.global_name(name)
    else:
        callee = walker.visit(target)
    args = _arguments(walker, arguments)
    if callee is OUTSIDE or callee is UNKNOWN:
        return callee
    if type(callee) is Function:  # a closure or a callback, which is no symbol
        return callee.returns
    # Equal calls share a slot, so generated code is resolved once.
    call = Call(walker.slot(callee), args, (), type_args)
    return walker.call(call, target.start_byte, walker.slot(call))


def _arguments(walker: GoWalker, nodes: list[Node]) -> tuple[Expr, ...]:
    """Read all the arguments. Gives them up to the last that may hold a value of the project."""
    args: list[Expr] = []
    needed = 0
    for node in nodes:
        value = passed(walker, node)
        if type(value) is Local:
            args.append(value)
            needed = len(args)
        elif value is OUTSIDE or value is UNKNOWN:
            if not node.is_extra:
                args.append(value)
        elif form_of(value, Arithmetic):
            args.append(UNKNOWN)
        else:
            args.append(walker.slot(value))
            needed = len(args)
    return tuple(args[:needed])


def _builtin_call(walker: GoWalker, name: str, arguments: list[Node]) -> Expr:
    if name not in ("make", "new", "append"):
        for argument in arguments:
            walker.visit(argument)
        return OUTSIDE
    values = [passed(walker, argument) for argument in arguments if not argument.is_extra]
    return values[0] if values else UNKNOWN
