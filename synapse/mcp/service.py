"""Carrying out one call of a tool: its arguments, the freshness of its answer, and its faults."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec

from synapse import Index
from synapse.mcp.answer import DEFAULT_BYTES, Section, render
from synapse.mcp.tools import TOOLS
from synapse.model.errors import NotIndexedError, SynapseError
from synapse.model.records import Progress

_PATIENCE_SECONDS = 20  # well within the time that clients give a tool


class Service:
    """Keeps `index` up to date, and asks it. A `read_only` one offers no tool that writes."""

    def __init__(
        self, index: Index, *, read_only: bool, poll: bool, patience: float = _PATIENCE_SECONDS
    ) -> None:
        self.tools = {name: tool for name, tool in TOOLS.items() if not (read_only and tool.writes)}
        self._index, self._patience = index, patience
        self._step = Progress("starting", 0, 0)
        watch = index.serving.watch_graph if read_only else index.watch
        self._watch = watch(progress=self._note, poll=poll)

    def call(self, name: str, arguments: Mapping[str, object]) -> tuple[str, bool]:
        """The answer, and whether it is that of a failure."""
        if name not in self.tools:
            return _failure(f"there is no tool {name!r}; the tools are {', '.join(self.tools)}")
        try:
            given = {key: value for key, value in arguments.items() if value is not None}
            call = msgspec.convert(given, self.tools[name], strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            return _failure(f"{name}: {error}")
        lag = self._lag()
        warning = f"STALE: the index may lack the latest edits, as {lag}." if lag else ""
        if lag and call.writes:  # a line or an ordinal may mean another symbol by now
            return _failure(f"{warning} Nothing was written.")
        try:
            return render([Section(warning), *call.run(self._index)], call.budget()), False
        except NotIndexedError as error:
            return _failure(f"there is no index yet, as {lag}" if lag else str(error))
        except SynapseError as error:
            return _failure(f"{warning}\n{error}".strip())

    def _lag(self) -> str:
        """Why the index is behind the files, if it is. Events may be late, so each call looks."""
        if self._watch.catch_up(self._patience):
            return ""
        with suppress(SynapseError):
            if not self._index.is_stale():
                return ""
        step = self._step
        counted = f" {step.done}/{step.total}" if step.total > 1 else ""
        busy = f"indexing is under way ({step.phase}{counted}); ask again soon"
        return self._watch.problem or busy

    def _note(self, step: Progress) -> None:
        self._step = step


def _failure(text: str) -> tuple[str, bool]:
    heading, *rows = text.split("\n")
    return render([Section(heading, rows)], DEFAULT_BYTES, remedy="be more exact"), True
