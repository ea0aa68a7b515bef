"""Kimi CLI and its successor Kimi Code, which both log their wire protocol, but each its own."""

import json
from collections.abc import Iterable
from contextlib import suppress
from hashlib import md5
from pathlib import Path

from synapse.agents.touches import SHAPE_ERRORS, Json, text, words_of
from synapse.agents.transcripts.reader import Reader, files, home_of

_CLI_OTHERS = frozenset(
    {"TurnEnd", "StepBegin", "StepInterrupted", "StatusUpdate", "ContentPart", "SubagentEvent"}
    | {"CompactionBegin", "CompactionEnd", "ApprovalRequest", "ApprovalResponse", "Notification"}
)
_CODE_FAMILIES = frozenset(
    {"metadata", "config", "context", "turn", "usage", "tools", "permission"}
)


class KimiCli(Reader):
    """`sessions/<md5 of the folder>/<run>/wire.jsonl`, with `subagents/<name>/` below it."""

    agent = "kimi"

    def __init__(self, path: Path, root: str) -> None:
        super().__init__(path, root)
        self.is_subagent = path.parent.parent.name == "subagents"
        session = path.parents[2] if self.is_subagent else path.parent
        self.run, self._session = session.name, session
        if session.parent.parent.name == "sessions":
            self.cwd = _folder_of_hash(session.parents[2], session.parent.name, root)

    @staticmethod
    def usual_places() -> Iterable[Path]:
        return files(home_of("KIMI_SHARE_DIR", ".kimi"), "sessions/**/wire.jsonl")

    @staticmethod
    def knows(row: Json) -> bool:
        return "type" not in row and isinstance(row.get("message"), dict)

    def parents(self) -> Iterable[Path]:
        return [self._session / "wire.jsonl"]

    def read(self, row: Json) -> None:
        if row.get("type") == "metadata":
            self.skip("no-action")
            return
        self.at(row["timestamp"])
        kind, payload = row["message"]["type"], row["message"]["payload"]
        if kind == "TurnBegin":
            self.prompt(words_of(payload["user_input"]))
        elif kind == "ToolCall":
            self.call(payload["id"], payload["function"]["name"], payload["function"]["arguments"])
        elif kind == "ToolCallPart":
            self.go_on(payload["arguments_part"] or "")
        elif kind == "ToolResult":
            self.result(payload["tool_call_id"], failed=payload["return_value"]["is_error"])
        else:
            self.other(kind, _CLI_OTHERS)


class KimiCode(Reader):
    """`sessions/<key>/<run>/agents/<name>/wire.jsonl`, where all but `main` are subagents."""

    agent = "kimi"

    def __init__(self, path: Path, root: str) -> None:
        super().__init__(path, root)
        if path.parent.parent.name == "agents":
            session = path.parents[2]
            self.run, self.is_subagent = session.name, path.parent.name != "main"
            self.cwd = _indexed_folder(session)

    @staticmethod
    def usual_places() -> Iterable[Path]:
        return files(home_of("KIMI_CODE_HOME", ".kimi-code"), "sessions/*/*/agents/*/wire.jsonl")

    @staticmethod
    def knows(row: Json) -> bool:
        return "time" in row and "." in str(row.get("type"))

    def parents(self) -> Iterable[Path]:
        return [self.path.parent.parent / "main" / "wire.jsonl"]

    def read(self, row: Json) -> None:
        kind, event = row["type"], row.get("event", {})
        self.at(row.get("time", self.time * 1000) / 1000)
        is_own = self.is_subagent or row.get("origin", {}).get("kind") == "user"
        if kind == "config.update" and row.get("cwd"):
            self.cwd = text(row["cwd"])
        elif kind == "turn.prompt" and is_own:
            self.prompt(words_of(row["input"]))
        elif event.get("type") == "tool.call":
            self.call(event["toolCallId"], event["name"], event["args"])
        elif event.get("type") == "tool.result":
            self.result(event["toolCallId"], failed=bool(event["result"].get("isError")))
        else:
            self.other(kind.partition(".")[0], _CODE_FAMILIES)


def _folder_of_hash(home: Path, digest: str, root: str) -> str:
    """A folder that is not found gets a name of its own, and so is no project's."""
    folders = [root]
    with suppress(OSError, *SHAPE_ERRORS):
        listed = json.loads((home / "kimi.json").read_bytes())["work_dirs"]
        folders += [text(each["path"]) for each in listed]
    for folder in folders:
        if md5(folder.encode(errors="replace"), usedforsecurity=False).hexdigest() == digest:
            return folder
    return str(home / digest)


def _indexed_folder(session: Path) -> str:
    index = session.parent.parent.parent / "session_index.jsonl"
    with suppress(OSError), index.open("rb") as lines:
        for line in lines:
            with suppress(*SHAPE_ERRORS):
                if Path((row := json.loads(line))["sessionDir"]).name == session.name:
                    return text(row["workDir"])
    return ""
