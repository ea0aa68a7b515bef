"""Which files are transcripts, and of which agent."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

from synapse.agents.transcripts.claude import ClaudeCode
from synapse.agents.transcripts.codex import Codex
from synapse.agents.transcripts.gemini import Gemini
from synapse.agents.transcripts.kimi import KimiCli, KimiCode
from synapse.agents.transcripts.openclaw import OpenClaw
from synapse.agents.transcripts.reader import Reader, files
from synapse.agents.transcripts.sources import READ_ERRORS, Place, Source, sources_in
from synapse.model.errors import InvalidInputError
from synapse.system.paths import StrPath
from synapse.system.spelling import real

READERS: Final = (Codex, Gemini, ClaudeCode, OpenClaw, KimiCode, KimiCli)

_ENDINGS = ".jsonl", ".jsonl.zst", ".json", ".sqlite"
_FIRST_ROWS = 50
_MOST_GENERATIONS = 5  # of subagents


class Parent(NamedTuple):
    """The run that a subagent belongs to, and what its user asked for at which time."""

    run: str
    times: list[int]
    requests: list[str]

    def request_at(self, time: int) -> str:
        """The latest one by then, if there is one."""
        place = bisect_right(self.times, time)
        return self.requests[place - 1] if place else ""


def usual_files() -> Iterator[Path]:
    """Every agent's transcripts, of all projects."""
    for reader in READERS:
        yield from reader.usual_places()


def files_at(paths: Iterable[StrPath]) -> list[Path]:
    """These files, and what may be transcripts in these folders."""
    found = []
    for path in (Path(os.path.abspath(each)) for each in paths):
        if path.is_dir():
            inside = (file for file in files(path, "**/*") if file.name.endswith(_ENDINGS))
            found += [file for file in inside if not file.name.endswith(".trajectory.jsonl")]
        elif path.is_file():
            found.append(path)
        else:
            raise InvalidInputError(f"{path} is no file or folder")
    return found


def reader_for(source: Source, root: str) -> Reader | None:
    """A reader that has read nothing yet, if the first rows are of a known agent."""
    for row in islice(source.rows(Place()), _FIRST_ROWS):
        for reader in READERS:
            if isinstance(row.data, dict) and reader.knows(row.data):
                return reader(source.path, root)
    return None


def is_about(source: Source, root: str) -> bool:
    """Whether a run began in the project, or in a folder around it."""
    reader = reader_for(source, root)
    if reader is None or reader.roams:
        return reader is not None
    for row in islice(source.rows(Place()), _FIRST_ROWS):
        if row.data and not reader.cwd:
            reader.feed(row.data)
        if reader.cwd:
            folder = Path(real(reader.cwd))
            return folder.is_relative_to(root) or Path(root).is_relative_to(folder)
    return False


def parent_of(child: Reader, generations: int = _MOST_GENERATIONS) -> Parent:
    """What a subagent's parent tells of it, as far as that transcript is there."""
    parent = Parent(child.run, [], [])
    path = next((path for path in child.parents() if path != child.path and path.is_file()), None)
    if path is None or not generations:
        return parent
    reader = type(child)(path, child.root)
    with suppress(*READ_ERRORS):
        for row in sources_in(path)[0].rows(Place()):
            if row.data:
                reader.feed(row.data)
            if reader.prompts > len(parent.times):
                parent.times.append(reader.time)
                parent.requests.append(reader.request)
    return parent_of(reader, generations - 1) if reader.is_subagent else parent
