"""Reading the parameters of a definition and the arguments of a call, given where their names are.

Grammars agree that a bracketed list follows the name, so finding it is shared. What the items of
such a list mean is said by a subclass in each language's `signatures.py`.
"""

import re
from collections.abc import Callable, Sequence

import tree_sitter
from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.signatures import Arguments, Shapes, Signature

_MOST_LEVELS = 4  # from a name up to the node that holds its list
_BEFORE_A_LIST = re.compile(rb"[\s?.!:]*(?:<.*>|\[.*\])?\s*", re.DOTALL)
_QUALIFIER = re.compile(rb"(\w+)\)?\s*(?:\.|::)\s*\Z")


class SignatureReader:
    """Reads one language. The class attributes name types of nodes in its grammar."""

    parameter_lists: tuple[str, ...] = ("parameter_list",)
    argument_lists: tuple[str, ...] = ("argument_list",)
    spreads: tuple[str, ...] = ()

    def __init__(self, grammar: Callable[[], object]) -> None:
        self.parser = tree_sitter.Parser(tree_sitter.Language(grammar()))

    def read(self, source: bytes, definitions: Sequence[int], calls: Sequence[int]) -> Shapes:
        """The shapes of the definitions and calls whose names start at these offsets."""
        root, shapes = self.parser.parse(source).root_node, Shapes()
        for at in definitions:
            name = root.descendant_for_byte_range(at, at + 1)
            if name and (signatures := self.declared(name)):
                shapes.signatures[at] = signatures
        for at in calls:
            name = root.descendant_for_byte_range(at, at + 1)
            if name and (arguments := self.given(name)):
                before = _QUALIFIER.search(source, max(at - 200, 0), at)
                qualifier = before[1].decode() if before else ""
                shapes.arguments[at] = replace(arguments, qualifier=qualifier)
        return shapes

    def declared(self, name: Node) -> list[Signature]:
        """The ways to call what is defined by `name`."""
        listed = list_after(name, self.parameter_lists)
        return [self.signature(listed, listed.parent)] if listed and listed.parent else []

    def given(self, name: Node) -> Arguments | None:
        """The arguments of the call of `name`."""
        listed = list_after(name, self.argument_lists)
        return self.arguments(listed) if listed else None

    def signature(self, listed: Node, definition: Node) -> Signature:
        """What a parameter list takes."""
        raise NotImplementedError

    def arguments(self, listed: Node) -> Arguments:
        """What an argument list gives."""
        plain = [item for item in items(listed) if item.type not in self.spreads]
        keywords = tuple(filter(None, map(self.keyword, plain)))
        around = listed.parent and listed.parent.parent
        if around and around.type in ("await", "await_expression"):
            around = around.parent
        return Arguments(
            count=len(plain) - len(keywords),
            keywords=keywords,
            spread=len(plain) < len(items(listed)),
            result_used=around is None or around.type != "expression_statement",
        )

    def keyword(self, argument: Node) -> str:
        """The name by which an argument is given, if any."""
        return ""


def list_after(name: Node, types: tuple[str, ...]) -> Node | None:
    """The sound list that follows a name, with at most type arguments in between."""
    holder = name
    for _ in range(_MOST_LEVELS):
        if holder.parent is None:
            break
        holder = holder.parent
        for child in holder.named_children:
            if child.type in types and child.start_byte >= name.end_byte:
                start, end = name.end_byte - holder.start_byte, child.start_byte - holder.start_byte
                follows = _BEFORE_A_LIST.fullmatch(holder.text or b"", start, end)
                return child if follows and not child.has_error else None
    return None


def items(listed: Node) -> list[Node]:
    """The members of a list, without comments and attributes."""
    return [n for n in listed.named_children if not n.is_extra and n.type != "attribute_item"]


def written(node: Node | None, field: str = "") -> str:
    """The text of a node, or of one of its fields, without white space."""
    if node and field:
        node = node.child_by_field_name(field)
    return "".join((node.text or b"").decode().split()) if node else ""


def has_token(node: Node, token: str) -> bool:
    """Whether one of the node's own children is this keyword or mark."""
    return any(child.text == token.encode() for child in node.children)
