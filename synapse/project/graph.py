"""The engine's file, which is written behind the catalog: making it current, and reading it."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from synapse.model.errors import SynapseError
from synapse.model.records import Report
from synapse.project.parts import Project
from synapse.store.generations import make_graph_current
from synapse.store.snapshot import Snapshot

T = TypeVar("T")


def after(project: Project, report: Report) -> Report:
    """Make the graph current after an update. Gives its report, with the time that this took."""
    began = time.perf_counter()
    make_graph_current(project.root)
    return replace(report, seconds=round(report.seconds + time.perf_counter() - began, 3))


def read(project: Project, query: Callable[[Snapshot], T]) -> T:
    """`Project.read`, for a query that opens the graph.

    If that can be published now, later queries are spared making a private one each.
    """
    if not project.read_only:
        with suppress(SynapseError):
            make_graph_current(project.root, wait=False)
    return project.read(query)
