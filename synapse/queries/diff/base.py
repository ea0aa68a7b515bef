"""The versions that the files which differ from a commit had in it."""

from collections.abc import Iterator
from typing import NamedTuple

from synapse.facts.packed import Packed
from synapse.languages import Classifier, is_configuration, may_be_script
from synapse.model.records import Diagnostic
from synapse.model.settings import load_settings
from synapse.scan.extraction import Extract
from synapse.scan.loans import with_loans
from synapse.scan.workers import Workers
from synapse.store.catalog.selection import languages_of
from synapse.store.snapshot import Snapshot
from synapse.system.git.files import Uncommitted
from synapse.system.git.repositories import Repositories, Revision
from synapse.system.paths import HOME, SHARED

_UNINDEXED = "it is ignored, or newer than the index"


class Base(NamedTuple):
    """The old version of each differing file, or `None` if the commit lacks the file.

    A file is left out, with a diagnostic, if either version could not be read: what it defined must
    not pass for added or removed.
    """

    files: dict[str, Packed | None]
    diagnostics: list[Diagnostic]


def read_base(
    snapshot: Snapshot, workers: Workers, revision: Revision, end: Revision | None = None
) -> Base:
    """Extract the old version of each source file that differs from `revision`.

    `snapshot` is of the work tree, or of the commit `end` if that is given.
    """
    root, catalog = snapshot.root, snapshot.catalog
    classify, indexed = Classifier(load_settings(root).extensions), languages_of(catalog)
    repositories, gaps = revision.repositories, {**revision.gaps, **(end.gaps if end else {})}
    base = Base({}, [Diagnostic(place, "base-unread", gap) for place, gap in gaps.items()])
    old_versions, limit = [], snapshot.state.limits.file_bytes
    for path, blob, exists in _differing(revision, end):
        language, faults = classify(path) or indexed.get(path), catalog.diagnostics(path)
        if language is None and blob and may_be_script(path):  # it may have been one
            small = [b for b, size in repositories.blob_sizes([blob]).items() if size <= limit]
            language = classify(path, repositories.read_blobs(small, limit).get(blob, b""))
        base.diagnostics.extend(faults)
        if language is None or is_configuration(language, path):
            base.diagnostics.append(Diagnostic(path, "not-code", "its effect is not followed"))
        elif exists and path not in indexed:
            if not faults:
                base.diagnostics.append(Diagnostic(path, "not-indexed", _UNINDEXED))
        elif blob:
            old_versions.append(_OldVersion(path, language, blob))
        else:
            base.files[path] = None
    for old in _extract(snapshot, workers, repositories, old_versions):
        if isinstance(old, Diagnostic):
            base.diagnostics.append(old)
        else:
            base.files[old.path] = old
    base.diagnostics.sort(key=lambda diagnostic: diagnostic.path)
    return Base(dict(sorted(base.files.items())), base.diagnostics)


def _differing(revision: Revision, end: Revision | None) -> list[Uncommitted]:
    repositories, commits, _ = revision
    if end is None:
        return repositories.work_tree_differences(commits, _is_project_file)
    return [
        Uncommitted(path, before, after is not None)
        for path, before, after in repositories.differences(commits, end.commits)
        if _is_project_file(path)
    ]


class _OldVersion(NamedTuple):
    path: str
    language: str
    blob: str


def _extract(
    snapshot: Snapshot, workers: Workers, repositories: Repositories, versions: list[_OldVersion]
) -> Iterator[Packed | Diagnostic]:
    """The facts of each version, or why there are none."""
    limits = snapshot.state.limits
    sizes = repositories.blob_sizes(version.blob for version in versions)
    large = {blob for blob, size in sizes.items() if size > limits.file_bytes}
    data = repositories.read_blobs(sizes.keys() - large, limits.file_bytes)
    work = []
    for path, language, blob in versions:
        if blob in data:
            work.append(Extract(path, language, data[blob], limits))
        else:
            reason = "is too large" if blob in large else "is missing from this clone"
            yield Diagnostic(path, "base-unread", f"its old version {reason}")
    for file in workers.extract(with_loans(workers, snapshot.catalog, work)):
        if file.skipped:
            message = f"its old version was skipped: {file.diagnostics[0].message}"
            yield Diagnostic(file.path, "base-unread", message)
        else:
            yield file


def _is_project_file(path: str) -> bool:
    return not path.startswith((f"{HOME}/", f"{SHARED}/"))
