"""Searching the symbols, by their own words and by the tags of their runes."""

import os
from collections.abc import Iterable

from synapse.model.questions import Matches
from synapse.model.records import OnProgress
from synapse.project.parts import Project
from synapse.project.runes import rune_tags
from synapse.queries import search as words
from synapse.queries.semantic import similar
from synapse.store.snapshot import Snapshot
from synapse.system.paths import StrPath

OneOrMore = str | Iterable[str]


def filters(kind: OneOrMore, language: OneOrMore, path: StrPath, tag: OneOrMore) -> words.Filters:
    """The filters of a search, from arguments that may each be one text or several."""
    return words.Filters(_several(kind), _several(language), os.fspath(path), _several(tag))


def search(
    project: Project,
    text: str,
    wanted: words.Filters,
    limit: int,
    semantic: bool,
    model: StrPath | None,
    progress: OnProgress,
) -> Matches:
    """`Index.search`."""
    words.check(wanted, limit)
    text = words.query_text(text)
    folder = None if model is None else os.path.abspath(model)

    def query(snapshot: Snapshot) -> Matches:
        near: dict[int, float] = {}
        if text and (semantic or folder):
            near = similar(snapshot, text, folder, progress, save=not project.read_only)
        return words.search(snapshot, text, wanted, limit, rune_tags(project, snapshot), near)

    return project.read(query)


def _several(given: OneOrMore) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
