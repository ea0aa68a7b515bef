"""The versions that the files which differ from a commit had in it."""

from typing import NamedTuple

from synapse.facts.packed import Packed
from synapse.languages import Classifier, is_configuration
from synapse.model.records import Diagnostic
from synapse.model.settings import load_settings
from synapse.scan.extraction import Extract
from synapse.scan.workers import Workers
from synapse.store.catalog.selection import languages_of
from synapse.store.snapshot import Snapshot
from synapse.system.git import files


class Base(NamedTuple):
    """`None` stands for a file that the commit lacks. A file is left out, with a diagnostic, if
    either version is unknown: what it defined must not pass for added or removed."""

    files: dict[str, Packed | None]
    diagnostics: list[Diagnostic]


def read_base(snapshot: Snapshot, workers: Workers, commit: str | None) -> Base:
    root, catalog, limits = snapshot.root, snapshot.catalog, snapshot.state.limits
    classify, indexed = Classifier(load_settings(root).extensions), languages_of(catalog)
    base = Base({}, [])
    blobs: dict[str, tuple[str, str]] = {}
    for path, blob, exists in files.work_tree_differences(root, commit, _is_project_file):
        language, faults = classify(path), catalog.diagnostics(path)
        base.diagnostics.extend(faults)
        if language is None or is_configuration(language, path):
            base.diagnostics.append(Diagnostic(path, "not-code", "its effect is not followed"))
        elif exists and path not in indexed:
            base.diagnostics.extend([Diagnostic(path, "not-indexed", _UNINDEXED)] * (not faults))
        elif blob:
            blobs[path] = language, blob
        else:
            base.files[path] = None
    sizes = files.blob_sizes(root, (blob for _, blob in blobs.values()))
    data = files.read_blobs(root, [b for b, size in sizes.items() if size <= limits.file_bytes])
    work = []
    for path, (language, blob) in blobs.items():
        if blob in data:
            work.append(Extract(path, language, data[blob], limits))
        else:
            reason = "is too large" if blob in sizes else "is missing from this clone"
            base.diagnostics.append(Diagnostic(path, "base-unread", f"its old version {reason}"))
    for file in workers.extract(work):
        if file.skipped:
            message = f"its old version was skipped: {file.diagnostics[0].message}"
            base.diagnostics.append(Diagnostic(file.path, "base-unread", message))
        else:
            base.files[file.path] = file
    base.diagnostics.sort(key=lambda diagnostic: diagnostic.path)
    return Base(dict(sorted(base.files.items())), base.diagnostics)


_UNINDEXED = "it is ignored, or newer than the index"


def _is_project_file(path: str) -> bool:
    return not path.startswith(".synapse/")
