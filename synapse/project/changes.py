"""What a diff does to the project, with the runes that it touches and the partners it missed."""

from msgspec.structs import replace

from synapse.model.changes import Changes
from synapse.model.notes import Rune
from synapse.model.records import OnProgress
from synapse.model.settings import DEFAULT_DEPTH
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.runes import Runes
from synapse.project.parts import Project
from synapse.project.past import read_past
from synapse.project.runes import runes_among
from synapse.queries import changes as queries
from synapse.scan.discovery import repositories
from synapse.store.snapshot import Snapshot


def changes(project: Project, revision: str, partners: bool, progress: OnProgress) -> Changes:
    """`Index.changes`."""
    base = repositories(project.root).resolve(revision)

    def query(snapshot: Snapshot) -> Changes:
        answer = queries.changes(snapshot, project.workers, base, LiveGraph(snapshot).is_copy)
        answer = replace(answer, runes=_touched_runes(project, snapshot, answer))
        if partners and (answer.changed or answer.renamed):
            with project.dispensable("co-change partners"):
                past = read_past(project, snapshot, DEFAULT_DEPTH, progress)
                answer = replace(answer, partners=queries.missed_partners(snapshot, past, answer))
        return answer

    try:
        return project.read(query)
    finally:
        project.workers.trim()


def _touched_runes(project: Project, snapshot: Snapshot, answer: Changes) -> tuple[Rune, ...]:
    """Those on what was changed or renamed, then those that a removal orphaned."""
    runes = runes_among(project, snapshot, [s.id for s in answer.changed + answer.renamed])
    if removed := {symbol.id for symbol in answer.removed}:
        with project.dispensable("runes"):
            orphans = Runes(project.notebook).list(status="orphaned")
            runes += tuple(rune for rune in orphans if rune.symbol in removed)
    return runes
