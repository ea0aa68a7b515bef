"""What runes and sigils share: the store and one generation, open together and in step."""

import getpass
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import replace

from synapse.facts.file import Definition
from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory import bindings, schema, seen, steps
from synapse.memory.bindings import B
from synapse.memory.rows import Binding
from synapse.memory.store import Memory, Store
from synapse.model.errors import InvalidInputError, SynapseError
from synapse.model.ids import file_of
from synapse.model.notes import RuneStatus
from synapse.notes.rekey.follow import follow
from synapse.notes.rekey.graph import LiveGraph
from synapse.queries import lookup
from synapse.store.snapshot import Snapshot, SupersededError

T = TypeVar("T")


class Standing(NamedTuple):
    """The status of a rune or a member, and its symbol unless that is gone."""

    status: RuneStatus
    definition: Definition | None


class Page(NamedTuple):
    """The store, rekeyed to the `live` graph but for the `held` files, which have new errors."""

    memory: Memory
    live: LiveGraph
    held: frozenset[str]

    @property
    def db(self) -> sqlite3.Connection:
        """The connection to the store."""
        return self.memory.db

    def find(self, spelling: str) -> str:
        """The id of the live symbol that a spelling names."""
        successor = partial(steps.successor, self.db)
        return lookup.find(self.live.snapshot, str(spelling), successor).symbol.id

    def bind(self, row: B, symbol_id: str) -> B:
        """The row anchored on a live symbol, whose file is watched from now on."""
        path, row = file_of(symbol_id), bindings.anchored(row, self.live.anchor(symbol_id))
        if path in self.held:  # the id means nothing in the version of the file that was last seen
            return replace(row, settled=False)
        if not seen.is_kept(self.db, path):
            seen.keep(self.db, path, self.live.outline(path), self.live.catalog.source(path))
        return row

    def standing(self, binding: Binding) -> Standing:
        """How a row stands in the live graph."""
        lost = binding.is_orphaned or binding.id_scheme != ID_SCHEME
        if lost or not (definition := self.live.definition(binding.symbol)):
            return Standing("orphaned", None)
        path = file_of(binding.symbol)
        if path in self.held and (anchor := bindings.confirmed(binding)):
            there = self.live.profiles(path)[binding.symbol].fingerprint
            return Standing(bindings.status(anchor.fingerprint, there), definition)
        return Standing(binding.status, definition)


class Notebook(NamedTuple):
    """Opens pages. `on_newest` runs a function on the newest generation."""

    store: Store
    on_newest: Callable[[Callable[[Snapshot], Any]], Any]

    def read(self, query: Callable[[Page], T]) -> T:
        """Run `query` on the newest generation."""

        def run(snapshot: Snapshot) -> T:
            with self.reading(snapshot) as page:
                return query(page)

        return cast(T, self.on_newest(run))

    def write(self, change: Callable[[Page], T]) -> T:
        """Run `change` in one transaction, during which no other process can rekey."""

        def run(snapshot: Snapshot) -> T:
            with self.store.writing() as memory, memory.transaction():
                if snapshot.is_superseded():
                    raise SupersededError
                return change(_page(memory, snapshot))

        return cast(T, self.on_newest(run))

    @contextmanager
    def reading(self, snapshot: Snapshot) -> Iterator[Page]:
        """The page of one generation."""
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
        """The name that was given, or else the user's."""
        return _user(self.store.root) if given is None else lookup.storable(given)


def required(text: str, what: str) -> str:
    """`text` fit to store. `what` names it in the error if it is empty."""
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
