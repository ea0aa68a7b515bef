"""Checking every store against the others."""

from contextlib import suppress

from synapse.indexing.checkup import check_graph, check_search
from synapse.model.errors import NotIndexedError, StorageError
from synapse.model.records import Checkup, Finding, OnProgress
from synapse.notes.portability import Portability
from synapse.project import graph
from synapse.project.parts import Project
from synapse.scan.run import Run
from synapse.store.state import DamagedError
from synapse.system.git.command import GitError
from synapse.system.git.hooks import Hooks
from synapse.system.git.layout import find_repository


def doctor(project: Project, progress: OnProgress) -> Checkup:
    """What is wrong with the graph, the search index, `memory.db` and the git hooks."""
    findings = _graph_findings(project, progress)
    with suppress(NotIndexedError, DamagedError):  # the graph's faults, which are listed already
        for problem in Portability(project.notebook).check():
            findings.append(Finding("memory", problem.message, problem.remedy, problem.fault))
    findings += _hook_findings(project.root)
    return Checkup(not any(finding.fault for finding in findings), tuple(findings))


def _hook_findings(root: str) -> list[Finding]:
    with suppress(GitError):  # without git, no hook is missed
        if find_repository(root) and (problem := Hooks(root).problem()):
            return [Finding("hooks", problem, "run `synapse hooks install`, or `uninstall`")]
    return []


def _graph_findings(project: Project, progress: OnProgress) -> list[Finding]:
    run = Run(project.workers, progress)
    try:
        return graph.read(project, lambda s: [*check_graph(s, run), *check_search(s)])
    except (NotIndexedError, StorageError) as error:
        return [Finding("graph", error.cause, error.remedy or "run `synapse reindex --full`")]
    finally:
        project.workers.trim()
