"""The files of past commits, read only as far as a search through history needs them."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from itertools import pairwise

from synapse.facts.packed import unpack_source
from synapse.languages import Classifier, is_configuration, may_be_script
from synapse.lineage.fingerprint import fingerprints
from synapse.lineage.likeness import Profile
from synapse.model.settings import load_settings
from synapse.notes.rekey.graph import LiveGraph
from synapse.scan.extraction import Extract
from synapse.scan.loans import with_loans
from synapse.scan.workers import Workers
from synapse.system.git import files
from synapse.system.git.files import Difference

# Stands for a blob where the file is the one that was indexed.
LIVE = "live"

Symbols = dict[str, Profile]
Hop = dict[str, Difference]  # the files that differ between two neighbouring commits, by path
_MOST_KEPT = 400


class OutOfReachError(Exception):
    """A file's past is not in this clone, or reading it would take too long."""


class Versions:
    """Parses at most `budget` bytes, so that no command waits long for history."""

    def __init__(self, live: LiveGraph, workers: Workers, head: str, budget: int) -> None:
        self._live, self._workers, self._head, self._budget = live, workers, head, budget
        self._root = live.snapshot.root
        settings = load_settings(self._root)
        self._classify, self._limits = Classifier(settings.extensions), settings.limits
        self._hops: dict[tuple[str, str], Hop] = {}
        self._sizes: dict[str, int] = {}
        self._symbols: dict[tuple[str, str], Symbols] = {}
        self._uncommitted: Hop | None = None

    def hops(self, commits: Sequence[str]) -> list[Hop]:
        """What changes from each commit to the next."""
        pairs = list(pairwise(commits))
        if unread := [pair for pair in pairs if pair not in self._hops]:
            read = files.commit_differences(self._root, [(new, old) for old, new in unread])
            for pair, differences in zip(unread, read, strict=True):
                self._hops[pair] = {d.path: d for d in differences if self.language(d.path)}
        return [self._hops[pair] for pair in pairs]

    def uncommitted(self) -> Hop:
        """What changes from the last commit to the files that were indexed."""
        if self._uncommitted is None:
            indexed = self._live.digests()
            found = files.work_tree_differences(self._root, self._head, self.language)
            self._uncommitted = {
                file.path: Difference(
                    file.path, file.before, LIVE if file.path in indexed else None
                )
                for file in found
            }
        return self._uncommitted

    def symbols(self, path: str, blob: str | None) -> Symbols:
        """Those of one version of a file, by id; none if there is no such file."""
        if blob is None:
            return {}
        if blob == LIVE:
            return self._live.profiles(path)
        self.load([(path, blob)])
        return self._symbols[path, blob]

    def load(self, versions: Iterable[tuple[str, str | None]]) -> None:
        """Read many versions at once, which is faster than one by one."""
        stored = {(path, blob) for path, blob in versions if blob and blob != LIVE}
        if not (wanted := stored - self._symbols.keys()):
            return
        if len(self._symbols) > _MOST_KEPT:
            self._symbols = {key: kept for key, kept in self._symbols.items() if key in stored}
        contents = self._contents({blob for _, blob in wanted})
        for path, blob in wanted:
            self._symbols[path, blob] = {}
        while wanted := {(path, blob) for path, blob in wanted if blob in contents}:
            batch = dict(wanted)  # one version of each path
            wanted -= set(batch.items())
            jobs = [
                Extract(p, self.language(p), contents[b], self._limits, outline_only=True)
                for p, b in batch.items()
            ]
            jobs = with_loans(self._workers, self._live.catalog, jobs)
            with closing(self._workers.extract(jobs)) as results:
                for packed in results:
                    source = unpack_source(packed.source) if packed.outline else b""
                    taken = fingerprints(packed.outline, source, language=packed.language)
                    symbols = {fingerprint.id: Profile(fingerprint) for fingerprint in taken}
                    self._symbols[packed.path, batch[packed.path]] = symbols

    def _contents(self, blobs: Collection[str]) -> dict[str, bytes]:
        """Those that are too large to index are left out."""
        if any(blob not in self._sizes for blob in blobs):
            # A partial clone answers for all that it has as fast as for one.
            differences = (d for hop in self._hops.values() for d in hop.values())
            sides = (blob for d in differences for blob in (d.before, d.after) if blob)
            unknown = {*blobs, *sides} - self._sizes.keys()
            self._sizes |= dict.fromkeys(unknown, -1) | files.blob_sizes(self._root, unknown)
        small = [blob for blob in blobs if self._sizes[blob] <= self._limits.file_bytes]
        cost = sum(self._sizes[blob] for blob in small)
        if cost > self._budget or any(self._sizes[blob] < 0 for blob in small):
            raise OutOfReachError
        self._budget -= cost
        return files.read_blobs(self._root, small)

    def language(self, path: str) -> str:
        """That of a source file; empty for any other."""
        language = self._classify(path) or (may_be_script(path) and self._live.language(path))
        return "" if not language or is_configuration(language, path) else language
