"""The difference between two generations, as the graph and the search index apply it."""

from msgspec import Struct

from synapse.model.records import Edge, Symbol


class Delta(Struct):
    """Symbols are keyed by their numbers in the catalog.

    `files` has the language of each file that came, and `None` for one that went. An edge whose
    confidence changed is removed and added.
    """

    files: dict[str, str | None] = {}
    added: dict[int, Symbol] = {}
    removed: dict[int, Symbol] = {}
    updated: dict[int, tuple[Symbol, Symbol]] = {}
    edges_added: list[Edge] = []
    edges_removed: list[Edge] = []

    def __bool__(self) -> bool:
        symbols = self.added or self.removed or self.updated
        return bool(self.files or symbols or self.edges_added or self.edges_removed)

    def update(self, number: int, before: Symbol, after: Symbol) -> None:
        if before != after:
            self.updated[number] = before, after


def is_shift(before: Symbol, after: Symbol) -> bool:
    """Whether two differing versions of a symbol differ in their lines alone."""
    content = before.content_hash, before.signature, before.doc, before.tags
    return content == (after.content_hash, after.signature, after.doc, after.tags)
