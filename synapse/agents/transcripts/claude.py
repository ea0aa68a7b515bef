"""Claude Code: a row is a message, whose blocks are text, calls and results."""

from collections.abc import Iterable
from pathlib import Path

from synapse.agents.touches import Json, text, words_of
from synapse.agents.transcripts.reader import Reader, files, home_of

_OTHERS = frozenset(
    {"progress", "system", "summary", "file-history-snapshot", "queue-operation", "attachment"}
    | {"pr-link", "custom-title", "ai-title", "last-prompt", "permission-mode", "agent-name"}
)
_NO_PROMPTS = (
    "<command-",
    "<local-command-",
    "<bash-",
    "<task-notification>",
    "<system-reminder>",
    "<ide_",
    "[Request int",
)


class ClaudeCode(Reader):
    """A subagent's rows have their parent's session."""

    agent = "claude-code"

    @staticmethod
    def usual_places() -> Iterable[Path]:
        return files(home_of("CLAUDE_CONFIG_DIR", ".claude") / "projects", "**/*.jsonl")

    @staticmethod
    def knows(row: Json) -> bool:
        return "sessionId" in row and "type" in row

    def parents(self) -> Iterable[Path]:
        return (folder / f"{self.run}.jsonl" for folder in self.path.parents)

    def read(self, row: Json) -> None:
        if row.get("type") not in ("user", "assistant"):
            self.other(row.get("type"), _OTHERS)
            return
        self.run, self.cwd = text(row["sessionId"]), text(row.get("cwd", self.cwd))
        self.is_subagent |= bool(row.get("isSidechain")) and not self.prompts
        self.at(row["timestamp"])
        content = row["message"]["content"]
        blocks = [{"text": content}] if isinstance(content, str) else content
        tools = [block for block in blocks if block.get("type") in ("tool_use", "tool_result")]
        for block in tools:
            if block["type"] == "tool_use":
                self.call(block["id"], block["name"], block["input"])
            else:
                details = row.get("toolUseResult") if len(tools) == 1 else None
                self.result(
                    block["tool_use_id"], failed=bool(block.get("is_error")), details=details
                )
        if not tools:
            self._talk(row, blocks)

    def _talk(self, row: Json, blocks: list[Json]) -> None:
        words = words_of(
            b for b in blocks if not b.get("text", "").lstrip().startswith(_NO_PROMPTS)
        )
        is_aside = row.get("isMeta") or row.get("isCompactSummary")
        is_delegated = row.get("isSidechain") and not self.is_subagent
        if row["type"] == "user" and words and not (is_aside or is_delegated):
            self.prompt(words)
        else:
            self.skip("no-action")
