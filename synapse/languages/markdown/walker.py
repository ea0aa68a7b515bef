"""The state of one pass over a Markdown file."""

from collections import Counter
from typing import cast

from tree_sitter import Node

from synapse.languages.walker import Syntax, Walker


class MarkdownWalker(Walker):
    """Collects the blocks of a file first, since a link may be defined after its use."""

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        document = cast(int, syntax.grammar.language.id_for_node_kind("document", True))
        self._read_document = syntax.handlers[document]
        self.blocks: list[Node] = []  # the headings and runs of prose, in order
        self.destinations: dict[str, str] = {}  # of the `[label]: destination` lines, by label
        self.anchors = Counter[str]()  # how many headings so far have each anchor

    def walk(self, root: Node) -> None:
        """Read the file with `on_document`, even if its root is an error node."""
        self._read_document(self, root)
