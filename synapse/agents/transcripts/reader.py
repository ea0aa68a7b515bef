"""What all readers do: keep the request and the open calls, and turn results into deeds."""

import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from synapse.agents.requests import request_line
from synapse.agents.touches import (
    SHAPE_ERRORS,
    Deed,
    Json,
    Touch,
    absolute,
    touches_of,
    with_result,
)

_MOST_OPEN_CALLS = 200


class Reader:
    """Reads one transcript. `feed` gives deeds, and the code of each thing that is left out.

    Reading can start again at any prompt, given the `run`, `cwd` and `is_subagent` of that moment.
    """

    agent: ClassVar[str]
    roams: ClassVar[bool] = False  # its folder says nothing of the project that it works on

    def __init__(self, path: Path, root: str) -> None:
        self.path, self.root = path, root
        self.run = path.name.partition(".")[0]
        self.cwd = ""  # until the transcript, or where it lies, tells
        self.is_subagent = False
        self.request = ""
        self.time = 0
        self.prompts = 0
        self._calls: dict[str, tuple[str, Any]] = {}
        self._out: list[Deed | str] = []

    @staticmethod
    def usual_places() -> Iterable[Path]:
        """Where this agent's transcripts are, of all projects."""
        raise NotImplementedError

    @staticmethod
    def knows(row: Json) -> bool:
        """Whether a row at the start of a file can only be of this agent."""
        raise NotImplementedError

    def read(self, row: Json) -> None:
        """Tell what one row means, through the methods below."""
        raise NotImplementedError

    def parents(self) -> Iterable[Path]:
        """Where the transcript of a subagent's parent may be."""
        return ()

    def feed(self, row: Json) -> list[Deed | str]:
        """What one more row comes to."""
        self._out = []
        try:
            self.read(row)
        except (*SHAPE_ERRORS, OverflowError, OSError):
            self.skip("malformed-row")
        return self._out

    def at(self, moment: str | float) -> None:
        """The row in hand is of this time: ISO 8601, or seconds."""
        parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else None
        self.time = int((parsed or datetime.fromtimestamp(float(moment))).timestamp())

    def prompt(self, words: str) -> None:
        """The user asks for something. Calls that are still open will have no result."""
        self._out += ["unanswered-call"] * len(self._calls)
        self._calls.clear()
        self.request, self.prompts = request_line(words), self.prompts + 1

    def call(self, call: str, tool: str, arguments: Any) -> None:
        """A tool is called. That counts once its result is known."""
        self._calls[call] = tool, arguments
        if len(self._calls) > _MOST_OPEN_CALLS:
            del self._calls[next(iter(self._calls))]
            self.skip("unanswered-call")

    def go_on(self, arguments: str) -> None:
        """More of the latest call's arguments."""
        call, (tool, start) = next(reversed(self._calls.items()))
        self._calls[call] = tool, (start or "") + arguments

    def result(self, call: str, *, failed: bool, details: Any = None) -> None:
        """A call has ended. `details` may hold the text that it met."""
        if call not in self._calls:
            self.skip("no-action")
            return
        tool, arguments = self._calls.pop(call)
        if failed:
            self.skip("failed-call")
        else:
            touches = touches_of(tool, arguments)
            self.done(call, [with_result(touch, details) for touch in touches])

    def done(self, call: str, touches: list[Touch], cwd: str = "") -> None:
        """A call has succeeded."""
        self._calls.pop(call, None)
        if not touches:
            self.skip("other-tool")
        for touch in touches:
            placed = absolute(touch, cwd or self.cwd or self.root)
            self._out.append(Deed(self.agent, self.run, call, self.time, self.request, placed))

    def skip(self, code: str) -> None:
        """Something is left out, for the reason that `code` names."""
        self._out.append(code)

    def other(self, kind: object, known: frozenset[str]) -> None:
        """A row tells of no read or edit: it is of a `known` kind, or of a new one."""
        self.skip("no-action" if kind in known else "unknown-kind")


def home_of(variable: str, usual: str) -> Path:
    """An agent's own folder, which an environment variable may move."""
    return Path(os.environ.get(variable) or Path.home() / usual)


def files(folder: Path, *patterns: str) -> Iterator[Path]:
    """Those that match, in order."""
    for pattern in patterns:
        yield from sorted(path for path in folder.glob(pattern) if path.is_file())
