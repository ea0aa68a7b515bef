"""Reading commits into changes of symbols."""

from collections.abc import Container, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from synapse.history.budget import Budget
from synapse.history.changes import Sides, Version, changes_of
from synapse.history.versions import Blob, Versions
from synapse.model.history import Reading, reading_id
from synapse.scan.run import Run
from synapse.system.git.files import Difference
from synapse.system.git.log import Commit

if TYPE_CHECKING:
    from concurrent.futures import Future

_PHASE = "reading history"
_MOST_VERSIONS = 1500  # kept parsed for later commits


class _Batch(NamedTuple):
    """Commits with their differences from each parent, and the blobs to parse for them."""

    sides: dict[Commit, list[list[Difference]]]
    unparsed: set[Blob]
    sizes: dict[str, int]


def blank_reading(place: str, commit: Commit) -> Reading:
    """A commit of the repository at `place`, before any of its files are read."""
    parents = tuple(reading_id(parent, place) for parent in commit.parents)
    name = reading_id(commit.id, place)
    return Reading(name, parents, commit.time, commit.author, commit.subject, "")


class Reader:
    """Reads commits for one catch-up."""

    def __init__(self, versions: Versions, run: Run, budget: Budget) -> None:
        self.repositories = versions.repositories
        self.lacking = self._done = self._total = 0
        self._versions, self._run, self._budget = versions, run, budget

    def is_current(self, reading: Reading, place: str, commit: Commit) -> bool:
        """Whether reading `commit` again would give the same changes."""
        parents = blank_reading(place, commit).parents
        return reading.reader == self._versions.stamp and reading.parents == parents

    def commits(self, place: str, commits: Sequence[Commit]) -> Iterator[list[Reading]]:
        """Read a batch at a time, in the order given, for as long as the budget lasts.

        Commits whose files a partial clone lacks are left out, and counted in `lacking`.
        """
        self._done, self._total = 0, len(commits)
        if not commits:
            return
        from concurrent.futures import ThreadPoolExecutor

        # One batch is compared here while the workers parse the next.
        comparer = ThreadPoolExecutor(1, "synapse-history")
        parsed: dict[Blob, Version] = {}
        behind: list[Future[Reading]] = []
        try:
            for batch in self._batches(place, commits, parsed):
                self._parse(batch, parsed)
                latest = [
                    comparer.submit(self._reading, place, commit, _versions_of(sides, parsed))
                    for commit, sides in batch.sides.items()
                ]
                yield from self._finished(behind)
                behind = latest
                if self._budget.brief:  # it must know how long a whole batch takes
                    yield from self._finished(behind)
                    behind = []
                for blob in list(islice(parsed, max(len(parsed) - _MOST_VERSIONS, 0))):
                    del parsed[blob]
                if not self._budget.allows_another_batch():
                    break
            yield from self._finished(behind)
        finally:
            comparer.shutdown(cancel_futures=True)

    def _parse(self, batch: _Batch, parsed: dict[Blob, Version]) -> None:
        with closing(self._versions.of_blobs(batch.unparsed, batch.sizes)) as arriving:
            for blob, version in arriving:
                parsed[blob] = version
                self._run.step(_PHASE, self._done, self._total)

    def _finished(self, comparisons: "list[Future[Reading]]") -> Iterator[list[Reading]]:
        """The readings of a batch, if there is one, once they are all made."""
        readings = []
        for comparison in comparisons:
            self._run.step(_PHASE, self._done, self._total)
            readings.append(comparison.result())
        if readings:
            yield readings
            self._done += len(readings)

    def _batches(
        self, place: str, commits: Sequence[Commit], parsed: Container[Blob]
    ) -> Iterator[_Batch]:
        """Each is put together only once the one before it is `parsed`."""
        budget = self._budget
        for start in range(0, len(commits), budget.batch_commits):
            if budget.is_spent():
                return
            sides = self._differences(place, commits[start : start + budget.batch_commits])
            blobs = {commit: _blobs(own) for commit, own in sides.items()}
            sizes = self.repositories.blob_sizes(b for used in blobs.values() for _, b in used)
            batch, size = _Batch({}, set(), sizes), 0
            for commit, used in blobs.items():
                if not all(blob in sizes for _, blob in used):
                    self.lacking += 1
                    continue
                new = {blob for blob in used - batch.unparsed if blob not in parsed}
                if budget.is_too_much(self._versions.cost(new, sizes)):
                    continue
                batch.sides[commit] = sides[commit]
                batch.unparsed.update(new)
                size += self._versions.cost(new, sizes)
                if size >= budget.batch_bytes:
                    yield batch
                    batch, size = _Batch({}, set(), sizes), 0
            if batch.sides:
                yield batch

    def _differences(
        self, place: str, commits: Sequence[Commit]
    ) -> dict[Commit, list[list[Difference]]]:
        """For each commit, those with each of its parents."""
        pairs = [(c, p) for c in commits for p in c.parents or (None,)]
        sides: dict[Commit, list[list[Difference]]] = {commit: [] for commit in commits}
        found = self.repositories.commit_differences(place, [(c.id, p) for c, p in pairs])
        for (commit, _), differences in zip(pairs, found, strict=True):
            sides[commit].append(
                [d for d in differences if self._versions.may_have_symbols(d.path)]
            )
        return sides

    def _reading(self, place: str, commit: Commit, parents: list[dict[str, Sides]]) -> Reading:
        changes = changes_of(parents, commit.time)
        return replace(blank_reading(place, commit), reader=self._versions.stamp, changes=changes)


def _versions_of(
    sides: list[list[Difference]], parsed: dict[Blob, Version]
) -> list[dict[str, Sides]]:
    """For each parent, the files that differ from it."""

    def version(path: str, blob: str | None) -> Version | None:
        return parsed[path, blob] if blob else None

    return [{p: (version(p, old), version(p, new)) for p, old, new in side} for side in sides]


def _blobs(sides: list[list[Difference]]) -> set[Blob]:
    return {(d.path, blob) for side in sides for d in side for blob in (d.before, d.after) if blob}
