"""How C# spells a type."""

from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Expr,
    Of,
)
from synapse.languages.nodes import operand, parts
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.walker import NominalWalker

_NAMED = frozenset({"identifier", "generic_name", "qualified_name", "alias_qualified_name"})
_WRAPPERS = frozenset({"nullable_type", "ref_type", "pointer_type", "scoped_type"})


class Dotted(NamedTuple):
    """The names in `A.B<T>.C`, each with its number of type arguments, and the last one's node."""

    names: list[str]
    last: Node


def read_type(walker: NominalWalker, node: Node | None, refers: bool) -> Expr:
    """`NominalWalker.type` for C#."""
    if node is None:
        return UNKNOWN
    kind = node.type
    if kind == "predefined_type":
        name = walker.text(node)
        if name == "object":
            return Of(walker.named(("System", "Object"), walker.module))
        return walker.string if name == "string" else v.builtin(name)
    if kind in _NAMED:
        return _named_type(walker, node, refers)
    if kind == "array_type":
        walker.children(node.child_by_field_name("rank"))
        return v.builtin(v.ARRAY, walker.type(node.child_by_field_name("type")))
    if kind == "function_pointer_type":
        return v.builtin("delegate*")
    if kind == "tuple_type":
        items = parts(node)
        labels = [walker.text(item.child_by_field_name("name")) for item in items]
        types = [walker.type(item.child_by_field_name("type")) for item in items]
        return v.record(tuple(labels), tuple(types))
    return walker.type(node.child_by_field_name("type"), refers) if kind in _WRAPPERS else UNKNOWN


def dotted(walker: NominalWalker, node: Node) -> Dotted:
    """The dotted name that `node` is, or holds."""
    if node.type == "generic_name":
        given = operand(node)
        count = [child.type for child in given.children].count(",") + 1 if given else 0
        return Dotted([f"{walker.name(node.named_child(0))}`{count}"], node)
    inner = [dotted(walker, child) for child in parts(node)]
    if not inner:
        return Dotted([walker.name(node)], node)
    return Dotted([name for each in inner for name in each.names], inner[-1].last)


def _named_type(walker: NominalWalker, node: Node, refers: bool) -> Expr:
    names, last = dotted(walker, node)
    given = parts(operand(last)) if last.type == "generic_name" else ()
    args = tuple(map(walker.type, given))
    if names[-1] == "Nullable`1" and args:
        return args[0]
    if names[0] == "global" and len(names) > 1:
        whole = walker.named(names[1:], walker.module)
        walker.reference(whole, last.start_byte)
        return Of(whole, args)
    return walker.instance(names, args, last.start_byte if refers else -1)
