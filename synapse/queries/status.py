"""What the published index holds, what it lacks, and whether the sources have moved on."""

import os
from collections import Counter
from contextlib import suppress

from synapse.languages import Classifier
from synapse.languages.unread import UNREAD_LANGUAGES
from synapse.model.records import Status
from synapse.model.settings import load_settings
from synapse.queries.requests import request_counts
from synapse.scan.discovery import walk
from synapse.scan.survey import survey
from synapse.store.compatibility import outdated
from synapse.store.snapshot import Snapshot


def status(snapshot: Snapshot) -> Status:
    """The totals of a generation, and the files that it skipped or has no extractor for."""
    catalog, totals = snapshot.catalog, snapshot.state.totals
    classify = Classifier(load_settings(snapshot.root).extensions)
    others = (os.path.splitext(p)[1].lower() for p, _ in walk(snapshot.root) if not classify(p))
    unindexed = Counter(UNREAD_LANGUAGES[e] for e in others if e in UNREAD_LANGUAGES)
    languages = Counter(language for _, language in catalog.indexed_files())
    return Status(
        stale=is_stale(snapshot),
        files=totals.files,
        symbols=totals.symbols,
        edges=totals.edges,
        unresolved=catalog.unbound_count(),
        bytes=_size(snapshot.folder),
        engine=snapshot.state.engine,
        languages=dict(sorted(languages.items())),
        unindexed=dict(sorted(unindexed.items())),
        diagnostics=tuple(catalog.diagnostics()),
        requests=request_counts(catalog),
    )


def is_stale(snapshot: Snapshot) -> bool:
    """Whether a reindex would change anything."""
    settings = load_settings(snapshot.root)
    if outdated(snapshot.state, settings):
        return True
    return bool(survey(snapshot.root, settings, snapshot.catalog.files(), (), snapshot.catalog))


def _size(folder: str) -> int:
    size = 0
    for name in os.listdir(folder):
        with suppress(FileNotFoundError):
            size += os.lstat(os.path.join(folder, name)).st_size
    return size
