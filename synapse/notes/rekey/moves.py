"""One step from the files as they were seen to the files as they are."""

import sqlite3
from collections.abc import Iterable

from synapse.lineage.fingerprint import Anchor, Fingerprint, fingerprints, same_code
from synapse.lineage.likeness import Profile, rank
from synapse.lineage.matching import match, match_each
from synapse.memory import bindings, seen, steps
from synapse.memory.rows import Binding
from synapse.model.ids import file_of
from synapse.notes.rekey.files import Change, Differences, edited
from synapse.notes.rekey.graph import LiveGraph

_MOST_RANKED = 2000


def carry(db: sqlite3.Connection, found: Differences, live: LiveGraph) -> None:
    """Move all that is attached to the symbols of the changed files."""
    waiting = steps.arrivals(db)
    released = any(change.was.held_since for change in found.changed.values())
    step = _Step(db, found.changed, live, waiting if released else set())
    step.carry_bindings()
    step.welcome_back()
    step.record()
    if found.held or waiting:
        waiting = (waiting - step.new.keys()) | step.arrived.keys()
        steps.set_arrivals(db, waiting if found.held else ())


class _Step:
    def __init__(
        self, db: sqlite3.Connection, changes: dict[str, Change], live: LiveGraph, waiting: set[str]
    ) -> None:
        self.db, self.changes, self.live, self.waiting = db, changes, live, waiting
        self.touched = waiting.union(*map(_touched, changes.values()))
        # Most saves move nothing, which the touched symbols alone are enough to show.
        whole = {path for path, change in changes.items() if _lost_ids(change)}
        self.compare(whole)
        moved = {
            file_of(i) for old, new in self.successors.items() if old != new for i in (old, new)
        }
        if (moved & changes.keys()) - whole:
            self.compare(whole | moved)
        taken = set(self.successors.values())
        self.arrived = {i: new for i, new in self.new.items() if i not in taken}
        self.gone = [old for i, old in self.old.items() if i not in self.successors]
        self.returned: dict[str, str] = {}

    def compare(self, whole: set[str]) -> None:
        self.old: dict[str, Fingerprint] = {}
        self.new = self.live.fingerprints(i for i in self.waiting if file_of(i) not in self.changes)
        for path, (_, old, new) in self.changes.items():
            only = None if old and path in whole else self.touched
            self.new.update({f.id: f for f in fingerprints(new.outline, new.source(), only)})
            if old:
                only = None if path in whole else self.touched
                taken = fingerprints(old.outline, old.source(), only)
                self.old.update({f.id: f for f in taken if f.id not in self.waiting})
        self.successors = match([*self.old.values()], [*self.new.values()], is_copy=self.is_copy)

    def is_copy(self, symbol_id: str) -> bool:
        return self.live.is_copy(symbol_id, self.touched)

    def carry_bindings(self) -> None:
        pool = [Profile(new) for new in self.arrived.values()][:_MOST_RANKED]
        for binding in bindings.attached_to(self.db, self.old):
            if successor := self.successors.get(binding.symbol):
                if successor != binding.symbol or successor in self.touched:
                    self.attach(binding, successor)
            else:
                bindings.orphan(self.db, binding, rank(Profile(self.old[binding.symbol]), pool))
        # A waiting symbol counts as new, so the step says nothing of what it carries already.
        for binding in bindings.attached_to(self.db, self.waiting):
            bindings.unsettle(self.db, binding)

    def welcome_back(self) -> None:
        """Find earlier losses among the newcomers: a paste after a cut, a branch switched back."""
        fresh = self.touched & self.new.keys()
        for binding in bindings.anchored_on(self.db, fresh):
            home, anchor = binding.anchor_id, bindings.confirmed(binding)
            astray = binding.is_orphaned or (binding.status == "stale" and home in self.arrived)
            if (
                binding.settled
                and astray
                and anchor
                and same_code(anchor.fingerprint, self.new[home])
            ):
                self.attach(binding, home)
        if not self.arrived:
            return
        just_gone = {old.id for old in self.gone}
        orphans = [
            (binding, stored.fingerprint)
            for binding in bindings.orphans(self.db)
            if binding.symbol not in just_gone and (stored := bindings.last_seen(binding))
        ]
        departed = steps.departed(self.db, {new.name for new in self.arrived.values()})
        lost = [*departed, *(fingerprint for _, fingerprint in orphans)]
        found = match_each(lost, [*self.arrived.values()], is_copy=self.is_copy, cautious=True)
        pool = [Profile(new) for new in self.arrived.values()][:_MOST_RANKED] if orphans else []
        for (binding, last), successor in zip(orphans, found[len(departed) :], strict=True):
            if successor:
                self.attach(binding, successor)
            elif hints := rank(Profile(last), pool, 2):
                bindings.orphan(
                    self.db, binding, list(dict.fromkeys([*hints, *binding.hints]))[:10]
                )
        self.returned = {old.id: new for old, new in zip(lost, found, strict=True) if new}
        for successor in self.returned.values():
            self.arrived.pop(successor, None)

    def attach(self, binding: Binding, symbol_id: str) -> None:
        last = bindings.last_seen(binding)
        alike: Iterable[str] = last.lookalikes if last else ()
        alike = (self.successors.get(other, other) for other in alike)
        bindings.attach(self.db, binding, Anchor(self.new[symbol_id], tuple(alike)))

    def record(self) -> None:
        # The id of one that returned may be another symbol's by now, and with it the id's heat.
        returned = {
            old: new
            for old, new in self.returned.items()
            if old != new and old not in self.old and not self.live.definition(old)
        }
        moves = {old: new for old, new in self.successors.items() if old != new} | returned
        if self.returned:
            steps.come_back(self.db, self.returned)
        if moves or self.gone:
            usurped = dict.fromkeys(old.id for old in self.gone if old.id in self.new)
            steps.rekey_followers(self.db, moves | usurped)
            steps.record(self.db, moves, [old.id for old in self.gone])
            steps.depart(self.db, self.gone)


def _touched(change: Change) -> set[str]:
    if change.old:
        return edited(change.old.outline, change.new.outline)
    known = seen.unpack_ids(change.was.ids)
    return {d.id for d in change.new.outline if seen.id_hash(d.id) not in known}


def _lost_ids(change: Change) -> bool:
    ids = {definition.id for definition in change.new.outline}
    return change.old is not None and any(d.id not in ids for d in change.old.outline)
