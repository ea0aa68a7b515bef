"""What runes and sigils share: the store and one generation, open together and in step."""

import getpass
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from synapse.facts.file import Definition
from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory import bindings, schema, seen, steps
from synapse.memory.bindings import Binding
from synapse.memory.store import Memory, Store
from synapse.memory.tables import Row
from synapse.model.errors import InvalidInputError, SynapseError
from synapse.model.ids import file_of
from synapse.model.notes import RuneStatus
from synapse.notes.rekey.follow import follow
from synapse.notes.rekey.graph import LiveGraph
from synapse.queries import lookup
from synapse.store.snapshot import Snapshot, SupersededError

T = TypeVar("T")


class Page(NamedTuple):
    """`held` are the files with new syntax errors, which the rekey has left for later."""

    memory: Memory
    live: LiveGraph
    held: frozenset[str]

    @property
    def db(self) -> sqlite3.Connection:
        return self.memory.db

    def find(self, spelling: str) -> str:
        """The id of the live symbol that a spelling names."""
        successor = partial(steps.successor, self.db)
        return lookup.find(self.live.snapshot, str(spelling), successor).symbol.id

    def bind(self, symbol_id: str) -> Row:
        """The columns that anchor a row on a live symbol, whose file is watched from now on."""
        path, columns = file_of(symbol_id), bindings.anchored(self.live.anchor(symbol_id))
        if path in self.held:  # the id means nothing in the version of the file that was last seen
            return columns | {"settled": 0}
        if not seen.is_kept(self.db, path):
            seen.keep(self.db, path, self.live.outline(path), self.live.catalog.source(path))
        return columns

    def standing(self, binding: Binding) -> tuple[RuneStatus, Definition | None]:
        """The status of a row, and its symbol unless that is gone."""
        lost = binding.is_orphaned or binding.row["id_scheme"] != ID_SCHEME
        if lost or not (definition := self.live.definition(binding.symbol)):
            return "orphaned", None
        if (path := file_of(binding.symbol)) in self.held and (anchor := binding.anchor()):
            there = self.live.profiles(path)[binding.symbol].fingerprint
            return bindings.status(anchor.fingerprint, there), definition
        return binding.row["status"], definition


class Notebook(NamedTuple):
    store: Store
    on_newest: Callable[[Callable[[Snapshot], Any]], Any]

    def read(self, query: Callable[[Page], T]) -> T:
        def run(snapshot: Snapshot) -> T:
            with self.reading(snapshot) as page:
                return query(page)

        return cast(T, self.on_newest(run))

    def write(self, change: Callable[[Page], T]) -> T:
        """One transaction, in which no other process can rekey."""

        def run(snapshot: Snapshot) -> T:
            with self.store.writing() as memory, memory.transaction():
                if snapshot.is_superseded():
                    raise SupersededError
                return change(_page(memory, snapshot))

        return cast(T, self.on_newest(run))

    @contextmanager
    def reading(self, snapshot: Snapshot) -> Iterator[Page]:
        with self.store.reading() as memory:
            if not self.store.exists():
                yield Page(memory, LiveGraph(snapshot), frozenset())
                return
            try:
                page = _page(memory, snapshot)
            except sqlite3.OperationalError as error:
                if schema.is_damage(error):
                    raise
                memory.detach()  # the disk is full, say, and the answer is still owed
                page = _page(memory, snapshot)
            yield page

    def author(self, given: str | None) -> str:
        return _user(self.store.root) if given is None else lookup.storable(given)


def required(text: str, what: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InvalidInputError(f"{what} must be text, and cannot be empty")
    return lookup.storable(text)


def _page(memory: Memory, snapshot: Snapshot) -> Page:
    return Page(memory, LiveGraph(snapshot), frozenset(follow(memory, snapshot).held))


@lru_cache(maxsize=16)
def _user(root: str) -> str:
    """The name that git would put on a commit, or else the login name."""
    from synapse.system.git.command import git

    with suppress(SynapseError):
        if name := git(root, "config", "user.name").decode("utf-8", "replace").strip():
            return name
    with suppress(KeyError, OSError):
        return lookup.storable(getpass.getuser())
    return ""
