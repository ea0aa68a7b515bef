"""How Java spells a type."""

from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Expr,
)
from synapse.languages.nodes import operand, parts
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.walker import NominalWalker

_PRIMITIVES = frozenset({"integral_type", "floating_point_type", "boolean_type", "void_type"})
_NAMED = frozenset({"type_identifier", "scoped_type_identifier", "generic_type", "identifier"})
_NAME_ENDINGS = "identifier", "generic_type"
_MOST_DIMENSIONS = 8


class Dotted(NamedTuple):
    """The names in `a.B<T>.C`, and the offset of the last one."""

    names: list[str]
    at: int


def read_type(walker: NominalWalker, node: Node | None, refers: bool) -> Expr:
    """`NominalWalker.type` for Java."""
    if node is None:
        return UNKNOWN
    kind = node.type
    if kind in _NAMED:
        names, at = dotted(walker, node)
        if names == ["var"] or names == ["val"]:  # the latter is Lombok's
            return UNKNOWN
        arguments = parts(operand(node)) if kind == "generic_type" else ()
        return walker.instance(names, tuple(map(walker.type, arguments)), at if refers else -1)
    if kind in _PRIMITIVES:
        return v.builtin(walker.text(node))
    if kind == "array_type":
        return dimensioned(walker, walker.type(node.child_by_field_name("element")), node)
    if kind == "wildcard":
        return walker.type(operand(node))
    return walker.type(operand(node), refers) if kind == "annotated_type" else UNKNOWN


def dotted(walker: NominalWalker, node: Node) -> Dotted:
    """The dotted name that `node` is, or holds."""
    if not node.named_child_count:
        return Dotted(walker.text(node).split("."), node.start_byte)  # see `repairs.py`
    inner = [dotted(walker, c) for c in node.named_children if c.type.endswith(_NAME_ENDINGS)]
    if not inner:
        return Dotted([""], node.start_byte)
    return Dotted([name for each in inner for name in each.names], inner[-1].at)


def dimensioned(walker: NominalWalker, element: Expr, node: Node) -> Expr:
    """`element` in as many arrays as `node` has brackets for."""
    for brackets in node.children_by_field_name("dimensions"):
        is_sized = brackets.type == "dimensions_expr"
        walker.children(brackets)
        for _ in range(1 if is_sized else min(walker.text(brackets).count("["), _MOST_DIMENSIONS)):
            element = v.builtin(v.ARRAY, element)
    return element
