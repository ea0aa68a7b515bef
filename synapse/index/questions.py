"""What breaks, what to test, and where things are."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from synapse.index.core import StrPath
from synapse.index.history import DEFAULT_DEPTH, History
from synapse.model.errors import StorageError
from synapse.model.records import Progress
from synapse.queries.lookup import Found
from synapse.store.snapshot import Snapshot

if TYPE_CHECKING:
    from networkx import MultiDiGraph

    from synapse.model.changes import Changes
    from synapse.model.notes import Rune
    from synapse.model.questions import Direction, Impact, Matches, Recall, Shown
    from synapse.model.structure import Chain, Communities, FlowKind, Flows
    from synapse.queries.partition import Partition


class Questions(History):
    def impact(
        self, symbol: str, depth: int = 2, direction: "Direction" = "in", budget: int = 500
    ) -> "Impact":
        """What depends on a symbol (`in`), what it depends on (`out`), or both.

        At most `budget` symbols are listed, the most relevant of each depth.
        """
        from synapse.queries.impact import impact

        def query(snapshot: Snapshot, found: Found) -> "Impact":
            answer = impact(snapshot, self._partition(snapshot), found, depth, direction, budget)
            on_the_way = (i for row in answer.symbols for i in (*row.via, row.id))
            return replace(
                answer, runes=self._runes_among(snapshot, [found.symbol.id, *on_the_way])
            )

        return self._about(symbol, query)

    def changes(
        self,
        revision: str = "HEAD",
        *,
        partners: bool = True,
        progress: Callable[[Progress], None] | None = None,
    ) -> "Changes":
        """The work tree, as it was last indexed, against a git revision.

        `main...` is the commit at which this branch left `main`. `partners` asks for the untouched
        symbols that usually change with the touched ones, for which history is read.
        """
        from synapse.notes.rekey.graph import LiveGraph
        from synapse.queries.changes import changes, missed_partners
        from synapse.system.git.revisions import resolve

        commit = resolve(self._root, revision)

        def query(snapshot: Snapshot) -> "Changes":
            answer = changes(snapshot, self._workers, commit, LiveGraph(snapshot).is_copy)
            runes = self._runes_among(snapshot, [s.id for s in answer.changed + answer.renamed])
            with self._dispensable("runes"):
                removed = {symbol.id for symbol in answer.removed}
                orphans = self.runes.list(status="orphaned") if removed else ()
                runes += tuple(rune for rune in orphans if rune.symbol in removed)
            if partners and (answer.changed or answer.renamed):
                with self._dispensable("co-change partners"):
                    past = self._past(snapshot, DEFAULT_DEPTH, progress)
                    answer = replace(answer, partners=missed_partners(snapshot, past, answer))
            return replace(answer, runes=runes)

        try:
            return self._read(query)
        finally:
            self._workers.trim()

    def search(
        self,
        text: str,
        *,
        kind: str | Iterable[str] = (),
        language: str | Iterable[str] = (),
        path: StrPath = "",
        tag: str | Iterable[str] = (),
        limit: int = 20,
        semantic: bool = False,
        model: StrPath | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> "Matches":
        """Symbols by the words of their names, paths, signatures and docs. Any text will do.

        `semantic` adds those that are near in meaning, by the `model` in a folder, or else by one
        that is downloaded the first time. It first embeds the symbols that are new to it.
        """
        from synapse.queries import search
        from synapse.queries.semantic import similar

        kinds, languages, tags = (
            (given,) if isinstance(given, str) else tuple(given) for given in (kind, language, tag)
        )
        filters = search.Filters(kinds, languages, os.fspath(path), tags)
        search.check(filters, limit)
        text, folder = search.query_text(text), None if model is None else os.path.abspath(model)

        def query(snapshot: Snapshot) -> "Matches":
            near: dict[int, float] = {}
            if text and (semantic or folder):
                near = similar(snapshot, text, folder, progress, save=not self._read_only)
            return search.search(snapshot, text, filters, limit, self._rune_tags(snapshot), near)

        return self._read(query)

    def show(self, symbol: str) -> "Shown":
        """A symbol with its source, its neighbours, its runes and its heat as last measured."""
        from synapse.queries.surroundings import show
        from synapse.queries.tags import retagged

        def query(snapshot: Snapshot, found: Found) -> "Shown":
            runes = self._runes_among(snapshot, [found.symbol.id])
            tagged = retagged(found.symbol, self._rune_tags(snapshot) if runes else {})
            shown = replace(show(snapshot, found), symbol=tagged, runes=runes)
            if warmth := self._known_heat([tagged.id]).get(tagged.id):
                return replace(shown, heat=warmth.heat, edits=warmth.edits)
            return shown

        return self._about(symbol, query)

    def recall(self, subject: str, *, depth: int = 2, limit: int = 20) -> "Recall":
        """The runes on a symbol and within `depth` edges of it, the nearest and hottest first.

        Where `subject` spells no symbol, it is sought in the runes and among the symbols.
        """
        from synapse.queries.recall import Memory, recall

        def query(snapshot: Snapshot) -> "Recall":
            on = partial(self._runes_on, snapshot)
            memory = Memory(
                on, self.runes.list, self.runes.search, self._known_heat, self._successor
            )
            return recall(snapshot, str(subject), depth, limit, memory)

        return self._read(query)

    def path(self, start: str, end: str) -> "Chain":
        """A shortest way from one symbol to the other, or failing that back."""
        from synapse.queries.lookup import find
        from synapse.queries.structure import path

        return self._about(start, lambda s, a: path(s, a, find(s, str(end), self._successor)))

    def flows(
        self,
        symbol: str | None = None,
        *,
        kind: "FlowKind | None" = None,
        depth: int = 6,
        limit: int = 20,
        steps: int = 12,
    ) -> "Flows":
        """What entry points reach within `depth` calls: all, or those that reach `symbol`."""
        from synapse.queries.structure import flows

        if symbol is None:
            return self._read(lambda s: flows(s, None, kind, depth, limit, steps))
        return self._about(symbol, lambda s, found: flows(s, found, kind, depth, limit, steps))

    def communities(self) -> "Communities":
        """Groups of symbols that use one another. A small edit regroups nothing."""
        from synapse.queries.structure import communities

        return self._read(lambda snapshot: communities(snapshot, self._partition(snapshot)))

    def to_networkx(self) -> "MultiDiGraph[str]":
        """A graph of your own to change: nodes are keyed by id, and edges by their kind."""
        from synapse.queries.structure import to_networkx

        return self._read(to_networkx)

    def _partition(self, snapshot: Snapshot) -> "Partition":
        from synapse.queries.partition import partition

        return partition(snapshot, save=not self._read_only)

    def _runes_among(self, snapshot: Snapshot, ids: list[str]) -> tuple["Rune", ...]:
        """In the order of `ids`."""
        unique, runes = list(dict.fromkeys(ids)), {}
        with self._dispensable("runes"):
            runes = self._runes_on(snapshot, unique)
        return tuple(rune for symbol_id in unique for rune in runes.get(symbol_id, ()))

    def _rune_tags(self, snapshot: Snapshot) -> dict[str, list[str]]:
        """No rune is shown, so none is logged as read."""
        from msgspec import json

        from synapse.memory.bindings import Binding
        from synapse.memory.tables import select

        tags: dict[str, list[str]] = {}
        with self._dispensable("the tags of runes"):
            if self._store.exists():
                with self._notebook.reading(snapshot) as page:
                    for row in select(page.db, "runes", "WHERE tags != '[]' ORDER BY updated"):
                        if not (binding := Binding("runes", row)).is_orphaned:
                            tags.setdefault(binding.symbol, []).extend(json.decode(row["tags"]))
        return tags

    @contextmanager
    def _dispensable(self, what: str) -> Iterator[None]:
        """The graph answers on, whatever is wrong with `memory.db`."""
        try:
            yield
        except StorageError as error:
            self._store.notify(f"{what} are left out: {error}")
