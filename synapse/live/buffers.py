"""Unsaved text, laid over a generation. Nothing here is ever stored."""

import os
import threading
from collections.abc import Iterable
from contextlib import closing
from functools import cached_property

from synapse.facts.file import Link
from synapse.facts.packed import Packed, loan_digest, unpack_source
from synapse.facts.text import digest
from synapse.languages import Classifier, is_configuration
from synapse.live.difference import Version, heirs, stored
from synapse.model.decoding import normalise
from synapse.model.settings import load_settings
from synapse.scan.discovery import walk
from synapse.scan.extraction import Extract
from synapse.scan.loans import with_loans
from synapse.scan.resolution import Context
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot


class Buffers:
    """The texts of open files. One is parsed only when it is asked about, and only if it differs
    from what is indexed."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._lock = threading.Lock()
        self._texts: dict[str, bytes] = {}
        self._parsed: dict[str, Packed] = {}
        self._overlay: Overlay | None = None

    def __contains__(self, path: str) -> bool:
        return path in self._texts

    def put(self, path: str, text: str) -> None:
        data = text.encode("utf-8", "replace")
        with self._lock:
            self._texts[path], self._overlay = data, None

    def drop(self, path: str) -> None:
        with self._lock:
            self._texts.pop(path, None)
            self._parsed.pop(path, None)
            self._overlay = None

    def over(self, snapshot: Snapshot) -> "Overlay":
        with self._lock:
            if self._overlay is None or self._overlay.snapshot is not snapshot:
                self._overlay = Overlay(snapshot, self._workers, self._unsaved(snapshot))
            return self._overlay

    def _unsaved(self, snapshot: Snapshot) -> dict[str, Packed]:
        source = snapshot.catalog.source
        differing = [p for p, data in self._texts.items() if normalise(data) != source(p)]
        if not differing:
            return {}
        classify = Classifier(load_settings(snapshot.root).extensions)
        jobs = [
            Extract(path, language, self._texts[path], snapshot.state.limits)
            for path in differing
            if (language := classify(path, self._texts[path]))
            and not is_configuration(language, path)
            and not _is_ignored(snapshot, path)
        ]
        try:
            jobs = with_loans(self._workers, snapshot.catalog, jobs)
            for file in self._workers.extract((j for j in jobs if not self._is_parsed(j)), 1):
                self._parsed[file.path] = file
        finally:
            self._workers.trim()
        return {job.path: self._parsed[job.path] for job in jobs}

    def _is_parsed(self, job: Extract) -> bool:
        file = self._parsed.get(job.path)
        wanted = job.language, digest(job.data), loan_digest(job.loan)
        return file is not None and (file.language, file.digest, file.loan) == wanted


class Overlay:
    """A generation and the `files` that differ from it.

    An id may mean one symbol in a buffer and another in the generation, as after a namesake was
    typed above it. `saved_id` and `current_id` lead from the one to the other.
    """

    def __init__(self, snapshot: Snapshot, workers: Workers, files: dict[str, Packed]) -> None:
        self.snapshot, self.files = snapshot, files
        self._workers = workers
        self._links: dict[str, list[Link]] = {}

    @cached_property
    def reaches_out(self) -> bool:
        """Whether the buffers could change what the names in other files mean."""
        catalog = self.snapshot.catalog
        return any(
            file.declarations != catalog.part(path, "declarations")
            or [d.id for d in file.outline] != [d.id for d in catalog.outline(path)]
            for path, file in self.files.items()
        )

    def saved_id(self, current_id: str) -> str | None:
        return self._saved.get(current_id, current_id)

    def current_id(self, saved_id: str) -> str | None:
        return self._current.get(saved_id, saved_id)

    def links(self, paths: Iterable[str]) -> dict[str, list[Link]]:
        """The edges that files would give rise to if all buffers were saved."""
        wanted = sorted(p for p in paths if p not in self.files or not self.files[p].skipped)
        if missing := [path for path in wanted if path not in self._links]:
            limits = self.snapshot.state.limits
            context = Context(self.snapshot.stack("catalog"), dict(self.files), limits)
            try:
                with closing(self._workers.resolve(context, missing, 1)) as results:
                    self._links |= {path: resolution.links for path, resolution in results}
            except FileNotFoundError:
                self.snapshot.stack("catalog")  # tells a superseded generation from a damaged one
                raise
            finally:
                self._workers.trim()
        return {path: self._links[path] for path in wanted}

    @cached_property
    def _current(self) -> dict[str, str | None]:
        old = [stored(self.snapshot.catalog, path) for path in self.files]
        new = [Version(p, f.outline, unpack_source(f.source)) for p, f in self.files.items()]
        became = heirs(old, new).became
        return {d.id: became.get(d.id) for version in old for d in version.outline}

    @cached_property
    def _saved(self) -> dict[str, str | None]:
        former = {new: old for old, new in self._current.items()}
        return {d.id: former.get(d.id) for file in self.files.values() for d in file.outline}


def _is_ignored(snapshot: Snapshot, path: str) -> bool:
    if snapshot.catalog.has_file(path) or not os.path.lexists(os.path.join(snapshot.root, path)):
        return False
    return not any(walk(snapshot.root, [path]))
