"""`Index.runes`: writing, finding and confirming notes on symbols."""

from collections.abc import Callable, Iterable, Sequence
from typing import get_args

from msgspec.structs import replace

from synapse.memory import records
from synapse.memory.rows import RuneRow, new_id, now
from synapse.memory.tables import put
from synapse.model.errors import InvalidInputError, SymbolLookupError
from synapse.model.ids import file_of
from synapse.model.notes import Rune, RuneStatus
from synapse.notes.notebook import Notebook, Page, required
from synapse.queries.lookup import storable
from synapse.store.snapshot import Snapshot


class Runes:
    """Notes on symbols. Where a rune is asked for, give its id or the first characters of it."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook

    def add(
        self, symbol: str, text: str, tags: Iterable[str] = (), author: str | None = None
    ) -> Rune:
        """Write a note on a symbol. The `author` is by default the user whom git knows."""
        created = now()
        row = RuneRow(
            id=new_id(),
            text=required(text, "a rune"),
            tags=_tags(tags),
            author=self._notebook.author(author),
            created=created,
            updated=created,
        )
        return self._notebook.write(lambda page: _saved(page, page.bind(row, page.find(symbol))))

    def list(
        self, symbol: str | None = None, status: RuneStatus | None = None, tag: str | None = None
    ) -> tuple[Rune, ...]:
        """All of them by symbol, oldest first; or those with this symbol, status and tag."""
        if status not in (None, *get_args(RuneStatus)):
            raise InvalidInputError(f"{status!r} is no status: give current, stale or orphaned")

        def listed(page: Page) -> tuple[Rune, ...]:
            rows = records.runes(page.db) if symbol is None else _rows_of(page, symbol)
            rows = [row for row in rows if tag is None or tag in row.tags]
            rows = [row for row in rows if status is None or page.standing(row).status == status]
            return _shown(self._notebook, page, rows, "list")

        return self._notebook.read(listed)

    def search(self, text: str, limit: int = 50) -> tuple[Rune, ...]:
        """Those whose text or tags have all the words, best first."""
        text = required(text, "a search")
        if limit < 1:
            raise InvalidInputError(f"limit must be at least 1, not {limit}")

        def found(page: Page) -> tuple[Rune, ...]:
            rows = records.search_runes(page.db, text, min(limit, 2**31))
            return _shown(self._notebook, page, rows, "search")

        return self._notebook.read(found)

    def on(self, ids: Iterable[str]) -> dict[str, tuple[Rune, ...]]:
        """The runes of many symbols at once, by id. A symbol without any is left out."""
        wanted = [ids] if isinstance(ids, str) else [*ids]
        return dict(self._notebook.on_newest(lambda s: runes_on(self._notebook, s, wanted)))

    def edit(self, rune: str, text: str | None = None, tags: Iterable[str] | None = None) -> Rune:
        """Replace the text, the tags or both. A stale rune stays stale until it is confirmed."""
        if text is None and tags is None:
            raise InvalidInputError("there is nothing to change: give a text or tags")
        changes: dict[str, object] = {}
        if text is not None:
            changes["text"] = required(text, "a rune")
        if tags is not None:
            changes["tags"] = _tags(tags)
        return self._change(rune, lambda page, row: replace(row, **changes))

    def confirm(self, rune: str) -> Rune:
        """Say that it holds for the symbol's code as that is now."""

        def confirmed(page: Page, row: RuneRow) -> RuneRow:
            if not (definition := page.standing(row).definition):
                remedy = "`rune move` puts it on another"
                raise InvalidInputError(f"the symbol of rune {row.id} is gone", remedy=remedy)
            return page.bind(row, definition.id)

        return self._change(rune, confirmed)

    def move(self, rune: str, symbol: str) -> Rune:
        """Put it on another symbol, and confirm it there."""
        return self._change(rune, lambda page, row: page.bind(row, page.find(symbol)))

    def remove(self, rune: str) -> Rune:
        """Delete it for good: no import brings it back. Gives it as it was."""

        def remove(page: Page) -> Rune:
            row = records.find_rune(page.db, storable(rune))
            records.delete(page.db, [row])
            return _rune(page, row)

        return self._notebook.write(remove)

    def _change(self, rune: str, changed: Callable[[Page, RuneRow], RuneRow]) -> Rune:
        def change(page: Page) -> Rune:
            row = records.find_rune(page.db, storable(rune))
            return _saved(page, replace(changed(page, row), updated=max(now(), row.updated)))

        return self._notebook.write(change)


def runes_on(
    notebook: Notebook, snapshot: Snapshot, ids: Iterable[str]
) -> dict[str, tuple[Rune, ...]]:
    """`Runes.on`, in one generation."""
    if not notebook.store.exists():
        return {}
    found: dict[str, tuple[Rune, ...]] = {}
    with notebook.reading(snapshot) as page:
        for rune in _shown(notebook, page, _attached(page, ids), "show"):
            found[rune.symbol] = (*found.get(rune.symbol, ()), rune)
    return found


def tags_by_symbol(notebook: Notebook, snapshot: Snapshot) -> dict[str, list[str]]:
    """The tags of the runes on each symbol. No rune is shown, so none is logged as read."""
    if not notebook.store.exists():
        return {}
    with notebook.reading(snapshot) as page:
        return records.tags_by_symbol(page.db)


def _attached(page: Page, ids: Iterable[str]) -> list[RuneRow]:
    rows = records.runes_keyed(page.db, (storable(str(symbol_id)) for symbol_id in ids))
    return [row for row in rows if page.standing(row).definition]


def _rows_of(page: Page, symbol: str) -> list[RuneRow]:
    """Those on a symbol; or the orphans of one that is gone, if its id is given."""
    try:
        return _attached(page, [page.find(symbol)])
    except SymbolLookupError:
        if orphans := records.runes_keyed(page.db, [storable(str(symbol))]):
            return orphans
        raise


def _shown(
    notebook: Notebook, page: Page, rows: Sequence[RuneRow], action: str
) -> tuple[Rune, ...]:
    runes = tuple(_rune(page, row) for row in rows)
    if rows and page.memory.durable and notebook.store.is_writable():
        records.log_reading(page.db, rows, action)
    return runes


def _saved(page: Page, row: RuneRow) -> Rune:
    put(page.db, row)
    return _rune(page, row)


def _rune(page: Page, row: RuneRow) -> Rune:
    status, definition = page.standing(row)
    others: tuple[str, ...] = ()
    if definition is None:
        from synapse.notes.rekey.search import candidates

        others = candidates(row, page.live)
    return Rune(
        id=row.id,
        symbol=row.symbol,
        text=row.text,
        tags=row.tags,
        status=status,
        author=row.author,
        created=row.created,
        updated=row.updated,
        anchor=row.anchor_id,
        file=file_of(row.symbol) if definition else None,
        line=definition.start_line if definition else None,
        candidates=others,
    )


def _tags(tags: Iterable[str]) -> tuple[str, ...]:
    listed = [tags] if isinstance(tags, str) else tags
    return tuple(dict.fromkeys(required(tag, "a tag").strip() for tag in listed))
