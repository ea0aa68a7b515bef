"""Tests, as the arguments that make each runner run them."""

from collections.abc import Sequence

from synapse.languages import RUNNERS, family
from synapse.languages.conventions import runner
from synapse.model.records import Symbol
from synapse.queries.project import ProjectView
from synapse.store.snapshot import Snapshot


def arguments(snapshot: Snapshot, tests: Sequence[Symbol]) -> dict[str, tuple[str, ...]]:
    """A runner with nothing to run is left out: with no arguments it would run everything."""
    project = ProjectView(snapshot)
    found = {}
    for name, package in RUNNERS.items():
        own = [test for test in tests if family(project.languages[test.file]) == package]
        if own and (words := runner(name)(project, own)):
            found[name] = words
    return found
