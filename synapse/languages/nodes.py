"""Finding one's way among the children of a syntax node."""

from tree_sitter import Node


def parts(node: Node | None) -> list[Node]:
    """The named children of `node`, without comments and directives."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def operand(node: Node) -> Node | None:
    """The last child that is code, which in C# may be the bare token `this`."""
    for child in reversed(node.children):
        if child.type == "this" or (child.is_named and not child.is_extra):
            return child
    return None


def child_of(node: Node, kind: str) -> Node | None:
    """The first named child of one type."""
    return next((child for child in node.named_children if child.type == kind), None)


def has_token(node: Node, token: str) -> bool:
    """Whether a keyword or a mark is among the children."""
    return any(child.type == token for child in node.children)
