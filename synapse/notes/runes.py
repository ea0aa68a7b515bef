"""`Index.runes`: writing, finding and confirming notes on symbols."""

from collections.abc import Callable, Iterable, Sequence
from typing import get_args

from msgspec.structs import replace

from synapse.memory import records, seen
from synapse.memory.rows import RuneRow, new_id, now
from synapse.memory.shared import folder, ledger
from synapse.memory.tables import put
from synapse.model.errors import InvalidInputError, SymbolLookupError
from synapse.model.ids import file_of
from synapse.model.notes import Rune, RuneCheck, RuneStatus, UnreadFile
from synapse.notes import sharing
from synapse.notes.notebook import Notebook, Page, Standing, required
from synapse.notes.rekey.follow import SHALLOW_NOTICE
from synapse.notes.sharing import Change
from synapse.queries.lookup import storable
from synapse.store.snapshot import Snapshot
from synapse.system.git.layout import shallow_ends


class Runes:
    """Notes on symbols. Where a rune is asked for, give its id or the first characters of it."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook

    def add(
        self,
        symbol: str,
        text: str,
        tags: Iterable[str] = (),
        author: str | None = None,
        *,
        private: bool = False,
    ) -> Rune:
        """Write a note on a symbol. The `author` is by default the user whom git knows.

        Where the project has `.runes/` it goes there, unless it is `private`.
        """
        created = now()
        row = RuneRow(
            id=new_id(),
            text=required(text, "a rune"),
            tags=_tags(tags),
            author=self._notebook.author(author),
            created=created,
            updated=created,
        )

        def add(page: Page) -> Rune:
            placed = page.place(row, page.find(symbol))
            return _saved(page, replace(placed, shared=page.is_shared and not private))

        return self._notebook.write(add)

    def list(
        self, symbol: str | None = None, status: RuneStatus | None = None, tag: str | None = None
    ) -> tuple[Rune, ...]:
        """All of them by symbol, oldest first; or those with this symbol, status and tag."""
        if status not in (None, *get_args(RuneStatus)):
            raise InvalidInputError(f"{status!r} is no status: give current, stale or orphaned")

        def listed(page: Page) -> tuple[Rune, ...]:
            if symbol is not None:
                rows = _rows_of(page, symbol)
            elif status in ("stale", "orphaned"):
                rows = _not_current(page)
            else:
                rows = records.runes(page.db)
            rows = [row for row in rows if tag is None or tag in row.tags]
            rows = [row for row in rows if status is None or page.standing(row).status == status]
            return _shown(self._notebook, page, rows, "list")

        return self._notebook.read(listed)

    def check(self) -> RuneCheck:
        """The runes that are not current, and the files of `.runes/` that cannot be read."""

        def checked(page: Page) -> RuneCheck:
            runes = _shown(self._notebook, page, _not_current(page), "list")
            stale_first = sorted(runes, key=lambda rune: rune.status == "orphaned")
            if any(rune.shared for rune in runes) and shallow_ends(page.live.snapshot.root):
                self._notebook.store.tell_once(SHALLOW_NOTICE)
            problems = sorted(ledger.problems(page.db).items())
            unread = (UnreadFile(folder.path_of(name), reason) for name, reason in problems)
            return RuneCheck(tuple(stale_first), tuple(unread))

        return self._notebook.read(checked)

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
        wanted = _listed(ids)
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
        return self._change(rune, lambda page, row: replace(row, **changes), Change.WORDING)

    def confirm(self, rune: str) -> Rune:
        """Say that it holds for the symbol's code as that is now."""
        return self._change(rune, _confirmed)

    def confirm_all(self, runes: Iterable[str] | None = None) -> tuple[Rune, ...]:
        """`confirm` these runes, all or none of them; by default, every stale one."""

        def confirm(page: Page) -> tuple[Rune, ...]:
            if runes is None:
                rows = [row for row in _not_current(page) if page.standing(row).definition]
            else:
                rows = _named(page, spellings)
            return tuple(_saved(page, _touched(_confirmed(page, row))) for row in rows)

        spellings = _listed(runes or ())
        return self._notebook.write(confirm)

    def move(self, rune: str, symbol: str) -> Rune:
        """Put it on another symbol, and confirm it there."""
        return self._change(rune, lambda page, row: page.place(row, page.find(symbol)))

    def share(self, runes: Iterable[str]) -> tuple[Rune, ...]:
        """Put these runes in `.runes/`, which is made if there is none."""
        spellings = _listed(runes)
        return self._notebook.write(
            lambda page: share(self._notebook, page, _named(page, spellings))
        )

    def remove(self, rune: str) -> Rune:
        """Delete it for good: no import brings it back. Gives it as it was."""

        def remove(page: Page) -> Rune:
            (row,) = _named(page, [rune])
            records.delete(page.db, [row])
            page.changed(row)
            return described(page, [row])[0]

        return self._notebook.write(remove)

    def _change(
        self, rune: str, changed: Callable[[Page, RuneRow], RuneRow], how: Change = Change.WHOLE
    ) -> Rune:
        def change(page: Page) -> Rune:
            (row,) = _named(page, [rune])
            return _saved(page, _touched(changed(page, row)), how)

        return self._notebook.write(change)


def runes_on(
    notebook: Notebook, snapshot: Snapshot, ids: Iterable[str]
) -> dict[str, tuple[Rune, ...]]:
    """`Runes.on`, in one generation."""
    if not notebook.store.exists():
        return {}
    found: dict[str, tuple[Rune, ...]] = {}
    with notebook.reading(snapshot) as page:
        for rune in _shown(notebook, page, attached(page, ids), "show"):
            found[rune.symbol] = (*found.get(rune.symbol, ()), rune)
    return found


def tags_by_symbol(notebook: Notebook, snapshot: Snapshot) -> dict[str, list[str]]:
    """The tags of the runes on each symbol. No rune is shown, so none is logged as read."""
    if not notebook.store.exists():
        return {}
    with notebook.reading(snapshot) as page:
        return records.tags_by_symbol(page.db)


def share(notebook: Notebook, page: Page, rows: Sequence[RuneRow]) -> tuple[Rune, ...]:
    """`Runes.share`, on a page that is being written."""
    sharing.begin(notebook.store)
    shared = [row if row.shared else sharing.shared(page.db, row) for row in rows]
    for before, row in zip(rows, shared, strict=True):
        if not before.shared:
            page.changed(row)
    return described(page, shared)


def attached(page: Page, ids: Iterable[str]) -> list[RuneRow]:
    """The runes that are on these symbols now."""
    wanted = {storable(str(symbol_id)) for symbol_id in ids}
    held = page.held.intersection(map(file_of, wanted))
    rows = records.runes_keyed(page.db, wanted | _in_held_files(page, held))
    return [row for row in rows if (on := page.standing(row).definition) and on.id in wanted]


def described(page: Page, rows: Sequence[RuneRow]) -> tuple[Rune, ...]:
    """Rows as the user sees them."""
    standings = [page.standing(row) for row in rows]
    pairs = list(zip(rows, standings, strict=True))
    hints: dict[str, tuple[str, ...]] = {}
    if orphans := [row for row, standing in pairs if standing.definition is None]:
        from synapse.notes.rekey.candidates import candidates

        hints = candidates(orphans, page.live)
    return tuple(_rune(row, standing, hints.get(row.id, ())) for row, standing in pairs)


def _named(page: Page, spellings: Iterable[str]) -> list[RuneRow]:
    rows = []
    for spelling in spellings:
        sharing.refuse_unread(page.db, storable(spelling))
        rows.append(records.find_rune(page.db, storable(spelling)))
    return [*{row.id: row for row in rows}.values()]


def _listed(spellings: Iterable[str]) -> list[str]:
    return [spellings] if isinstance(spellings, str) else [str(each) for each in spellings]


def _confirmed(page: Page, row: RuneRow) -> RuneRow:
    if not (definition := page.standing(row).definition):
        remedy = "`rune move` puts it on another"
        raise InvalidInputError(f"the symbol of rune {row.id} is gone", remedy=remedy)
    return page.bind(row, definition.id)


def _touched(row: RuneRow) -> RuneRow:
    return replace(row, updated=max(now(), row.updated))


def _in_held_files(page: Page, paths: Iterable[str]) -> set[str]:
    """The ids that rows have in these files, which may not be those of their symbols now."""
    return {d.id for path in paths for d in seen.outline(page.db, path) or ()}


def _not_current(page: Page) -> list[RuneRow]:
    held = records.runes_keyed(page.db, _in_held_files(page, page.held))
    rows = {row.id: row for row in (*records.runes_in_doubt(page.db), *held)}.values()
    ordered = sorted(rows, key=lambda row: row.symbol)
    return [row for row in ordered if page.standing(row).status != "current"]


def _rows_of(page: Page, symbol: str) -> list[RuneRow]:
    """Those on a symbol; or the orphans of one that is gone, if its id is given."""
    try:
        return attached(page, [page.find(symbol)])
    except SymbolLookupError:
        if orphans := records.runes_keyed(page.db, [storable(str(symbol))]):
            return orphans
        raise


def _shown(
    notebook: Notebook, page: Page, rows: Sequence[RuneRow], action: str
) -> tuple[Rune, ...]:
    runes = described(page, rows)
    if rows and page.memory.durable and notebook.store.is_writable():
        records.log_reading(page.db, rows, action)
    return runes


def _saved(page: Page, row: RuneRow, how: Change = Change.WHOLE) -> Rune:
    put(page.db, row)
    page.changed(row, how)
    return described(page, [row])[0]


def _rune(row: RuneRow, standing: Standing, others: tuple[str, ...]) -> Rune:
    status, definition = standing
    return Rune(
        id=row.id,
        symbol=definition.id if definition else row.symbol,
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
        shared=bool(row.shared),
    )


def _tags(tags: Iterable[str]) -> tuple[str, ...]:
    listed = [tags] if isinstance(tags, str) else tags
    return tuple(dict.fromkeys(required(tag, "a tag").strip() for tag in listed))
