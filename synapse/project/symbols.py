"""Answers about one symbol or one text, with their runes and heat."""

from functools import partial

from msgspec.structs import replace

from synapse.decisions.bearing import BRIEFLY, decisions_on
from synapse.model.questions import Direction, Impact, Recall, Shown
from synapse.notes.runes import Runes, runes_on
from synapse.project.parts import Project
from synapse.project.runes import runes_among
from synapse.queries.heat import known_heat
from synapse.queries.lookup import Found
from synapse.store.snapshot import Snapshot


def impact(project: Project, symbol: str, depth: int, direction: Direction, budget: int) -> Impact:
    """`Index.impact`."""
    from synapse.queries.impact import impact
    from synapse.queries.partition import partition

    def query(snapshot: Snapshot, found: Found) -> Impact:
        groups = partition(snapshot, save=not project.read_only)
        answer = impact(snapshot, groups, found, depth, direction, budget)
        on_the_way = [step for row in answer.symbols for step in (*row.via, row.id)]
        return replace(answer, runes=runes_among(project, snapshot, [found.symbol.id, *on_the_way]))

    return project.about(symbol, query)


def show(project: Project, symbol: str) -> Shown:
    """`Index.show`."""
    from synapse.queries.agents import LATEST_FEW, agent_edits
    from synapse.queries.surroundings import show
    from synapse.queries.tags import retagged

    def query(snapshot: Snapshot, found: Found) -> Shown:
        runes = runes_among(project, snapshot, [found.symbol.id])
        tags = [tag for rune in sorted(runes, key=lambda rune: rune.updated) for tag in rune.tags]
        tagged = retagged(found.symbol, {found.symbol.id: tags})
        edits = agent_edits(project.root, found.symbol.id, LATEST_FEW)
        shown = replace(show(snapshot, found), symbol=tagged, runes=runes, agent_edits=edits)
        decisions = decisions_on(project.notebook, snapshot, [tagged.id], BRIEFLY)
        shown = replace(shown, decisions=decisions)
        shown = replace(shown, pending_commits=project.pending_commits)
        if warmth := known_heat(project.root, [tagged.id]).get(tagged.id):
            return replace(shown, heat=warmth.heat, edits=warmth.edits)
        return shown

    return project.about(symbol, query)


def recall(project: Project, subject: str, depth: int, limit: int) -> Recall:
    """`Index.recall`."""
    from synapse.queries.recall import Memory, recall

    runes = Runes(project.notebook)

    def query(snapshot: Snapshot) -> Recall:
        memory = Memory(
            on=partial(runes_on, project.notebook, snapshot),
            left_by=runes.list,
            search=runes.search,
            heat=partial(known_heat, project.root),
            successor=project.successor,
        )
        found = recall(snapshot, str(subject), depth, limit, memory)
        decisions = decisions_on(project.notebook, snapshot, found.about, BRIEFLY)
        return replace(found, decisions=decisions)

    return project.read(query)
