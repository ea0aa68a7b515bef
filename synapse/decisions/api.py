"""`Index.decisions`."""

import math
import re
from collections.abc import Iterable, Mapping

from synapse.decisions.reading import number_of, record_id
from synapse.decisions.register import SIGIL_TITLE, Register
from synapse.memory import decisions
from synapse.model.errors import InvalidInputError
from synapse.model.knowledge import Decision
from synapse.notes.notebook import Notebook
from synapse.notes.sigils import Sigils
from synapse.store.snapshot import Snapshot

_NUMBER = re.compile(r"(?:adr[- _]?)?(\d{1,6})", re.IGNORECASE)
_TITLE_WEIGHT = 5


class Decisions:
    """Decision records. Where one is asked for, give its id, its path, its name or its number."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook

    def list(self) -> tuple[Decision, ...]:
        """All of them, by id."""
        return tuple(self._records().values())

    def show(self, decision: str) -> Decision:
        """The one that is named."""
        return _find(self._records(), decision)

    def search(self, text: str) -> tuple[Decision, ...]:
        """Those in which each of these words starts a word, the most insistent first."""
        words = [re.compile(rf"(?<![^\W_]){word}") for word in re.findall(r"\w+", text.casefold())]
        scores = {}
        for record in self.list() if words else ():
            body, title = record.text.casefold(), record.title.casefold()
            counts = [len(w.findall(body)) + _TITLE_WEIGHT * len(w.findall(title)) for w in words]
            if all(counts):
                scores[record] = sum(map(math.log1p, counts))
        return tuple(sorted(scores, key=lambda record: -scores[record]))

    def link(self, decision: str, symbols: Iterable[str]) -> Decision:
        """Tie a record to some symbols. The ties are a sigil, which is shared if runes are."""
        record = self.show(decision)
        Sigils(self._notebook).add(SIGIL_TITLE + record.id, symbols)
        return self.show(record.id)

    def unlink(self, decision: str, symbols: Iterable[str]) -> Decision:
        """Undo `link`. A tie that the record's text or a comment makes is not undone."""
        record, sigils = self.show(decision), Sigils(self._notebook)
        own = [sigil for sigil in sigils.list() if sigil.title == SIGIL_TITLE + record.id]
        for spelling in [symbols] if isinstance(symbols, str) else symbols:
            holding = [sigil for sigil in own if spelling in sigil.members]
            holding = holding or [sigil for sigil in sigils.list(spelling) if sigil in own]
            if not holding:
                raise InvalidInputError(
                    f"{spelling} was not tied to {record.id} by `decision link`"
                )
            for sigil in holding:
                own.remove(sigil)
                if (left := sigils.edit(sigil.id, remove=[spelling])).members:
                    own.append(left)
                else:
                    sigils.remove(sigil.id)
        return self.show(record.id)

    def forget(self, decision: str) -> Decision:
        """Drop a record that has no file here, for good: no import brings it back."""
        record = self.show(decision)
        if not record.imported:
            raise InvalidInputError(f"{record.id} has a file here", remedy=f"delete {record.path}")
        self._notebook.write(lambda page: decisions.forget(page.db, record.id))
        return record

    def _records(self) -> Mapping[str, Decision]:
        found: Register = self._notebook.on_newest(lambda s: Register(self._notebook, s, math.inf))
        return found.records


def store_own(notebook: Notebook) -> None:
    """Bring the store's copy of the project's own records up to date, before records travel."""

    def store(snapshot: Snapshot) -> None:
        rows = Register(notebook, snapshot, math.inf).own_rows()
        if rows or notebook.store.exists():
            with notebook.recording(snapshot) as page:
                decisions.set_own(page.db, rows)

    if notebook.store.is_writable():
        notebook.on_newest(store)


def _find(records: Mapping[str, Decision], spelling: str) -> Decision:
    number = _NUMBER.fullmatch(spelling)
    exact = [each for each in records.values() if each.id in (spelling, record_id(spelling))]
    if number:
        near = [each for each in records.values() if number_of(each.path) == int(number[1])]
    else:
        near = [each for each in records.values() if spelling and f"/{spelling}" in f"/{each.path}"]
    found = exact or near
    if len(found) == 1:
        return found[0]
    if found:
        listed = "".join(f"\n  {each.id}" for each in found[:10])
        raise InvalidInputError(f"{spelling!r} is ambiguous; give one of:{listed}")
    raise InvalidInputError(
        f"there is no decision record {spelling!r}", remedy="`synapse decision list` has them"
    )
