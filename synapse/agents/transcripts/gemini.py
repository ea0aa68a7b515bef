"""Gemini CLI: a message holds its calls with their results, and is written again as it grows."""

import json
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from synapse.agents.touches import Json, text, words_of
from synapse.agents.transcripts.reader import Reader, files, home_of

_OTHERS = frozenset({"info", "error", "warning"})
_FAILED = "error", "cancelled"


class Gemini(Reader):
    """What was rewound stays: the files were edited all the same."""

    agent = "gemini"

    @staticmethod
    def usual_places() -> Iterable[Path]:
        projects = home_of("GEMINI_CLI_HOME", "") / ".gemini" / "tmp"
        return files(projects, "*/chats/**/*.jsonl", "*/chats/session-*.json")

    @staticmethod
    def knows(row: Json) -> bool:
        return "projectHash" in row

    def parents(self) -> Iterable[Path]:
        return files(self.path.parent.parent, f"session-*-{self.run[:8]}.json*")

    def read(self, row: Json) -> None:
        if "projectHash" in row:
            self.is_subagent = row.get("kind") == "subagent"
            self.run = self.path.parent.name if self.is_subagent else text(row["sessionId"])
            self.cwd = self._project(row["projectHash"])
        elif "$set" in row or "$rewindTo" in row:
            self.skip("no-action")
            for message in row.get("$set", {}).get("messages", ()):
                self._message(message)
        else:
            self._message(row)

    def _message(self, message: Json) -> None:
        self.at(message["timestamp"])
        words = words_of(message["content"]) if message["type"] == "user" else ""
        ended = [c for c in message.get("toolCalls", ()) if c["status"] in ("success", *_FAILED)]
        if words and not words.startswith("<session_context>"):
            self.prompt(words)
        elif not ended:
            self.other(message["type"], _OTHERS | {"user", "gemini"})
        for call in ended:
            self.at(call.get("timestamp") or message["timestamp"])
            self.call(call["id"], call["name"], call["args"])
            failed = call["status"] in _FAILED
            self.result(call["id"], failed=failed, details=call.get("resultDisplay"))

    def _project(self, digest: str) -> str:
        """The header has only a hash of the folder. One that is not found is no project's."""
        if digest == sha256(self.root.encode(errors="surrogateescape")).hexdigest():
            return self.root
        for chats in (folder for folder in self.path.parents if folder.name == "chats"):
            with suppress(OSError):
                return (chats.parent / ".project_root").read_text("utf-8").strip()
            with suppress(OSError):
                listed = json.loads((chats.parents[2] / "projects.json").read_bytes())["projects"]
                names = {name: folder for folder, name in listed.items()}
                return text(names.get(chats.parent.name, str(chats)))
            return str(chats)
        return ""
