"""Checking every store against the others."""

from collections.abc import Callable
from contextlib import suppress

from synapse.index.notes import Notes
from synapse.model.errors import NotIndexedError, StorageError
from synapse.model.records import Checkup, Finding, Progress
from synapse.scan.run import Run
from synapse.store.state import DamagedError


class Doctor(Notes):
    def doctor(self, progress: Callable[[Progress], None] | None = None) -> Checkup:
        """Check the graph against the sources, search against the graph, and memory against both.

        It derives a second index in a temporary folder, so it takes as long as a full reindex.
        """
        from synapse.indexing.checkup import check_graph, check_search

        run = Run(self._workers, progress)
        try:
            findings = self._read(lambda s: [*check_graph(s, run), *check_search(s)])
        except (NotIndexedError, StorageError) as error:
            message, _, remedy = str(error).partition("; ")
            findings = [Finding("graph", message, remedy or "run `synapse reindex --full`")]
        finally:
            self._workers.trim()
        with suppress(NotIndexedError, DamagedError):  # the graph's faults, which are listed above
            problems = self.memory.check()
            findings += (Finding("memory", p.message, p.remedy, p.fault) for p in problems)
        return Checkup(not any(finding.fault for finding in findings), tuple(findings))
