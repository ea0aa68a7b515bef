"""Runes for an answer that is mainly the graph's, and must not fail for want of them."""

from collections.abc import Iterable

from synapse.model.notes import Rune
from synapse.notes.runes import runes_on, tags_by_symbol
from synapse.project.parts import Project
from synapse.store.snapshot import Snapshot


def runes_among(project: Project, snapshot: Snapshot, ids: Iterable[str]) -> tuple[Rune, ...]:
    """The runes on these symbols, in the order of `ids`."""
    unique, runes = list(dict.fromkeys(ids)), {}
    with project.dispensable("runes"):
        runes = runes_on(project.notebook, snapshot, unique)
    return tuple(rune for symbol_id in unique for rune in runes.get(symbol_id, ()))


def rune_tags(project: Project, snapshot: Snapshot) -> dict[str, list[str]]:
    """The tags that runes give to symbols."""
    with project.dispensable("the tags of runes"):
        return tags_by_symbol(project.notebook, snapshot)
    return {}
