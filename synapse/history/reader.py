"""Reading commits and the work tree into changes of symbols."""

import os
import time
from collections.abc import Container, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from msgspec import json
from msgspec.structs import replace

from synapse.facts.text import digest
from synapse.history.budget import Budget
from synapse.history.changes import Sides, Version, changes_of
from synapse.languages import Classifier, is_configuration, may_be_script
from synapse.lineage.fingerprint import ID_SCHEME
from synapse.model.history import UNCOMMITTED, Reading, reading_id
from synapse.model.ids import file_of
from synapse.model.settings import load_settings
from synapse.scan.extraction import Extract
from synapse.scan.loans import with_loans
from synapse.scan.run import Run
from synapse.scan.survey import survey
from synapse.store.snapshot import Snapshot
from synapse.system.git.files import Difference
from synapse.system.git.log import Commit
from synapse.system.git.repositories import Commits, Repositories

if TYPE_CHECKING:
    from concurrent.futures import Future

# Raise this when the same commit would be read into other changes or weights.
_RULES = 3
_PHASE = "reading history"
_MOST_VERSIONS = 1500  # kept parsed for later commits
_SKIPPED = Version((), b"", ())

_Blob = tuple[str, str]  # a path, which the ids depend on, and what git calls the content


class _Batch(NamedTuple):
    """Commits with their differences from each parent, and the blobs to parse for them."""

    sides: dict[Commit, list[list[Difference]]]
    unparsed: set[_Blob]
    sizes: dict[str, int]


def blank_reading(place: str, commit: Commit) -> Reading:
    """A commit of the repository at `place`, before any of its files are read."""
    parents = tuple(reading_id(parent, place) for parent in commit.parents)
    name = reading_id(commit.id, place)
    return Reading(name, parents, commit.time, commit.author, commit.subject, "")


class Reader:
    """For one catch-up. Readings that were made under another `stamp` are out of date."""

    def __init__(
        self, snapshot: Snapshot, repositories: Repositories, run: Run, budget: Budget
    ) -> None:
        self.repositories, self._budget = repositories, budget
        self.lacking = self._done = self._total = 0
        self._root, self._catalog, self._run = snapshot.root, snapshot.catalog, run
        self._settings = settings = load_settings(snapshot.root)
        self._classify = Classifier(settings.extensions)
        self._indexed = self._catalog.files()
        state = snapshot.state
        parsers = {name: v for name, v in state.versions.items() if name != state.engine}
        rules = _RULES, ID_SCHEME, state.index_feature_version
        self.stamp = _digest(rules, parsers, settings.extensions, settings.limits)

    def is_current(self, reading: Reading, place: str, commit: Commit) -> bool:
        """Whether reading `commit` again would give the same changes."""
        parents = blank_reading(place, commit).parents
        return reading.reader == self.stamp and reading.parents == parents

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
        versions: dict[_Blob, Version] = {}
        behind: list[Future[Reading]] = []
        try:
            for batch in self._batches(place, commits, versions):
                self._parse(batch, versions)
                latest = [
                    comparer.submit(self._reading, place, commit, _versions_of(sides, versions))
                    for commit, sides in batch.sides.items()
                ]
                yield from self._finished(behind)
                behind = latest
                if self._budget.brief:  # it must know how long a whole batch takes
                    yield from self._finished(behind)
                    behind = []
                for blob in list(islice(versions, max(len(versions) - _MOST_VERSIONS, 0))):
                    del versions[blob]
                if not self._budget.allows_another_batch():
                    break
            yield from self._finished(behind)
        finally:
            comparer.shutdown(cancel_futures=True)

    def _parse(self, batch: _Batch, versions: dict[_Blob, Version]) -> None:
        with closing(self._versions(batch.unparsed, batch.sizes)) as arriving:
            for blob, version in arriving:
                versions[blob] = version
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
        self, place: str, commits: Sequence[Commit], parsed: Container[_Blob]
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
                if budget.is_too_much(self._cost(new, sizes)):
                    continue
                batch.sides[commit] = sides[commit]
                batch.unparsed.update(new)
                size += self._cost(new, sizes)
                if size >= budget.batch_bytes:
                    yield batch
                    batch, size = _Batch({}, set(), sizes), 0
            if batch.sides:
                yield batch

    def _cost(self, blobs: Iterable[_Blob], sizes: dict[str, int]) -> int:
        """The bytes to parse. A file over the limit is skipped, and so costs nothing."""
        limit = self._settings.limits.file_bytes
        return sum(sizes[blob] for _, blob in blobs if sizes[blob] <= limit)

    def work_tree(self, heads: Commits, known: Reading | None) -> Reading:
        """What leads from `heads` to the index. `known` is given back if it still holds.

        If that is too much for the budget, the reading is blank, and so is its `reader`.
        """
        repositories, indexed = self.repositories, self._indexed
        differing = repositories.work_tree_differences(heads, self._may_have_symbols)
        before = {f.path: f.before for f in differing if f.path in indexed or not f.exists}
        # Where the index lags behind a commit or a checkout, ids must lead to it all the same.
        behind = survey(self._root, self._settings, indexed)
        lagging = {*behind.removed, *(source.path for source in behind.changed)}
        lagging = {path for path in lagging if repositories.place_of(path) in heads}
        committed = repositories.committed_files(heads) if lagging else {}
        before |= {path: committed.get(path) for path in filter(self._may_have_symbols, lagging)}
        edited = {f.path: self._saved_at(f.path) for f in differing if f.path in before}
        states = {path: indexed[path].digest for path in before if path in indexed}
        tips = {place: reading_id(head, place) for place, head in heads.items() if head}
        parents, stamp = tuple(tips.values()), _digest(self.stamp, before, edited, states)
        if known and (known.parents, known.reader) == (parents, stamp):
            return known
        sizes = repositories.blob_sizes(filter(None, before.values()))
        blobs = {(path, blob) for path, blob in before.items() if blob and blob in sizes}
        now = int(time.time())
        if self._budget.is_too_much(self._cost(blobs, sizes)):
            return Reading(UNCOMMITTED, parents, now, "", "", "")
        versions = dict(self._versions(blobs, sizes))
        sides: dict[str, Sides] = {
            path: (
                versions.get((path, blob), _SKIPPED) if blob else None,
                self._indexed_version(path) if path in indexed else None,
            )
            for path, blob in before.items()
        }
        changes = changes_of([sides], now)
        for change in changes:
            saved = edited.get(file_of(change.after)) if change.after else None
            change.edited, change.time = change.edited and saved is not None, saved or now
            if change.before and (place := repositories.place_of(file_of(change.before))) in tips:
                change.parent = parents.index(tips[place])
        return Reading(UNCOMMITTED, parents, now, "", "", stamp, changes)

    def _differences(
        self, place: str, commits: Sequence[Commit]
    ) -> dict[Commit, list[list[Difference]]]:
        """For each commit, those with each of its parents."""
        pairs = [(c, p) for c in commits for p in c.parents or (None,)]
        sides: dict[Commit, list[list[Difference]]] = {commit: [] for commit in commits}
        found = self.repositories.commit_differences(place, [(c.id, p) for c, p in pairs])
        for (commit, _), differences in zip(pairs, found, strict=True):
            sides[commit].append([d for d in differences if self._may_have_symbols(d.path)])
        return sides

    def _reading(self, place: str, commit: Commit, parents: list[dict[str, Sides]]) -> Reading:
        changes = changes_of(parents, commit.time)
        return replace(blank_reading(place, commit), reader=self.stamp, changes=changes)

    def _versions(
        self, blobs: Iterable[tuple[str, str | None]], sizes: dict[str, int]
    ) -> Generator[tuple[_Blob, Version], None, None]:
        """A blob that is what the index holds for its path is not parsed at all."""
        limits, named = self._settings.limits, sorted((p, b) for p, b in blobs if b)
        small = {blob for _, blob in named if sizes[blob] <= limits.file_bytes}
        contents = self.repositories.read_blobs(small, limits.file_bytes)
        jobs, names = [], {}
        for path, blob in named:
            data = contents.get(blob)
            if data is None or not (language := self._classify(path, data)):
                yield (path, blob), _SKIPPED
            elif path in self._indexed and self._indexed[path].digest == digest(data):
                yield (path, blob), self._indexed_version(path)
            else:
                jobs.append(Extract(path, language, data, limits, outline_only=True))
                names[path, digest(data)] = blob
        jobs = with_loans(self._run.workers, self._catalog, jobs)
        with closing(self._run.workers.extract(jobs)) as results:
            for packed in results:
                version = Version(packed.outline, packed.source, packed.diagnostics)
                yield (packed.path, names[packed.path, packed.digest]), version

    def _indexed_version(self, path: str) -> Version:
        catalog = self._catalog
        return Version(
            catalog.outline(path), catalog.part(path, "source"), catalog.diagnostics(path)
        )

    def _may_have_symbols(self, path: str) -> bool:
        """Not if it is no code, or was installed rather than written."""
        if "/node_modules/" in f"/{path}" and path not in self._indexed:
            return False
        language = self._classify(path)
        return not is_configuration(language, path) if language else may_be_script(path)

    def _saved_at(self, path: str) -> int:
        try:
            return int(os.lstat(os.path.join(self._root, path)).st_mtime)
        except OSError:
            return 0


def _versions_of(
    sides: list[list[Difference]], versions: dict[_Blob, Version]
) -> list[dict[str, Sides]]:
    """For each parent, the files that differ from it."""

    def version(path: str, blob: str | None) -> Version | None:
        return versions[path, blob] if blob else None

    return [{p: (version(p, old), version(p, new)) for p, old, new in side} for side in sides]


def _blobs(sides: list[list[Difference]]) -> set[_Blob]:
    return {(d.path, blob) for side in sides for d in side for blob in (d.before, d.after) if blob}


def _digest(*parts: object) -> str:
    return digest(json.encode(parts, order="sorted"))
