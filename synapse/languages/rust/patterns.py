"""Patterns, and the local names that they bind."""

import re

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Item, Special, Step
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.forms import Part
from synapse.languages.rust.types import constructor
from synapse.languages.rust.walker import Borrow, RustWalker, parts

_STEPS = {"Some": v.SUCCESS, "Ok": v.SUCCESS, "Err": v.FAILURE}
_TRANSPARENT = frozenset(
    {"ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern", "or_pattern"}
)
_REFERENCE = re.compile(rb"&(?:'\w+\s)?(?P<mutable>mut\b)?")
# The end of a callee that by convention gives a value of its own.
_MAKER = re.compile(rb"\b(?:[A-Z]\w*|new|default|from|clone|to_owned|into)$")
_LONGEST_MAKER = 40
_PUNCTUATION = frozenset({"(", ")", "[", "]", ",", "line_comment", "block_comment"})


def bind(walker: RustWalker, pattern: Node | None, value: Expr) -> None:
    """Give the names in `pattern` their parts of `value`."""
    if pattern is None:
        return
    kind = pattern.type
    if kind == "identifier" or kind == "self":
        name = walker.name(pattern)
        if name[:1].isupper():  # a constant or a variant, by the naming conventions
            walker.visit(pattern)
        else:
            walker.locals[name] = value if value is UNKNOWN else walker.slot(value)
    elif kind in _TRANSPARENT:
        for part in reversed(pattern.named_children):
            bind(walker, part, value)
    elif kind == "tuple_pattern":
        _bind_tuple(walker, pattern, value)
    elif kind == "slice_pattern":
        for item in parts(pattern):
            is_rest = walker.text(item).endswith("..")
            bind(walker, item, value if is_rest else Step(value, v.ITEM))
    elif kind == "tuple_struct_pattern" or kind == "struct_pattern":
        _destructure(walker, pattern, value)
    else:
        walker.visit(pattern)


def note_borrow(walker: RustWalker, name: str, kind: str) -> None:
    """Note what kind of reference a local holds, until the name is bound again."""
    walker.borrows[name] = Borrow(walker.locals.get(name), kind)


def reference_kind(walker: RustWalker, node: Node | None) -> str:
    """`&` or `&mut`, if a type or a `self` parameter is written as a reference."""
    written = node and _REFERENCE.match(walker.source, node.start_byte, node.end_byte)
    if not written:
        return ""
    return "&mut" if written["mutable"] else "&"


def value_reference(walker: RustWalker, node: Node | None) -> str:
    """`reference_kind` for an expression, of which that is often not evident."""
    if node is None:
        return v.PERHAPS_REFERENCE
    kind = node.type
    if kind == "identifier" or kind == "self":
        name = walker.text(node)
        borrow = walker.borrows.get(name)
        if borrow and borrow.value is walker.locals.get(name):
            return borrow.kind
        return "" if name[:1].isupper() else v.PERHAPS_REFERENCE
    if kind == "parenthesized_expression":
        return value_reference(walker, node.child(1))
    if kind == "reference_expression":
        return reference_kind(walker, node)
    if kind == "call_expression" and (callee := node.child(0)):
        start = max(callee.start_byte, callee.end_byte - _LONGEST_MAKER)
        return "" if _MAKER.search(walker.source, start, callee.end_byte) else v.PERHAPS_REFERENCE
    return "" if kind == "struct_expression" else v.PERHAPS_REFERENCE


def _bind_tuple(walker: RustWalker, pattern: Node, value: Expr) -> None:
    items = _positions(pattern.children)
    is_parenthesized = len(items) == 1 and pattern.child_count == 3  # no comma
    for index, item in items:
        if is_parenthesized:
            bind(walker, item, value)
        else:
            bind(walker, item, UNKNOWN if index is None else Item(value, index))


def _destructure(walker: RustWalker, pattern: Node, value: Expr) -> None:
    head = pattern.child_by_field_name("type")
    if head is None:
        return
    is_tuple = pattern.type == "tuple_struct_pattern"
    spelling = walker.text(head)
    if is_tuple and spelling in _STEPS:
        for item in parts(pattern)[1:]:
            bind(walker, item, Step(value, _STEPS[spelling]))
        return
    made = walker.reference(*constructor(walker, head, v.VALUES if is_tuple else v.TYPES))
    variant = spelling.rpartition("::")[2]

    def part(field: str) -> Expr:
        return Special(Part(made, variant, field, value))

    if is_tuple:
        for index, item in _positions(pattern.children[1:]):
            bind(walker, item, UNKNOWN if index is None else part(str(index)))
        return
    for field in pattern.named_children:
        if field.type == "field_pattern":
            name = walker.name_of(field)
            if inner := field.child_by_field_name("pattern"):
                bind(walker, inner, part(name))
            else:
                walker.locals[name] = walker.slot(part(name))


def _positions(children: list[Node]) -> list[tuple[int | None, Node]]:
    """Each item with its index, which is not known after a `..`."""
    items, is_known = [], True
    for index, child in enumerate(c for c in children if c.type not in _PUNCTUATION):
        is_known = is_known and child.type != "remaining_field_pattern"
        items.append((index if is_known else None, child))
    return items
