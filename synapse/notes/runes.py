"""`Index.runes`."""

from collections.abc import Callable, Iterable, Sequence
from typing import get_args

from msgspec import json

from synapse.memory import records
from synapse.memory.bindings import Binding, new_id, now
from synapse.memory.tables import AMONG, Row, array, put, select
from synapse.model.errors import InvalidInputError, SymbolLookupError
from synapse.model.ids import file_of
from synapse.model.notes import Rune, RuneStatus
from synapse.notes.notebook import Notebook, Page, required
from synapse.queries.lookup import storable
from synapse.store.snapshot import Snapshot

_ORDER = "ORDER BY symbol_stable_id, created, rowid"


class Runes:
    """Notes on symbols. Where a rune is asked for, give its id or the first characters of it."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook

    def add(
        self, symbol: str, text: str, tags: Iterable[str] = (), author: str | None = None
    ) -> Rune:
        """The `author` is by default the user whom git knows."""
        row = {"id": new_id(), "text": required(text, "a rune"), "tags": _tags(tags)}
        row |= {"author": self._notebook.author(author), "created": now()}

        def add(page: Page) -> Rune:
            return _saved(page, row | {"updated": row["created"]} | page.bind(page.find(symbol)))

        return self._notebook.write(add)

    def list(
        self, symbol: str | None = None, status: RuneStatus | None = None, tag: str | None = None
    ) -> tuple[Rune, ...]:
        """All of them by symbol, oldest first; or those with this symbol, status and tag."""
        if status not in (None, *get_args(RuneStatus)):
            raise InvalidInputError(f"{status!r} is no status: give current, stale or orphaned")

        def listed(page: Page) -> tuple[Rune, ...]:
            rows = select(page.db, "runes", _ORDER) if symbol is None else _rows_of(page, symbol)
            rows = [row for row in rows if tag is None or tag in json.decode(row["tags"])]
            rows = [r for r in rows if status in (None, page.standing(Binding("runes", r))[0])]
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
        columns = {} if text is None else {"text": required(text, "a rune")}
        columns |= {} if tags is None else {"tags": _tags(tags)}
        if not columns:
            raise InvalidInputError("there is nothing to change: give a text or tags")
        return self._change(rune, lambda page, row: columns)

    def confirm(self, rune: str) -> Rune:
        """Say that it holds for the symbol's code as that is now."""

        def confirmed(page: Page, row: Row) -> Row:
            if page.standing(Binding("runes", row))[0] == "orphaned":
                raise InvalidInputError(
                    f"the symbol of rune {row['id']} is gone; `rune move` puts it on another"
                )
            return page.bind(row["symbol_stable_id"])

        return self._change(rune, confirmed)

    def move(self, rune: str, symbol: str) -> Rune:
        """Put it on another symbol, and confirm it there."""
        return self._change(rune, lambda page, row: page.bind(page.find(symbol)))

    def remove(self, rune: str) -> Rune:
        """Delete it for good: no import brings it back. Gives it as it was."""

        def remove(page: Page) -> Rune:
            row = records.find_rune(page.db, storable(rune))
            records.delete(page.db, "runes", [row])
            return _rune(page, row)

        return self._notebook.write(remove)

    def _change(self, rune: str, columns: Callable[[Page, Row], Row]) -> Rune:
        def change(page: Page) -> Rune:
            row = records.find_rune(page.db, storable(rune))
            return _saved(page, row | columns(page, row) | {"updated": max(now(), row["updated"])})

        return self._notebook.write(change)


def runes_on(
    notebook: Notebook, snapshot: Snapshot, ids: Iterable[str]
) -> dict[str, tuple[Rune, ...]]:
    if not notebook.store.exists():
        return {}
    found: dict[str, tuple[Rune, ...]] = {}
    with notebook.reading(snapshot) as page:
        for rune in _shown(notebook, page, _attached(page, ids), "show"):
            found[rune.symbol] = (*found.get(rune.symbol, ()), rune)
    return found


def _attached(page: Page, ids: Iterable[str]) -> list[Row]:
    keys = array(storable(str(symbol_id)) for symbol_id in ids)
    rows = select(page.db, "runes", f"WHERE symbol_stable_id {AMONG} {_ORDER}", keys)
    return [row for row in rows if page.standing(Binding("runes", row))[1]]


def _rows_of(page: Page, symbol: str) -> list[Row]:
    """Those on a symbol; or the orphans of one that is gone, if its id is given."""
    try:
        return _attached(page, [page.find(symbol)])
    except SymbolLookupError:
        condition = f"WHERE symbol_stable_id = ? {_ORDER}"
        if orphans := select(page.db, "runes", condition, storable(str(symbol))):
            return orphans
        raise


def _shown(notebook: Notebook, page: Page, rows: Sequence[Row], action: str) -> tuple[Rune, ...]:
    runes = tuple(_rune(page, row) for row in rows)
    if rows and page.memory.durable and notebook.store.is_writable():
        records.log_reading(page.db, rows, action)
    return runes


def _saved(page: Page, row: Row) -> Rune:
    put(page.db, "runes", row)
    return _rune(page, row)


def _rune(page: Page, row: Row) -> Rune:
    binding = Binding("runes", row)
    status, definition = page.standing(binding)
    others: tuple[str, ...] = ()
    if definition is None:
        from synapse.notes.rekey.search import candidates

        others = candidates(binding, page.live)
    return Rune(
        id=row["id"],
        symbol=binding.symbol,
        text=row["text"],
        tags=tuple(json.decode(row["tags"])),
        status=status,
        author=row["author"],
        created=row["created"],
        updated=row["updated"],
        anchor=row["anchor_id"],
        file=file_of(binding.symbol) if definition else None,
        line=definition.start_line if definition else None,
        candidates=others,
    )


def _tags(tags: Iterable[str]) -> str:
    listed = [tags] if isinstance(tags, str) else tags
    return array(dict.fromkeys(required(tag, "a tag").strip() for tag in listed))
