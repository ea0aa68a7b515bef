"""One step from the files as they were seen to the files as they are."""

import sqlite3
from collections.abc import Iterable
from functools import cached_property

from synapse.lineage.fingerprint import Anchor, Fingerprint, fingerprints
from synapse.lineage.likeness import Profile, rank
from synapse.lineage.matching import Successor, trace, trace_each
from synapse.lineage.rereading import same_places
from synapse.memory import bindings, places, seen, steps
from synapse.memory.rows import Binding
from synapse.model.ids import file_of
from synapse.notes.rekey.candidates import Pool
from synapse.notes.rekey.files import Change, Differences, edited
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.rekey.sameness import is_unchanged
from synapse.notes.rekey.situation import Situation

_MOST_HINTS = 10
_MOST_GLANCED = 5


def carry(
    db: sqlite3.Connection, found: Differences, live: LiveGraph, situation: Situation
) -> dict[str, Successor | None]:
    """Move all that is attached to the symbols of the changed files.

    Where another commit was checked out, a row that would lose its id is unsettled instead, for
    git to be asked. Gives what the step suggests for each of those.
    """
    waiting = steps.arrivals(db)
    released = any(change.was.held_since for change in found.changed.values())
    step = _Step(db, found.changed, live, situation, waiting if released else set())
    step.carry_bindings()
    step.bring_home()
    step.welcome_back()
    step.record()
    if found.held or waiting:
        waiting = (waiting - step.new.keys()) | step.arrived.keys()
        steps.set_arrivals(db, waiting if found.held else ())
    return step.proposals


class _Step:
    def __init__(
        self,
        db: sqlite3.Connection,
        changes: dict[str, Change],
        live: LiveGraph,
        situation: Situation,
        waiting: set[str],
    ) -> None:
        self.db, self.changes, self.live, self.waiting = db, changes, live, waiting
        self.situation = situation
        self.touched = waiting.union(*map(_touched, changes.values()))
        # Most saves move nothing, which the touched symbols alone are enough to show.
        whole = {path for path, change in changes.items() if _lost_ids(change)}
        if len(whole) > _MOST_GLANCED:  # then much has moved, and would be compared twice
            whole = set(changes)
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
        self.proposals: dict[str, Successor | None] = {}

    def compare(self, whole: set[str]) -> None:
        self.old: dict[str, Fingerprint] = {}
        self.new = self.live.fingerprints(i for i in self.waiting if file_of(i) not in self.changes)
        self.reread: dict[str, str] = {}
        for path, change in self.changes.items():
            old, new, language = change.old, change.new, self.live.language(path)
            only = None if old and path in whole else self.touched
            self.new |= {f.id: f for f in fingerprints(new.outline, new.source(), only, language)}
            if old:
                only = None if path in whole else self.touched
                taken = fingerprints(old.outline, old.source(), only, language)
                self.old |= {f.id: f for f in taken if f.id not in self.waiting}
            if old and change.is_rereading:
                self.reread |= same_places(old.outline, old.source(), new.outline, new.source())
        self.reread = {a: b for a, b in self.reread.items() if a in self.old and b in self.new}
        taken_ids = set(self.reread.values())
        olds = [old for i, old in self.old.items() if i not in self.reread]
        news = [new for i, new in self.new.items() if i not in taken_ids]
        became, self.thin = trace(olds, news, is_copy=self.is_copy)
        self.successors = became | self.reread

    def is_copy(self, symbol_id: str) -> bool:
        return self.live.is_copy(symbol_id, self.touched)

    @cached_property
    def newcomers(self) -> Pool:
        return Pool([Profile(new) for new in self.arrived.values()])

    def carry_bindings(self) -> None:
        for binding in bindings.attached_to(self.db, self.old):
            old = self.old[binding.symbol]
            successor = self.successors.get(old.id)
            if successor == old.id and old.id not in self.touched:
                continue
            bindings.renew(self.db, binding, old)
            if successor and old.id in self.reread:
                bindings.reread(self.db, binding, self.anchor(binding, successor))
                continue
            if self.situation.is_checkout:
                places.remember(self.db, binding)
            if successor is None:
                self.lose(binding, old)
            else:
                self.follow(binding, Successor(successor, old.id in self.thin))
        # A waiting symbol counts as new, so the step says nothing of what it carries already.
        for binding in bindings.attached_to(self.db, self.waiting):
            bindings.unsettle(self.db, binding)

    def lose(self, binding: Binding, old: Fingerprint) -> None:
        lost = Profile(old)
        hints = rank(lost, self.newcomers.near(lost))
        bindings.orphan(self.db, binding, hints, self.situation.before)
        if self.situation.is_checkout:
            self.proposals[binding.id] = None
            bindings.unsettle(self.db, binding)

    def follow(self, binding: Binding, successor: Successor) -> None:
        if self.situation.is_checkout and successor.id != binding.symbol:
            self.proposals[binding.id] = successor
            bindings.unsettle(
                self.db, binding, None if binding.is_orphaned else self.situation.before
            )
        else:
            there, doubted = self.anchor(binding, successor.id), binding.doubted or successor.thin
            bindings.attach(self.db, binding, there, self.situation.now, doubted)

    def bring_home(self) -> None:
        """Put rows back on their anchors; after a checkout, also where the last one left them."""
        fresh = self.touched & self.new.keys()
        if self.situation.is_checkout:
            fresh = {d.id for change in self.changes.values() for d in change.new.outline}
            for binding in places.rows_once_on(self.db, fresh):
                if binding.settled and _is_away(binding):
                    self.go_to_first(binding, places.of(self.db, binding), fresh)
        away = [row for row in bindings.anchored_on(self.db, fresh) if _is_away(row)]
        for binding in sorted(away, key=lambda row: row.anchor_id):
            if binding.settled and (anchor := bindings.confirmed(binding)):
                doubted = binding.doubted and binding.seen is None
                self.go_to_first(binding, [places.Place(anchor, doubted)], fresh)

    def go_to_first(self, binding: Binding, known: list[places.Place], fresh: set[str]) -> None:
        for was, doubted in known:
            if (symbol_id := was.fingerprint.id) not in fresh:
                continue
            file = self.live.profiles(file_of(symbol_id))
            if is_unchanged(was.fingerprint, file):
                there = Anchor(file[symbol_id].fingerprint, was.lookalikes)
                bindings.attach(self.db, binding, there, self.situation.now, doubted)
                return

    def welcome_back(self) -> None:
        """Find earlier losses among the newcomers, such as a paste after a cut."""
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
        found = trace_each(lost, [*self.arrived.values()], is_copy=self.is_copy, cautious=True)
        # What is written later does not inherit by being as empty.
        sure = [successor if successor and not successor.thin else None for successor in found]
        for (binding, last), successor in zip(orphans, sure[len(departed) :], strict=True):
            if successor:
                self.follow(binding, successor)
            elif hints := rank(profile := Profile(last), self.newcomers.near(profile), 2):
                kept = list(dict.fromkeys([*hints, *binding.hints]))[:_MOST_HINTS]
                bindings.orphan(self.db, binding, kept)
        self.returned = {old.id: new.id for old, new in zip(lost, sure, strict=True) if new}
        for successor_id in self.returned.values():
            self.arrived.pop(successor_id, None)

    def anchor(self, binding: Binding, symbol_id: str) -> Anchor:
        """A symbol of this step, with the row's lookalikes under their new ids."""
        last = bindings.last_seen(binding)
        alike: Iterable[str] = last.lookalikes if last else ()
        return Anchor(self.new[symbol_id], tuple(self.successors.get(i, i) for i in alike))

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


def _is_away(binding: Binding) -> bool:
    return binding.is_orphaned or binding.seen is not None


def _touched(change: Change) -> set[str]:
    if change.old:
        return edited(change.old.outline, change.new.outline)
    known = seen.unpack_ids(change.was.ids)
    return {d.id for d in change.new.outline if seen.id_hash(d.id) not in known}


def _lost_ids(change: Change) -> bool:
    ids = {definition.id for definition in change.new.outline}
    return change.old is not None and any(d.id not in ids for d in change.old.outline)
