"""What is recorded of coding agents, and how they are set up. Times are ISO 8601, in UTC."""

from msgspec import Struct


class AgentEdit(Struct, frozen=True):
    """An agent's edit of a symbol. `request` is one line of what the user had asked for."""

    agent: str
    run: str
    time: str
    request: str


class AgentRun(Struct, frozen=True):
    """One session of an agent, with its subagents. `request` is the first that touched a file."""

    agent: str
    run: str
    first: str
    last: str
    reads: int
    edits: int
    request: str


class LeftOut(Struct, frozen=True):
    """How many rows of transcripts met one fate, with the `file:line` of the first few."""

    code: str
    count: int
    samples: tuple[str, ...]


class AgentImport(Struct, frozen=True):
    """The `reads` and `edits` that are new, and the number of `runs` that they are of."""

    runs: int
    reads: int
    edits: int
    diagnostics: tuple[LeftOut, ...]


class SettingsFile(Struct, frozen=True):
    """What one of an agent's files needs. It is `changed` if that was missing and was written."""

    path: str
    text: str
    changed: bool


class AgentSetup(Struct, frozen=True):
    """The settings for one agent, and `notes` on what is left to the user."""

    agent: str
    files: tuple[SettingsFile, ...]
    notes: tuple[str, ...]


def edit_text(edit: AgentEdit) -> str:
    """One line, for people and for models."""
    purpose = f" for: {edit.request}" if edit.request else ""
    return f"{edit.agent} on {edit.time[:10]}{purpose}"
