"""The outlines of files as git has them, and as the index has them."""

from collections.abc import Generator, Iterable
from contextlib import closing

from msgspec import json

from synapse.facts.text import digest
from synapse.history.changes import Version
from synapse.languages import Classifier, is_configuration, may_be_script
from synapse.lineage.fingerprint import ID_SCHEME
from synapse.model.settings import load_settings
from synapse.scan.extraction import Extract
from synapse.scan.loans import with_loans
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot
from synapse.system.git.repositories import Repositories

# Raise this when the same commit would be read into other changes or weights.
_RULES = 3
SKIPPED = Version((), b"", ())

Blob = tuple[str, str]  # a path, which the ids depend on, and what git calls the content


class Versions:
    """For one catch-up. Readings that were made under another `stamp` are out of date."""

    def __init__(self, snapshot: Snapshot, repositories: Repositories, workers: Workers) -> None:
        self.root, self.repositories = snapshot.root, repositories
        self.settings = settings = load_settings(snapshot.root)
        self.indexed_files = snapshot.catalog.files()
        self._catalog, self._workers = snapshot.catalog, workers
        self._classify = Classifier(settings.extensions)
        state = snapshot.state
        rules = _RULES, ID_SCHEME, state.index_feature_version
        self.stamp = stamp_of(rules, state.parser_versions, settings.extensions, settings.limits)

    def of_blobs(
        self, blobs: Iterable[Blob], sizes: dict[str, int]
    ) -> Generator[tuple[Blob, Version], None, None]:
        """A blob that is what the index holds for its path is not parsed at all."""
        limits, indexed, named = self.settings.limits, self.indexed_files, sorted(blobs)
        small = {blob for _, blob in named if sizes[blob] <= limits.file_bytes}
        contents = self.repositories.read_blobs(small, limits.file_bytes)
        jobs, names = [], {}
        for path, blob in named:
            data = contents.get(blob)
            if data is None or not (language := self._classify(path, data)):
                yield (path, blob), SKIPPED
            elif path in indexed and indexed[path].digest == digest(data):
                yield (path, blob), self.as_indexed(path)
            else:
                jobs.append(Extract(path, language, data, limits, outline_only=True))
                names[path, digest(data)] = blob
        jobs = with_loans(self._workers, self._catalog, jobs)
        with closing(self._workers.extract(jobs)) as results:
            for packed in results:
                version = Version(packed.outline, packed.source, packed.diagnostics)
                yield (packed.path, names[packed.path, packed.digest]), version

    def as_indexed(self, path: str) -> Version:
        catalog = self._catalog
        return Version(
            catalog.outline(path), catalog.part(path, "source"), catalog.diagnostics(path)
        )

    def cost(self, blobs: Iterable[Blob], sizes: dict[str, int]) -> int:
        """The bytes to parse. A file over the limit is skipped, and so costs nothing."""
        limit = self.settings.limits.file_bytes
        return sum(sizes[blob] for _, blob in blobs if sizes[blob] <= limit)

    def may_have_symbols(self, path: str) -> bool:
        """Not if it is no code, or was installed rather than written."""
        if "/node_modules/" in f"/{path}" and path not in self.indexed_files:
            return False
        language = self._classify(path)
        return not is_configuration(language, path) if language else may_be_script(path)


def stamp_of(*parts: object) -> str:
    """A digest of all that a reading depends on."""
    return digest(json.encode(parts, order="sorted"))
