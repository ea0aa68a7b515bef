"""`Index.sigils`: keeping titled groups of symbols."""

from collections.abc import Iterable

from msgspec.structs import replace

from synapse.memory import records
from synapse.memory.rows import MemberRow, SigilRow, new_id, now
from synapse.memory.tables import put
from synapse.model.errors import InvalidInputError
from synapse.model.notes import Sigil
from synapse.notes.notebook import Notebook, Page, required
from synapse.queries.lookup import storable


class Sigils:
    """Titled groups of symbols. Where a sigil is asked for, give its title or its id."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook

    def add(self, title: str, symbols: Iterable[str], author: str | None = None) -> Sigil:
        """Make a sigil, or add to the one that has this title. A new one is shared if runes are."""
        title, spellings = required(title, "a title"), _listed(symbols)
        author, created = self._notebook.author(author), now()
        new = SigilRow(id=new_id(), title=title, author=author, created=created, updated=created)

        def add(page: Page) -> Sigil:
            if records.sigils_titled(page.db, title):
                return _saved(page, records.find_sigil(page.db, title), spellings)
            return _saved(page, replace(new, shared=page.is_shared), spellings)

        return self._notebook.write(add)

    def list(self, symbol: str | None = None) -> tuple[Sigil, ...]:
        """All of them by title, or those that a symbol is in."""

        def listed(page: Page) -> tuple[Sigil, ...]:
            sigils = tuple(described(page, row) for row in records.sigils(page.db))
            if symbol is None:
                return sigils
            member = page.find(symbol)
            return tuple(s for s in sigils if member in s.members and member not in s.orphaned)

        return self._notebook.read(listed)

    def edit(
        self,
        sigil: str,
        title: str | None = None,
        add: Iterable[str] = (),
        remove: Iterable[str] = (),
    ) -> Sigil:
        """Change the title or the members. One that is gone is removed by its id."""
        added, removed = _listed(add), _listed(remove)
        if title is None and not added and not removed:
            raise InvalidInputError("there is nothing to change: give a title or members")

        def edit(page: Page) -> Sigil:
            row = records.find_sigil(page.db, storable(sigil))
            if title is not None:
                row.title = required(title, "a title")
                if any(other.id != row.id for other in records.sigils_titled(page.db, row.title)):
                    raise InvalidInputError(f"there is already a sigil {title!r}")
            for spelling in removed:
                records.delete(page.db, _named_members(page, row, spelling))
            return _saved(page, row, added)

        return self._notebook.write(edit)

    def remove(self, sigil: str) -> Sigil:
        """Delete it for good: no import brings it back. Gives it as it was."""

        def remove(page: Page) -> Sigil:
            row = records.find_sigil(page.db, storable(sigil))
            removed = described(page, row)
            records.delete(page.db, [*records.members(page.db, row.id), row])
            page.changed(row)
            return removed

        return self._notebook.write(remove)


def _listed(symbols: Iterable[str]) -> list[str]:
    return [storable(str(s)) for s in ([symbols] if isinstance(symbols, str) else symbols)]


def _named_members(page: Page, sigil: SigilRow, spelling: str) -> list[MemberRow]:
    members = records.members(page.db, sigil.id)
    keys = {member.symbol for member in members}
    key = spelling if spelling in keys else page.find(spelling)
    if key not in keys:
        raise InvalidInputError(f"{key} is not in the sigil {sigil.title!r}")
    return [member for member in members if member.symbol == key]


def _saved(page: Page, sigil: SigilRow, spellings: list[str]) -> Sigil:
    """Store a sigil, with the named symbols added to its members."""
    sigil = replace(sigil, updated=max(now(), sigil.updated))
    put(page.db, sigil)
    page.changed(sigil)
    members = records.members(page.db, sigil.id)
    present = {on.id for member in members if (on := page.standing(member).definition)}
    added = [i for i in dict.fromkeys(map(page.find, spellings)) if i not in present]
    last = max((member.place for member in members), default=0)
    for place, symbol_id in enumerate(added, last + 1):
        member = MemberRow(id=new_id(), sigil=sigil.id, place=place, updated=now())
        put(page.db, replace(page.place(member, symbol_id), shared=sigil.shared))
    return described(page, sigil)


def described(page: Page, row: SigilRow) -> Sigil:
    """A row as the user sees it."""
    members = records.members(page.db, row.id)
    places = [(member, page.standing(member).definition) for member in members]
    keys = tuple(dict.fromkeys(on.id if on else member.symbol for member, on in places))
    alive = {on.id for _, on in places if on}
    return Sigil(
        id=row.id,
        title=row.title,
        members=keys,
        orphaned=tuple(key for key in keys if key not in alive),
        author=row.author,
        created=row.created,
        updated=row.updated,
        shared=bool(row.shared),
    )
