"""Finding the symbol of a row that no single step of editing accounts for.

Such a row came from another store or from `.runes/`, or a checkout took its symbol away. It goes to
the first of these that is sure: a place where it has been, the end of its trail through history,
and a symbol that its fingerprint alone points to. Any live symbol may have been there all along,
so the last rule is stricter than those of a step.
"""

import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from synapse.lineage.fingerprint import Anchor, Fingerprint, same_code, signature_hash
from synapse.lineage.likeness import Profile
from synapse.lineage.matching import Successor, trace_each
from synapse.memory import bindings, places
from synapse.memory.rows import Binding
from synapse.model.ids import file_of
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.rekey.sameness import is_still_there, is_unchanged
from synapse.notes.rekey.trail import Fate, Outcome
from synapse.notes.rekey.witness import Witness
from synapse.system.git.layout import Checkout


class _Lost(NamedTuple):
    """A row whose trail does not lead to a live symbol."""

    binding: Binding
    last: Anchor
    fate: Fate


class Search:
    """`proposals` has, for rows that a checkout displaced, what its differences alone suggest."""

    def __init__(
        self,
        db: sqlite3.Connection,
        live: LiveGraph,
        checkout: Checkout,
        proposals: Mapping[str, Successor | None],
    ) -> None:
        self._db, self._live, self._checkout, self._proposals = db, live, checkout, proposals

    def in_place(self, unsettled: list[Binding]) -> list[Binding]:
        """Settle the rows whose symbols are where they were. Gives the others."""
        ordered = sorted(unsettled, key=lambda binding: binding.symbol)
        return [binding for binding in ordered if not self._settle_in_place(binding)]

    def far_and_wide(self, sought: list[Binding], witness: Witness) -> int:
        """Put each row on its symbol, or orphan it. Gives how many history did not lead to one."""
        lost = []
        # If history runs out, it is better spent on those that might go to a wrong symbol.
        for binding in sorted(sought, key=lambda row: not self._proposals.get(row.id)):
            if not (last := bindings.last_seen(binding)):
                continue
            # At an old commit, a symbol that nothing resembles has most likely not been written.
            far_back = binding.id not in self._proposals or bool(self._proposals[binding.id])
            fate = witness.fate(binding, replace(last.fingerprint, id=binding.symbol), far_back)
            if fate.outcome is Outcome.FOUND and self._live.definition(fate.last.id):
                self._attach(binding, Successor(fate.last.id, fate.thin))
            else:
                lost.append(_Lost(binding, replace(last, fingerprint=fate.last), fate))
        for row in lost:
            if row.binding.id in self._proposals:
                self._settle_displaced(row, self._proposals[row.binding.id])
        self._settle_by_fingerprint([row for row in lost if not row.binding.settled])
        return len(lost)

    def _settle_in_place(self, binding: Binding) -> bool:
        live, last = self._live, bindings.last_seen(binding)
        if last is None:
            if live.definition(binding.symbol):
                self._attach(binding, Successor(binding.symbol, thin=False))
            else:
                bindings.orphan(self._db, binding)
            return True
        was = last.fingerprint
        if was.id != binding.symbol and binding.symbol != binding.anchor_id:
            # The migrator, or someone who edited the file, has named its symbol.
            if binding.shared and live.definition(binding.symbol):
                self._attach(binding, Successor(binding.symbol, thin=False))
                return True
        elif go_back(self._db, binding, live, self._checkout):
            return True
        was = replace(was, id=binding.symbol)
        file = live.profiles(file_of(was.id))
        is_there = is_unchanged if binding.is_orphaned else is_still_there
        if binding.id in self._proposals or not is_there(was, file):
            return False
        there = Anchor(file[was.id].fingerprint, last.lookalikes)
        bindings.attach(self._db, binding, there, self._checkout, binding.doubted)
        return True

    def _settle_displaced(self, row: _Lost, proposal: Successor | None) -> None:
        """History has no sequel for it. What the two checkouts suggest may count all the same."""
        binding, outcome = row.binding, row.fate.outcome
        if proposal is None:
            bindings.orphan(self._db, binding, binding.hints)
            return
        new = self._live.profiles(file_of(proposal.id))[proposal.id].fingerprint
        branch = self._checkout.branch
        # An amended or rebased branch is still the user's own work.
        is_same_branch = bool(branch) and Checkout.parse(binding.seen_at).branch == branch
        if outcome is Outcome.DELETED:
            follows = not proposal.thin and not row.fate.stood_beside(new)
        else:
            follows = is_same_branch or outcome is not Outcome.ELSEWHERE
        if not follows:
            bindings.orphan(self._db, binding, [proposal.id])
            return
        left_its_file = file_of(proposal.id) != file_of(binding.symbol)
        is_guess = outcome is Outcome.UNKNOWN or (outcome is Outcome.UNCOMMITTED and left_its_file)
        thin = proposal.thin or row.fate.thin or (is_guess and not is_same_branch)
        self._attach(binding, Successor(proposal.id, thin))

    def _settle_by_fingerprint(self, lost: list[_Lost]) -> None:
        pool = self._pool([row.last.fingerprint for row in lost])
        for cautious in False, True:
            group = [row for row in lost if _is_known_gone(row) == cautious]
            olds = [row.last.fingerprint for row in group]
            found = trace_each(olds, list(pool.values()), cautious=cautious)
            for row, successor in zip(group, found, strict=True):
                binding = row.binding
                if successor and self._is_credible(row, successor, pool[successor.id]):
                    thin = successor.thin or row.fate.thin or _is_far(row, pool[successor.id])
                    self._attach(binding, Successor(successor.id, thin))
                elif successor and not cautious and self._is_plain(binding.symbol):
                    self._attach(binding, Successor(binding.symbol, thin=False))
                else:
                    bindings.orphan(self._db, binding, [successor.id] if successor else [])

    def _attach(self, binding: Binding, successor: Successor) -> None:
        doubted = binding.doubted or successor.thin
        bindings.attach(self._db, binding, self._live.anchor(successor.id), self._checkout, doubted)

    def _pool(self, lost: list[Fingerprint]) -> dict[str, Fingerprint]:
        """Their own files; and for those whose id is gone, all that has their name or signature."""
        live = self._live
        ids = {i for path in {file_of(f.id) for f in lost} for i in live.definitions(path)}
        if homeless := [f for f in lost if not live.definition(f.id)]:
            names, signatures = {f.name for f in homeless}, {f.signature for f in homeless}
            ids.update(
                symbol.id
                for _, symbol in live.catalog.symbols()
                if symbol.name in names
                or signature_hash(symbol.signature, symbol.name) in signatures
            )
        return live.fingerprints(ids)

    def _is_credible(self, row: _Lost, successor: Successor, found: Fingerprint) -> bool:
        live, was = self._live, row.last.fingerprint
        old, new = Profile(was), Profile(found)
        if old.id == new.id:
            return True
        if row.fate.outcome is Outcome.ELSEWHERE or (successor.thin and _is_known_gone(row)):
            return False
        same = same_code(was, found) and old.members == new.members
        if new.id in row.last.lookalikes or row.fate.stood_beside(found):
            return same and live.definition(old.id) is not None  # only a swap explains that
        if old.file != new.file:
            is_moved = old.file not in live.digests() and _name(old.id) == _name(new.id)
            return same or is_moved
        neighbours = (other for other in row.last.lookalikes if file_of(other) == old.file)
        return same or all(map(live.definition, neighbours))

    def _is_plain(self, symbol_id: str) -> bool:
        """Whether an id is live, and no namesake could have taken it over by its ordinal."""
        own = self._live.definition(symbol_id)
        outline = self._live.outline(file_of(symbol_id))
        return own is not None and sum(d.qualified_name == own.qualified_name for d in outline) == 1


def go_back(db: sqlite3.Connection, binding: Binding, live: LiveGraph, checkout: Checkout) -> bool:
    """Put a row on its anchor, or else where it once stood, if that is there unchanged."""
    anchor = bindings.confirmed(binding)
    is_at_anchor = binding.seen is None  # then any doubt is about the anchor itself
    home = [places.Place(anchor, binding.doubted and is_at_anchor)] if anchor else []
    for seen, doubted in *home, *places.of(db, binding):
        file = live.profiles(file_of(seen.fingerprint.id))
        if is_unchanged(seen.fingerprint, file):
            there = Anchor(file[seen.fingerprint.id].fingerprint, seen.lookalikes)
            bindings.attach(db, binding, there, checkout, doubted)
            return True
    return False


def _is_known_gone(row: _Lost) -> bool:
    """Then whatever has its id or its place is a newcomer."""
    return row.binding.is_orphaned or row.fate.outcome in (Outcome.DELETED, Outcome.ELSEWHERE)


def _is_far(row: _Lost, found: Fingerprint) -> bool:
    """Whether it went to another file on no more than its code, which a twin would have too."""
    was = row.last.fingerprint
    if file_of(was.id) == file_of(found.id):
        return False
    if row.fate.outcome is Outcome.UNCOMMITTED and not row.binding.shared:
        return True  # it is in another work tree, whose twins we never saw
    sides = (was.before, found.before), (was.after, found.after)
    has_neighbour = any(old and _name(old) == _name(new) for old, new in sides)
    knew_its_twins = bool(was.language)  # the first release stored neither
    return _name(was.id) != _name(found.id) and not (has_neighbour or knew_its_twins)


def _name(symbol_id: str) -> str:
    """The qualified name in an id. That of a stored neighbour may be empty, or anything."""
    return symbol_id.partition(":")[2].partition(":")[0]
