"""What a diff does to the project, with the runes that it touches and the partners it missed."""

from msgspec.structs import replace

from synapse.citations.check import outdated_by
from synapse.decisions.bearing import BRIEFLY, decisions_on
from synapse.decisions.finding import recogniser
from synapse.forecast.habits import Habits
from synapse.forecast.ranking import predict
from synapse.forecast.texts import Texts
from synapse.model.changes import Changes
from synapse.model.history import Past
from synapse.model.ids import file_of, module_id
from synapse.model.knowledge import ForecastRow
from synapse.model.notes import Rune
from synapse.model.settings import DEFAULT_DEPTH
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.runes import Runes
from synapse.project.parts import Project
from synapse.project.past import read_past
from synapse.project.past_tree import indexed_at
from synapse.project.runes import runes_among
from synapse.queries.diff import answer as queries
from synapse.queries.diff.base import read_base
from synapse.queries.diff.partners import missed_partners
from synapse.scan.discovery import repositories
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot
from synapse.system.git.repositories import Repositories, Revision
from synapse.system.git.revisions import split_range

_MOST_ADVICE, _LEAST_ADVICE = 5, 0.2


def changes(project: Project, revision: str, partners: bool, run: Run) -> Changes:
    """`Index.changes`."""
    start, end = _ends(repositories(project.root), revision)

    def compared(snapshot: Snapshot) -> Changes:
        base = read_base(snapshot, project.workers, start, end)
        answer = queries.changes(snapshot, project.workers, base, LiveGraph(snapshot).is_copy)
        nested = {place: commit for place, commit in start.commits.items() if place}
        fates: dict[str, str | None] = {each.id: None for each in answer.removed}
        fates |= {each.former_id: each.id for each in answer.renamed}
        broken = {each.file for each in answer.broken}
        outdated = outdated_by(snapshot, fates, broken, recogniser(project.root))
        answer = replace(answer, outdated_docs=outdated)
        return replace(answer, commit=start.commits.get(""), nested_commits=nested)

    def query(snapshot: Snapshot) -> Changes:
        if end is None:
            answer = compared(snapshot)
        else:
            with indexed_at(project, end, run.progress) as past_snapshot:
                answer = compared(past_snapshot)
        answer = replace(answer, runes=_touched_runes(project, snapshot, answer))
        touched = [each.id for each in (*answer.changed, *answer.renamed, *answer.removed)]
        touched += [module_id(file_of(each)) for each in touched]
        answer = replace(
            answer, decisions=decisions_on(project.notebook, snapshot, touched, BRIEFLY)
        )
        if partners and (answer.changed or answer.renamed):
            with project.dispensable("co-change partners"):
                past = read_past(project, snapshot, DEFAULT_DEPTH, run)
                missed = missed_partners(snapshot, past, answer)
                answer = replace(answer, partners=missed, pending_commits=past.coverage.pending)
                answer = replace(answer, forecast=_advice(snapshot, past, answer))
        return answer

    try:
        return project.read(query)
    finally:
        project.workers.trim()


def _ends(held: Repositories, revision: str) -> tuple[Revision, Revision | None]:
    """What is compared with what. Only `A..B` has an end other than the work tree."""
    if ends := split_range(revision):
        return held.resolve(ends[0]), held.resolve(ends[1])
    return held.resolve(revision), None


def _advice(snapshot: Snapshot, past: Past, answer: Changes) -> tuple[ForecastRow, ...]:
    """The best rows of the forecast, without what the answer names already."""
    edited = [each.id for each in (*answer.changed, *answer.renamed)]
    named = [each.id for each in (*answer.added, *answer.partners, *answer.broken)]
    rows = predict(Texts(snapshot.catalog), Habits(past.readings), edited, _MOST_ADVICE, named)
    return tuple(row for row in rows if row.score >= _LEAST_ADVICE)


def _touched_runes(project: Project, snapshot: Snapshot, answer: Changes) -> tuple[Rune, ...]:
    """Those on what was changed or renamed, then those that a removal orphaned."""
    runes = runes_among(project, snapshot, [s.id for s in answer.changed + answer.renamed])
    if removed := {symbol.id for symbol in answer.removed}:
        with project.dispensable("runes"):
            orphans = Runes(project.notebook).list(status="orphaned")
            runes += tuple(rune for rune in orphans if rune.symbol in removed)
    return runes
