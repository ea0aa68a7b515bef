"""Asking git what became of the symbols of rows, each from the commits that may have had it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, partial

from synapse.lineage.fingerprint import Fingerprint
from synapse.memory.rows import Binding, MemberRow
from synapse.memory.shared import folder
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.rekey.trail import Fate, Outcome, Trails
from synapse.notes.rekey.versions import Versions
from synapse.scan.workers import Workers
from synapse.system.git import ancestry
from synapse.system.git.command import GitError
from synapse.system.git.layout import Checkout
from synapse.system.paths import SHARED

_MOST_STARTS = 8


class Witness:
    """What git knows, as far as `budget` bytes of past files show it."""

    def __init__(self, live: LiveGraph, workers: Workers, head: str, budget: int) -> None:
        self._live, self._workers, self._head, self._budget = live, workers, head, budget
        self._root = live.snapshot.root
        self._commit_named = cache(partial(ancestry.commit_named, self._root))

    def fate(self, binding: Binding, last: Fingerprint, far_back: bool) -> Fate:
        """What became of a row's symbol, which was `last` seen so."""
        if self._head and (binding.seen_at or binding.shared):
            with suppress(GitError):
                return self._trails.follow(last, self._starts(binding), far_back)
        return Fate(Outcome.UNKNOWN, last)

    @cached_property
    def _trails(self) -> Trails:
        versions = Versions(self._live, self._workers, self._head, self._budget)
        return Trails(self._root, self._head, versions)

    @cached_property
    def _writers(self) -> dict[str, list[str]]:
        return ancestry.writers(self._root, self._head, SHARED)

    def _starts(self, binding: Binding) -> Iterator[str]:
        """Where it was last seen, and that branch as it is now; or where its file was written.

        A shared file names no commit, as a squash or a rebase would take that away.
        """
        names = filter(None, Checkout.parse(binding.seen_at))
        yield from filter(None, map(self._commit_named, names))
        if binding.shared:
            record_id = binding.sigil if isinstance(binding, MemberRow) else binding.id
            commits = self._writers.get(folder.path_of(folder.name_of(record_id)), [self._head])
            half = _MOST_STARTS // 2
            yield from dict.fromkeys([*commits[:half], *commits[-half:]])
