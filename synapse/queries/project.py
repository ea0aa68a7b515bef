"""The index as languages may ask about it: by paths and symbols, with no numbers and no SQL."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from synapse.facts.file import EdgeKind
from synapse.model.decoding import decode
from synapse.model.records import Symbol
from synapse.queries import walk
from synapse.queries.dispatch import closure, dispatch
from synapse.store.catalog import network, selection
from synapse.store.snapshot import Snapshot


class ProjectView:
    """An `IndexedProject` for the length of one query. That protocol describes its methods."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._catalog = snapshot.catalog
        self._files: dict[str, dict[int, Symbol]] = {}
        self._numbers: dict[str, int] = {}
        self._existing: dict[str, bool] = {}

    @cached_property
    def languages(self) -> dict[str, str]:
        """The language of each indexed file."""
        return selection.languages_of(self._catalog)

    @property
    def paths(self) -> Collection[str]:
        return self.languages.keys()

    @cached_property
    def test_files(self) -> Collection[str]:
        tests = network.nodes(self._catalog, walk.tagged(self._snapshot, "test"))
        return {test.file for test in tests.values()}

    def source(self, path: str) -> str:
        return self._catalog.source(path).decode()

    def exists(self, path: str) -> bool:
        if path not in self._existing:
            self._existing[path] = os.path.isfile(os.path.join(self._snapshot.root, path))
        return self._existing[path]

    def text(self, path: str) -> str:
        if path in self.languages:
            return self.source(path)
        if self.exists(path):
            with suppress(OSError), open(os.path.join(self._snapshot.root, path), "rb") as file:
                return decode(file.read())
        return ""

    def imported_by(self, path: str) -> Collection[str]:
        edges = self._catalog.edges_of_file(path)
        modules = (edge.target for edge in edges if edge.kind == EdgeKind.IMPORTS)
        return sorted({module.file for module in network.nodes(self._catalog, modules).values()})

    def symbols_in(self, path: str) -> Collection[Symbol]:
        return self.numbered_in(path).values()

    def types_having(self, members: Sequence[Symbol]) -> Mapping[str, Sequence[Symbol]]:
        ids = dict(zip(self.numbers(members), (member.id for member in members), strict=True))
        heirs = dispatch(self._snapshot).heirs
        owners = {
            ids[edge.source]: closure([edge.target], heirs)
            for edge in self._catalog.edges_out_of(ids, [EdgeKind.MEMBER_OF])
        }
        types = self._catalog.numbered(set().union(*owners.values()))
        return {member: [types[number] for number in found] for member, found in owners.items()}

    def ancestors(self, of_type: Symbol) -> Collection[Symbol]:
        numbers = closure(self.numbers([of_type]), dispatch(self._snapshot).bases)
        return self._catalog.numbered(numbers).values()

    def owner_of(self, member: Symbol) -> Symbol | None:
        """The symbol of which one is a member."""
        edges = self._catalog.edges_out_of(self.numbers([member]), [EdgeKind.MEMBER_OF])
        return next(iter(self._catalog.numbered(edge.target for edge in edges).values()), None)

    def numbered_in(self, path: str) -> dict[int, Symbol]:
        """The symbols of a file by their numbers, read once."""
        if path not in self._files:
            self._files[path] = self._catalog.in_file(path)
            self._numbers |= {symbol.id: number for number, symbol in self._files[path].items()}
        return self._files[path]

    def numbers(self, symbols: Iterable[Symbol]) -> list[int]:
        """The numbers of symbols of this generation, in the same order."""
        ids = [symbol.id for symbol in symbols]
        if unknown := [symbol_id for symbol_id in ids if symbol_id not in self._numbers]:
            self._numbers |= self._catalog.numbers(unknown)
        return [self._numbers[symbol_id] for symbol_id in ids]
