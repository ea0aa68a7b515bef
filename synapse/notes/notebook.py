"""What runes and sigils share: the store and one generation, open together and in step."""

import getpass
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import replace

from synapse.facts.file import Definition
from synapse.lineage.fingerprint import ID_SCHEME, Fingerprint
from synapse.memory import bindings, places, schema, seen, steps
from synapse.memory.bindings import B
from synapse.memory.rows import Binding, RuneRow, SigilRow, now
from synapse.memory.shared import folder
from synapse.memory.store import Memory, Store
from synapse.model.errors import InvalidInputError, SynapseError
from synapse.model.ids import SymbolId, file_of
from synapse.model.notes import RuneStatus
from synapse.notes import sharing
from synapse.notes.rekey.follow import follow
from synapse.notes.rekey.graph import LiveGraph
from synapse.queries import lookup
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot, SupersededError
from synapse.system.git.layout import checked_out

T = TypeVar("T")


class Standing(NamedTuple):
    """The status of a rune or a member, and its symbol unless that is gone."""

    status: RuneStatus
    definition: Definition | None


class Page(NamedTuple):
    """The store, rekeyed to the `live` graph but for the `held` files, which have new errors.

    `unpublished` has the shared runes and sigils whose files have yet to be told of a change.
    """

    memory: Memory
    live: LiveGraph
    held: frozenset[str]
    unpublished: dict[str, sharing.Change]

    @property
    def db(self) -> sqlite3.Connection:
        """The connection to the store."""
        return self.memory.db

    @property
    def is_shared(self) -> bool:
        """Whether the project has `.runes/`, where what is new then goes."""
        return folder.exists(self.live.snapshot.root)

    def find(self, spelling: str) -> str:
        """The id of the live symbol that a spelling names."""
        successor = partial(steps.successor, self.db)
        return lookup.find(self.live.snapshot, str(spelling), successor).symbol.id

    def place(self, row: B, symbol_id: str) -> B:
        """`bind`, to a symbol that the user has chosen for it."""
        places.forget(self.db, row.id)
        return replace(self.bind(row, symbol_id), placed=now())

    def bind(self, row: B, symbol_id: str) -> B:
        """The row anchored on a live symbol, whose file is watched from now on."""
        path, row = file_of(symbol_id), bindings.anchored(row, self.live.anchor(symbol_id))
        row = replace(row, seen_at=str(checked_out(self.live.snapshot.root)))
        if path in self.held:  # the id means nothing in the version of the file that was last seen
            return replace(row, settled=False)
        if not seen.is_kept(self.db, path):
            seen.keep(self.db, path, self.live.outline(path), self.live.catalog.source(path))
        return row

    def changed(self, row: RuneRow | SigilRow, how: sharing.Change = sharing.Change.WHOLE) -> None:
        """Note that the user has changed or deleted a rune or a sigil, which may have a file."""
        if row.shared:
            self.unpublished[row.id] = how

    def standing(self, binding: Binding) -> Standing:
        """How a row stands in the live graph."""
        if binding.is_orphaned or binding.id_scheme != ID_SCHEME:
            return Standing("orphaned", None)
        is_rekeyed = binding.settled and file_of(binding.symbol) not in self.held
        if not is_rekeyed and (last := bindings.last_seen(binding)):
            return self._meanwhile(binding, last.fingerprint)
        definition = self.live.definition(binding.symbol)
        status = "stale" if binding.doubted else binding.status
        return Standing(status if definition else "orphaned", definition)

    def _meanwhile(self, binding: Binding, last: Fingerprint) -> Standing:
        """Until a row is rekeyed, its id tells only its name: an overload may have taken it."""
        from synapse.notes.rekey.sameness import likeliest

        path, name = file_of(binding.symbol), SymbolId.parse(binding.symbol).qualified_name
        ids = [d.id for d in self.live.outline(path) if d.qualified_name == name]
        earlier = [d.id for d in seen.outline(self.db, path) or () if d.qualified_name == name]
        profiles = self.live.profiles(path)
        if {*ids, *earlier} == {binding.symbol}:
            there = profiles.get(binding.symbol)
        else:
            there = likeliest(last, [profiles[symbol_id] for symbol_id in ids])
        if there is None:
            return Standing("orphaned", None)
        anchor = bindings.confirmed(binding)
        status = bindings.status(anchor.fingerprint, there.fingerprint) if anchor else "stale"
        return Standing("stale" if binding.doubted else status, self.live.definition(there.id))


class Notebook(NamedTuple):
    """Opens pages. `on_newest` runs a function on the newest generation."""

    store: Store
    workers: Workers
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
            with self.store.editing() as memory, memory.transaction():
                if snapshot.is_superseded():
                    raise SupersededError
                done = change(page := self._page(memory, snapshot))
                sharing.publish(self.store.root, page.db, page.unpublished)
                return done

        return cast(T, self.on_newest(run))

    @contextmanager
    def recording(self, snapshot: Snapshot) -> Iterator[Page]:
        """One transaction on the newest generation's page, for rows that stay in this store."""
        with self.store.writing() as memory, memory.transaction():
            if snapshot.is_superseded():
                raise SupersededError
            yield self._page(memory, snapshot)

    @contextmanager
    def reading(self, snapshot: Snapshot) -> Iterator[Page]:
        """The page of one generation."""
        with self.store.reading() as memory:
            if not self.store.exists():
                yield Page(memory, LiveGraph(snapshot), frozenset(), {})
                return
            try:
                page = self._page(memory, snapshot)
            except sqlite3.OperationalError as error:
                if schema.is_damage(error):
                    raise
                memory.detach()  # the disk is full, say, and the answer is still owed
                page = self._page(memory, snapshot)
            yield page

    def author(self, given: str | None) -> str:
        """The name that was given, or else the user's."""
        return _user(self.store.root) if given is None else lookup.storable(given)

    def _page(self, memory: Memory, snapshot: Snapshot) -> Page:
        held = follow(self.store, memory, self.workers, snapshot).held
        return Page(memory, LiveGraph(snapshot), frozenset(held), {})


def required(text: str, what: str) -> str:
    """`text` fit to store. `what` names it in the error if it is empty."""
    if not isinstance(text, str) or not text.strip():
        raise InvalidInputError(f"{what} must be text, and cannot be empty")
    return lookup.storable(text)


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
