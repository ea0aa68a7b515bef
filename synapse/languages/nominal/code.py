"""The code that both languages write alike: blocks, operators, lambdas and constructions."""

from collections.abc import Sequence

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
    Special,
)
from synapse.languages.builder import Argument
from synapse.languages.nodes import operand
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import Arithmetic, Common, LambdaParameter
from synapse.languages.nominal.walker import NominalWalker

_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SHIFTS = frozenset({"<<", ">>", ">>>"})
_MOST_BRANCHES = 8


def read_body(walker: NominalWalker, node: Node | None, returns: Expr = UNKNOWN) -> None:
    """Read the code of a member, whose declared result is `returns`."""
    with walker.outside_members(), walker.returning(returns):
        walker.value(node, returns)


def read_lambda(
    walker: NominalWalker, params: Sequence[Node], body: Node | None, place: Expr | Argument
) -> Expr:
    """A lambda. Each of `params` is a bare name, or has the fields `name` and `type`."""
    with walker.block(), walker.returning(UNKNOWN) as returned:
        for index, param in enumerate(params):
            declared = walker.type(param.child_by_field_name("type"))
            if declared is UNKNOWN:
                declared = _untyped_parameter(place, index)
            walker.local(param.child_by_field_name("name") or param, declared)
        result = walker.visit(body)
    if body and body.type == "block":
        result = common(walker, returned) if returned else v.VOID
    return Function(params=(UNKNOWN,) * len(params), returns=result)


def common(walker: NominalWalker, branches: Sequence[Expr]) -> Expr:
    """The value of one of several branches."""
    known = tuple([b for b in branches if b is not UNKNOWN and b is not v.NULL][:_MOST_BRANCHES])
    if len(known) < 2:
        return known[0] if known else UNKNOWN
    return walker.slot(Cast(Special(Common(known)), Either(known)))


def construct(walker: NominalWalker, made: Expr, call: Call, at: int, reserved: Local) -> Local:
    """`new`, which calls the type of which `made` is an instance."""
    if type(made) is Of:
        call = Call(made.type, call.args, call.keywords, made.args)
    return walker.call(call, at, reserved)


def on_block(walker: NominalWalker, node: Node) -> None:
    with walker.block():
        walker.children(node)


def on_return_statement(walker: NominalWalker, node: Node) -> None:
    if (value := operand(node)) is not None:
        walker.returned.append(walker.value(value, walker.returns))


def on_parenthesized_expression(walker: NominalWalker, node: Node) -> Expr:
    return walker.visit(operand(node))


def on_cast_expression(walker: NominalWalker, node: Node) -> Expr:
    wanted = walker.type(node.child_by_field_name("type"))
    return Cast(wanted, walker.value(node.child_by_field_name("value"), wanted))


def on_assignment_expression(walker: NominalWalker, node: Node) -> Expr:
    left = node.child_by_field_name("left")
    target = walker.visit(left)
    value = walker.value(node.child_by_field_name("right"), target)
    if type(target) is Local and walker.names.get(name := walker.text(left)) is target:
        held = walker.slots[target.index]
        walker.names[name] = walker.slot(Cast(held.type if type(held) is Cast else target, value))
    return target


def on_binary_expression(walker: NominalWalker, node: Node) -> Expr:
    left = walker.visit(node.child_by_field_name("left"))
    right = walker.visit(node.child_by_field_name("right"))
    operator = walker.text(node.child_by_field_name("operator"))
    if operator in _COMPARISONS:
        return walker.boolean
    if operator == "??":
        return common(walker, (left, right))
    if left is walker.string or right is walker.string:
        return walker.string
    if left is walker.boolean:
        return left
    return walker.slot(Special(Arithmetic((left,) if operator in _SHIFTS else (left, right))))


def on_conditional_expression(walker: NominalWalker, node: Node) -> Expr:
    walker.visit(node.child_by_field_name("condition"))
    branches = map(node.child_by_field_name, ("consequence", "alternative"))
    return common(walker, [walker.visit(branch) for branch in branches])


def on_string_literal(walker: NominalWalker, node: Node) -> Expr:
    return walker.string


def on_null_literal(walker: NominalWalker, node: Node) -> Expr:
    return v.NULL


def on_character_literal(walker: NominalWalker, node: Node) -> Expr:
    return v.builtin("char")


on_for_statement = on_catch_clause = on_block
on_labeled_statement = on_parenthesized_expression  # a label is no variable
on_ternary_expression = on_conditional_expression


def _untyped_parameter(place: Expr | Argument, index: int) -> Expr:
    if isinstance(place, Argument):
        return Passed(place.call, place.position, index)
    return Special(LambdaParameter(place, index))
