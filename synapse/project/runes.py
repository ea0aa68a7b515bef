"""Runes for an answer that is mainly the graph's, and must not fail for want of them."""

from collections.abc import Iterable

from msgspec import json

from synapse.memory.bindings import Binding
from synapse.memory.tables import select
from synapse.model.notes import Rune
from synapse.notes.runes import runes_on
from synapse.project.parts import Project
from synapse.store.snapshot import Snapshot


def runes_among(project: Project, snapshot: Snapshot, ids: Iterable[str]) -> tuple[Rune, ...]:
    """The runes on these symbols, in the order of `ids`."""
    unique, runes = list(dict.fromkeys(ids)), {}
    with project.dispensable("runes"):
        runes = runes_on(project.notebook, snapshot, unique)
    return tuple(rune for symbol_id in unique for rune in runes.get(symbol_id, ()))


def rune_tags(project: Project, snapshot: Snapshot) -> dict[str, list[str]]:
    """The tags that runes give to symbols. No rune is shown, so none is logged as read."""
    tags: dict[str, list[str]] = {}
    with project.dispensable("the tags of runes"):
        if project.store.exists():
            with project.notebook.reading(snapshot) as page:
                for row in select(page.db, "runes", "WHERE tags != '[]' ORDER BY updated"):
                    if not (binding := Binding("runes", row)).is_orphaned:
                        tags.setdefault(binding.symbol, []).extend(json.decode(row["tags"]))
    return tags
