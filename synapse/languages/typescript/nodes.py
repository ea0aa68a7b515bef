"""Questions about syntax nodes that need no state."""

from collections.abc import Iterator
from typing import Final

from tree_sitter import Node

from synapse.languages.nodes import parts

FUNCTIONS: Final = frozenset({"arrow_function", "function_expression", "generator_function"})
CASTS: Final = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression"})


def first_operand(node: Node | None) -> Node | None:
    """The first named child that is no comment."""
    if node is not None:
        for child in node.named_children:
            if not child.is_extra:
                return child
    return None


def arguments(call: Node) -> list[Node]:
    """The arguments of a call or a construction."""
    return parts(call.child_by_field_name("arguments"))


def is_constant_text(node: Node) -> bool:
    """Whether this is a string, or a template without substitutions."""
    if node.type == "template_string":
        return all(child.type != "template_substitution" for child in node.named_children)
    return node.type == "string"


def imported_by(node: Node) -> Node | None:
    """The specifier, if this is `import("x")`."""
    callee = node.child_by_field_name("function") if node.type == "call_expression" else None
    if callee is None or callee.type != "import":
        return None
    return next(filter(is_constant_text, arguments(node)[:1]), None)


def bound_names(pattern: Node | None) -> Iterator[Node]:
    """The identifiers that a destructuring pattern binds."""
    if pattern is None:
        return
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif kind == "pair_pattern":
        yield from bound_names(pattern.child_by_field_name("value"))
    elif kind.endswith("assignment_pattern"):
        yield from bound_names(pattern.child_by_field_name("left"))
    elif kind.endswith("_pattern"):
        for child in pattern.named_children:
            yield from bound_names(child)


def assignment_chain(node: Node | None) -> tuple[list[Node], Node | None]:
    """The targets of `a = b = value`, and the value."""
    targets: list[Node] = []
    while node is not None and (
        node.type == "assignment_expression"
        or (not targets and node.type == "augmented_assignment_expression")
    ):
        if left := node.child_by_field_name("left"):
            targets.append(left)
        node = node.child_by_field_name("right")
    return targets, node
