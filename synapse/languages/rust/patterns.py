"""Patterns, and the local names that they bind."""

import re

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Item, Positional, Step
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.types import Types, parts
from synapse.languages.walker import Syntax

_STEPS = {"Some": v.SUCCESS, "Ok": v.SUCCESS, "Err": v.FAILURE}
_TRANSPARENT = frozenset(
    {"ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern", "or_pattern"}
)
_REFERENCE = re.compile(rb"\(?&(?:'\w+\s)?(mut\b)?")
_PUNCTUATION = frozenset({"(", ")", "[", "]", ",", "line_comment", "block_comment"})


class Patterns(Types):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.locals: dict[str, Expr] = {}
        self._references: dict[str, tuple[Expr | None, str]] = {}

    def bind(self, pattern: Node | None, value: Expr) -> None:
        if pattern is None:
            return
        kind = pattern.type
        if kind == "identifier" or kind == "self":
            name = self.name(pattern)
            if name[:1].isupper():  # a constant or a variant, by the naming conventions
                self.visit(pattern)
            else:
                self.locals[name] = value if value is UNKNOWN else self.slot(value)
        elif kind in _TRANSPARENT:
            for part in reversed(pattern.named_children):
                self.bind(part, value)
        elif kind == "tuple_pattern":
            items = _positions(pattern.children)
            for index, item in items:
                if len(items) == 1 and pattern.child_count == 3:
                    self.bind(item, value)
                else:
                    self.bind(item, UNKNOWN if index < 0 else Item(value, index))
        elif kind == "slice_pattern":
            for item in parts(pattern):
                is_rest = self.text(item).endswith("..")
                self.bind(item, value if is_rest else Step(value, v.ITEM))
        elif kind == "tuple_struct_pattern" or kind == "struct_pattern":
            self._destructure(pattern, value)
        else:
            self.visit(pattern)

    def borrow(self, name: str, kind: str) -> None:
        """Note what kind of reference a local holds, until the name is bound again."""
        self._references[name] = self.locals.get(name), kind

    def reference_kind(self, node: Node | None) -> str:
        """`&` or `&mut`, if a type or an expression is evidently a reference."""
        if node is None:
            return ""
        if written := _REFERENCE.match(self.source, node.start_byte, node.end_byte):
            is_whole = written[0].startswith(b"&") or node.type == "parenthesized_expression"
            return ("&mut" if written[1] else "&") * is_whole
        if node.type != "identifier" and node.type != "self":
            return ""
        local, kind = self._references.get(name := self.text(node), (None, ""))
        return kind if local is self.locals.get(name) else ""

    def constructor(self, node: Node, space: str) -> tuple[Expr, int]:
        """The struct or variant that a literal or a pattern names."""
        if node.type.startswith("generic_type"):
            self.type_arguments(node.child_by_field_name("type_arguments"))
            node = node.child_by_field_name("type") or node
        return self.item(node, space)

    def _destructure(self, pattern: Node, value: Expr) -> None:
        head = pattern.child_by_field_name("type")
        if head is None:
            return
        is_tuple = pattern.type == "tuple_struct_pattern"
        spelling = self.text(head)
        if is_tuple and spelling in _STEPS:
            for item in parts(pattern)[1:]:
                self.bind(item, Step(value, _STEPS[spelling]))
            return
        made = self.reference(*self.constructor(head, v.VALUES if is_tuple else v.TYPES))
        variant = spelling.rpartition("::")[2]

        def part(field: str) -> Expr:
            return Positional(v.PART, (variant, field), (made, value))

        if is_tuple:
            for index, item in _positions(pattern.children[1:]):
                self.bind(item, UNKNOWN if index < 0 else part(str(index)))
            return
        for field in pattern.named_children:
            if field.type == "field_pattern":
                name = self.name(field.child_by_field_name("name"))
                if inner := field.child_by_field_name("pattern"):
                    self.bind(inner, part(name))
                else:
                    self.locals[name] = self.slot(part(name))


def _positions(children: list[Node]) -> list[tuple[int, Node]]:
    """Each item with its index, which is negative after a `..`."""
    items, placed = [], True
    for index, child in enumerate(c for c in children if c.type not in _PUNCTUATION):
        placed = placed and child.type != "remaining_field_pattern"
        items.append((index if placed else -1, child))
    return items
