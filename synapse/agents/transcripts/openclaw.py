"""OpenClaw, whose rows are the same in JSON Lines and in SQLite."""

from collections.abc import Iterable
from pathlib import Path

from synapse.agents.touches import Json, text, words_of
from synapse.agents.transcripts.reader import Reader, files, home_of

_OTHERS = frozenset(
    {"custom", "custom_message", "compaction", "branch_summary", "label", "session_info"}
    | {"model_change", "thinking_level_change"}
)


class OpenClaw(Reader):
    """It works from a folder of its own, so only its paths tell which project it touched."""

    agent = "openclaw"
    roams = True

    @staticmethod
    def usual_places() -> Iterable[Path]:
        agents = home_of("OPENCLAW_STATE_DIR", ".openclaw") / "agents"
        found = files(agents, "*/agent/openclaw-agent.sqlite", "*/sessions/*.jsonl")
        return (path for path in found if not path.name.endswith(".trajectory.jsonl"))

    @staticmethod
    def knows(row: Json) -> bool:
        return row.get("type") in ("session", "message") and "id" in row

    def read(self, row: Json) -> None:
        if row["type"] == "session":
            self.run, self.cwd = text(row["id"]), text(row.get("cwd", ""))
        elif row["type"] == "message":
            self.at(row["timestamp"])
            self._message(row["message"])
        else:
            self.other(row["type"], _OTHERS)

    def _message(self, message: Json) -> None:
        role, content = message["role"], message.get("content", "")
        calls = [] if isinstance(content, str) else [b for b in content if b["type"] == "toolCall"]
        if role == "user":
            self.prompt(words_of(content))
        elif role == "toolResult":
            is_blocked = (message.get("details") or {}).get("status") == "blocked"
            self.result(message["toolCallId"], failed=bool(message.get("isError")) or is_blocked)
        elif not calls:
            self.skip("no-action")
        for call in calls:
            self.call(call["id"], call["name"], call["arguments"])
