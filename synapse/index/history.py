"""What git history says about symbols, and taking in stores of older id schemes."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Final

from synapse.index.core import StrPath
from synapse.index.notes import Notes
from synapse.model.errors import InvalidInputError, SymbolLookupError
from synapse.model.records import Progress, Symbol
from synapse.queries import lookup
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot

if TYPE_CHECKING:
    from synapse.model.history import Cochange, Heat, Past, SymbolHistory, Warmth
    from synapse.model.migration import Adoption, Migration

DEFAULT_DEPTH: Final = 1000
_Progress = Callable[[Progress], None] | None


class History(Notes):
    def heat(
        self,
        path: StrPath | None = None,
        *,
        limit: int | None = None,
        depth: int = DEFAULT_DEPTH,
        progress: _Progress = None,
    ) -> "Heat":
        """The symbols that are edited most, in the project or in one file or folder.

        Like `cochange` and `history`, it first reads what is new among the last `depth` commits.
        """
        from synapse.queries.heat import heat

        _check_positive(limit=limit, depth=depth)
        return self._read(lambda s: heat(s, self._past(s, depth, progress), path, limit))

    def cochange(
        self,
        symbol: str,
        *,
        limit: int | None = None,
        depth: int = DEFAULT_DEPTH,
        progress: _Progress = None,
    ) -> "Cochange":
        """What changed in the same commits as a symbol, the most frequent first."""
        from synapse.queries.heat import cochange

        _check_positive(limit=limit, depth=depth)
        return self._read(lambda s: cochange(s, *self._past_of(s, symbol, depth, progress), limit))

    def history(
        self, symbol: str, *, depth: int = DEFAULT_DEPTH, progress: _Progress = None
    ) -> "SymbolHistory":
        """The commits and saves that changed a symbol or its id, the newest first."""
        from synapse.memory.steps import leading_to
        from synapse.queries.heat import history

        def query(snapshot: Snapshot) -> "SymbolHistory":
            past, found = self._past_of(snapshot, symbol, depth, progress)
            with self._remembering(snapshot) as memory:
                return history(past, found, leading_to(memory.db, found.id))

        _check_positive(depth=depth)
        return self._read(query)

    def migrate(
        self,
        apply: bool = False,
        *,
        memory_db: StrPath | None = None,
        heat_cache: StrPath | None = None,
    ) -> "Migration":
        """Rekey the named files, or else those in `.synapse/`. Only `apply` writes anything."""
        from synapse.notes.migration.migrate import migrate

        return self._read(lambda s: migrate(s.catalog, self._store, apply, memory_db, heat_cache))

    def adopt(
        self,
        database: StrPath,
        *,
        text_column: str | None = None,
        heat_cache: StrPath | None = None,
    ) -> "Adoption":
        """Copy another program's runes, sigils and heat into this project. Its files are kept."""
        from synapse.notes.migration.adopt import adopt

        def query(snapshot: Snapshot) -> "Adoption":
            done = adopt(snapshot.catalog, self._store, database, text_column, heat_cache)
            with self._remembering(snapshot):  # anchors the arrivals to the code as it is now
                return done

        return self._read(query)

    def _known_heat(self, ids: Iterable[str]) -> "dict[str, Warmth]":
        """As of the last catch-up, without git. Ids that have no heat are absent."""
        from synapse.queries.heat import known_heat

        return known_heat(self._root, ids)

    def _past(self, snapshot: Snapshot, depth: int, progress: _Progress) -> "Past":
        from synapse.history.catch_up import catch_up

        with self._remembering(snapshot):  # a pending rekey would move what is bound here again
            pass
        return catch_up(snapshot, self._store, Run(self._workers, progress), depth)

    def _past_of(
        self, snapshot: Snapshot, spelling: str, depth: int, progress: _Progress
    ) -> "tuple[Past, Symbol]":
        """A former id may be known only from commits that are still to be read."""
        try:
            found = lookup.find(snapshot, str(spelling), self._successor)
        except SymbolLookupError:
            if ":" not in str(spelling):
                raise
            found = None
        past = self._past(snapshot, depth, progress)
        return past, (found or lookup.find(snapshot, str(spelling), self._successor)).symbol

    def _successor(self, former_id: str) -> str | None:
        later = super()._successor(former_id)
        if later is None and self._store.exists():
            from synapse.queries.heat import known_successor

            return known_successor(self._root, former_id)
        return later

    def _published(self, before: Snapshot | None, after: Snapshot) -> None:
        if before is None and self._store.exists():  # as it is after a change of version
            from synapse.notes.migration.migrate import migrate_by_itself

            migrate_by_itself(after.catalog, self._store)
        super()._published(before, after)


def _check_positive(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and not 0 < number < 2**31:
            raise InvalidInputError(f"{name} must be a whole number above 0, not {number}")
