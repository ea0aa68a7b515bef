"""Writing a SQLite part of the next generation: a new file, or layers on the last one's."""

import os
from collections import Counter
from contextlib import closing

import apsw

from synapse.store.layers import PAGE_BYTES, Pages, Stack
from synapse.store.publish import Generation
from synapse.store.sqlite import open_draft
from synapse.store.state import Part, PartName, stack_of

# Each layer costs every reader a file to open and to verify.
MOST_LAYERS = 12
# Past both of these, the layers are folded into a new whole file.
MOST_LAYERED_SHARE = 0.25
LEAST_LAYERED_PAGES = 256


class PartDraft:
    """`db` is in a transaction. Without a `base` it starts empty."""

    def __init__(self, generation: Generation, name: PartName, base: Part | None = None) -> None:
        self._generation, self._name = generation, name
        self._published = {file.name: file for file in base.files} if base else {}
        self.stack = stack_of(generation.folder, base) if base else (generation.draft(name),)
        self._pages = Pages(self.stack) if base else None
        self.db = open_draft(self.stack[0], self._pages)
        self.db.execute("BEGIN")

    def share(self) -> Stack:
        """Let other processes read what was written so far. Later writes stay out of their way."""
        self._commit()
        self.db.execute("PRAGMA cache_spill = OFF; BEGIN")
        return self.stack

    def seal(self) -> Part:
        """Finish the files, and take their checksums. `db` can still be read."""
        self._commit()
        names = map(os.path.basename, self._tidied(self._pages) if self._pages else self.stack)
        return Part(tuple(self._published.get(n) or self._generation.seal(n) for n in names))

    def close(self) -> None:
        """Release the files. What was not sealed is lost."""
        self.db.close(force=True)

    def _commit(self) -> None:
        self.db.execute("COMMIT")
        if self._pages and self._pages.unsaved:
            self._pages.save(path := self._generation.layer(self._name))
            self.stack += (path,)

    def _tidied(self, pages: Pages) -> Stack:
        """The stack without the layers that are hidden, and with few that are not."""
        whole = self.stack[0]
        shown = Counter(layer for _, layer in pages.visible())
        layered = sum(len(layer.offsets) for layer in shown)
        most = max(LEAST_LAYERED_PAGES, (pages.count - shown.total()) * MOST_LAYERED_SHARE)
        if shown.total() > most or _is_wasteful(self.db):
            return (self._fold(pages),)
        if len(shown) > MOST_LAYERS or layered > 1.5 * most:
            sizes = [shown[layer] for layer in pages.layers]
            lowest = 0 if layered > 1.5 * most else _lowest_to_merge(sizes)
            pages.merge(lowest, self._generation.layer(self._name))
            shown = Counter(layer for _, layer in pages.visible())
        folder = self._generation.folder
        return whole, *(os.path.join(folder, kept.name) for kept in pages.layers if shown[kept])

    def _fold(self, pages: Pages) -> str:
        path = self._generation.draft(self._name, copy_of=self.stack[0])
        with open(path, "rb+") as file:
            for number, _ in pages.visible():
                file.seek(number * PAGE_BYTES)
                file.write(pages.page(number))
            file.truncate(pages.count * PAGE_BYTES)
        if _is_wasteful(self.db):
            with closing(open_draft(path)) as db:
                db.execute("VACUUM")
        return path


def _lowest_to_merge(sizes: list[int]) -> int:
    """The lowest layer that those above it outweigh, so that a page is seldom written again."""
    places = [place for place, size in enumerate(sizes) if size]
    outweighed = (place for place in places if sizes[place] <= sum(sizes[place + 1 :]))
    return next(outweighed, places[-2])


def _is_wasteful(db: apsw.Connection) -> bool:
    """Whether deletions have left a fifth of the database empty."""
    free: int = db.pragma("freelist_count")
    return free > 64 and free * 5 > db.pragma("page_count")
