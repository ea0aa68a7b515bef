"""All the records of a project, its own and those that were imported, with their relations."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from synapse.citations.reading import Citation, citations, named
from synapse.decisions import ties
from synapse.decisions.finding import record_files
from synapse.decisions.reading import Reference, Written, number_of, read_record, record_id
from synapse.decisions.ties import Cited
from synapse.memory import decisions, records
from synapse.memory.rows import DecisionRow
from synapse.model.ids import file_of
from synapse.model.knowledge import Decision
from synapse.notes import sigils
from synapse.notes.notebook import Notebook, Page
from synapse.store.snapshot import Snapshot, SupersededError

SIGIL_TITLE: Final = "Decision "  # before a record's id: the sigil that has its explicit ties


class Register:
    """The records as of one generation. History is asked about their names for some `seconds`."""

    def __init__(self, notebook: Notebook, snapshot: Snapshot, seconds: float) -> None:
        self._catalog = snapshot.catalog
        self._rows: dict[str, DecisionRow] = {}
        self._written: dict[str, Written] = {}
        for path in record_files(snapshot):
            self._read(path)
        memo, linked = ties.Memo(), dict[str, list[str]]()
        if notebook.store.exists():
            with notebook.reading(snapshot) as page:
                self._rows = {row.id: row for row in decisions.imported(page.db)} | self._rows
                if self._rows:
                    memo, linked = decisions.ties(page.db), _linked(page)
        cited = [each for row in self._rows.values() for each in self._cited(row)]
        self._memo = ties.bound(snapshot, notebook.workers, cited, memo, seconds)
        if self._memo != memo and notebook.store.is_writable():
            with suppress(SupersededError), notebook.recording(snapshot) as page:
                decisions.set_ties(page.db, self._memo)
        self._relate()
        # For each record all that it is tied to, also the symbols that have gone.
        self._ties = {each: linked.get(each, []) for each in self._rows}
        for (record, _), symbol_id in self._memo.items():
            self._ties[record] += [symbol_id] if symbol_id else []
        self._add_comments()
        self.records = self._described(cited)

    def in_force(self, ids: Collection[str]) -> tuple[Decision, ...]:
        """The accepted records on these symbols. A superseded one leads to its successors."""
        found = [record for record, tied in self._ties.items() if any(i in ids for i in tied)]
        for record in found:
            found += (later for later in self.records[record].superseded_by if later not in found)
        return tuple(self.records[r] for r in sorted(found) if self.records[r].status == "accepted")

    def own_rows(self) -> list[DecisionRow]:
        """The records that have files here, as they travel."""
        own = (row for row in self._rows.values() if row.local)
        return [replace(row, symbols=self.records[row.id].symbols) for row in own]

    def _read(self, path: str) -> None:
        text = self._catalog.source(path).decode()
        written = self._written[record_id(path)] = read_record(path, text)
        self._rows[record_id(path)] = DecisionRow(
            id=record_id(path),
            path=path,
            title=written.title,
            status=written.status,
            text=text,
            local=True,
        )

    def _cited(self, row: DecisionRow) -> list[Cited]:
        listed = self._written[row.id].listed if row.local else row.symbols
        found = [named(row.path, text, 1) or Citation(text, 1) for text in listed]
        found += citations(row.path, row.text.encode())
        # Links to other records and to docs tie it to no code.
        wanted = (c for c in found if c.name or not "".join(c.paths).lower().endswith(".md"))
        if not row.local:  # its lines are those of another checkout
            wanted = (citation for citation in wanted if not citation.at)
        unique = {citation.text: citation for citation in wanted}
        return [Cited(row.id, row.path if row.local else "", each) for each in unique.values()]

    def _relate(self) -> None:
        """Either record may say that one supersedes the other."""
        pairs = set()
        for own, written in self._written.items():
            path = self._rows[own].path
            pairs |= {(own, other) for other in self._referred(path, written.supersedes)}
            pairs |= {(other, own) for other in self._referred(path, written.superseded_by)}
        for later, earlier in sorted(pairs):
            if later != earlier and earlier not in self._rows[later].supersedes:
                self._rows[later].supersedes += (earlier,)

    def _referred(self, origin: str, references: Iterable[Reference]) -> set[str]:
        found = set()
        for path, number in references:
            if path and record_id(path) in self._rows:
                found.add(record_id(path))
            elif number is not None:
                found.update(self._numbered(number, origin))
        return found

    def _numbered(self, number: int, origin: str) -> list[str]:
        """The record of a number that is nearest to a file, if one is. Folders repeat numbers."""
        rows = [row for row in self._rows.values() if number_of(row.path) == number]
        shared = [len(posixpath.commonpath([row.path, origin])) for row in rows]
        nearest = [
            row.id for row, length in zip(rows, shared, strict=True) if length == max(shared)
        ]
        return nearest if len(nearest) == 1 else []

    def _add_comments(self) -> None:
        for record in self._rows:
            self._ties[record] += ties.commented(self._catalog, posixpath.basename(record))
        for number in {number_of(row.path) for row in self._rows.values()} - {None}:
            for symbol_id in ties.commented(self._catalog, str(number)):
                for record in self._numbered(number or 0, file_of(symbol_id)):
                    self._ties[record].append(symbol_id)

    def _described(self, cited: Sequence[Cited]) -> dict[str, Decision]:
        alive = self._catalog.numbers({i for tied in self._ties.values() for i in tied})
        later: dict[str, list[DecisionRow]] = {record: [] for record in self._rows}
        for row in self._rows.values():
            for earlier in filter(later.__contains__, row.supersedes):
                later[earlier].append(row)
        unbound = dict.fromkeys(self._rows, 0)
        for each in cited:
            if self._memo.get(each.key) not in alive:
                unbound[each.record] += 1
        described = {}
        for record, row in sorted(self._rows.items()):
            is_replaced = any(each.status in ("accepted", "superseded") for each in later[record])
            described[record] = Decision(
                record,
                row.path,
                row.title,
                "superseded" if is_replaced else row.status,
                row.supersedes,
                tuple(sorted(each.id for each in later[record])),
                tuple(sorted({i for i in self._ties[record] if i in alive})),
                unbound[record],
                not row.local,
                row.text,
            )
        return described


def _linked(page: Page) -> dict[str, list[str]]:
    linked: dict[str, list[str]] = {}
    for row in records.sigils(page.db):
        if row.title.startswith(SIGIL_TITLE):
            members = sigils.described(page, row).members
            linked.setdefault(row.title.removeprefix(SIGIL_TITLE), []).extend(members)
    return linked
