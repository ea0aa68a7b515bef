"""`Index.sigils`."""

from collections.abc import Iterable

from synapse.memory import records
from synapse.memory.bindings import Binding, new_id, now
from synapse.memory.tables import Row, put, select
from synapse.model.errors import InvalidInputError
from synapse.model.notes import Sigil
from synapse.notes.notebook import Notebook, Page, required
from synapse.queries.lookup import storable


class Sigils:
    """Titled groups of symbols. Where a sigil is asked for, give its title or its id."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook

    def add(self, title: str, symbols: Iterable[str], author: str | None = None) -> Sigil:
        """Make a sigil, or add to the one that has this title."""
        title, spellings = required(title, "a title"), _listed(symbols)
        row = {"id": new_id(), "title": title, "author": self._notebook.author(author)}

        def add(page: Page) -> Sigil:
            titled = select(page.db, "sigils", "WHERE title = ?", title)
            sigil = records.find_sigil(page.db, title) if titled else row | {"created": now()}
            return _saved(page, sigil, spellings)

        return self._notebook.write(add)

    def list(self, symbol: str | None = None) -> tuple[Sigil, ...]:
        """All of them by title, or those that a symbol is in."""

        def listed(page: Page) -> tuple[Sigil, ...]:
            member = None if symbol is None else page.find(symbol)
            sigils = (_sigil(page, row) for row in select(page.db, "sigils", "ORDER BY title, id"))
            return tuple(s for s in sigils if member in {None, *s.members} - {*s.orphaned})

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
                row["title"] = required(title, "a title")
                if select(
                    page.db, "sigils", "WHERE title = ? AND id != ?", row["title"], row["id"]
                ):
                    raise InvalidInputError(f"there is already a sigil {title!r}")
            for spelling in removed:
                records.delete(page.db, "sigil_members", _named_members(page, row, spelling))
            return _saved(page, row, added)

        return self._notebook.write(edit)

    def remove(self, sigil: str) -> Sigil:
        """Delete it for good: no import brings it back. Gives it as it was."""

        def remove(page: Page) -> Sigil:
            row = records.find_sigil(page.db, storable(sigil))
            removed = _sigil(page, row)
            records.delete(page.db, "sigil_members", _members(page, row))
            records.delete(page.db, "sigils", [row])
            return removed

        return self._notebook.write(remove)


def _listed(symbols: Iterable[str]) -> list[str]:
    return [storable(str(s)) for s in ([symbols] if isinstance(symbols, str) else symbols)]


def _members(page: Page, sigil: Row) -> list[Row]:
    return select(page.db, "sigil_members", "WHERE sigil = ? ORDER BY place, id", sigil["id"])


def _named_members(page: Page, sigil: Row, spelling: str) -> list[Row]:
    members = _members(page, sigil)
    keys = {member["symbol_stable_id"] for member in members}
    key = spelling if spelling in keys else page.find(spelling)
    if key not in keys:
        raise InvalidInputError(f"{key} is not in the sigil {sigil['title']!r}")
    return [member for member in members if member["symbol_stable_id"] == key]


def _saved(page: Page, sigil: Row, spellings: list[str]) -> Sigil:
    sigil = sigil | {"updated": max(now(), sigil.get("updated", ""))}
    put(page.db, "sigils", sigil)
    held = _sigil(page, sigil)
    present = set(held.members) - set(held.orphaned)
    added = [i for i in dict.fromkeys(map(page.find, spellings)) if i not in present]
    last = max((member["place"] for member in _members(page, sigil)), default=0)
    for place, symbol_id in enumerate(added, last + 1):
        member = {"id": new_id(), "sigil": sigil["id"], "place": place, "updated": now()}
        put(page.db, "sigil_members", member | page.bind(symbol_id))
    return _sigil(page, sigil)


def _sigil(page: Page, row: Row) -> Sigil:
    alive: dict[str, bool] = {}
    for member in _members(page, row):
        binding = Binding("sigil_members", member)
        alive[binding.symbol] = alive.get(binding.symbol) or page.standing(binding)[1] is not None
    orphaned = tuple(key for key, lives in alive.items() if not lives)
    times = row["created"], row["updated"]
    return Sigil(row["id"], row["title"], tuple(alive), orphaned, row["author"], *times)
