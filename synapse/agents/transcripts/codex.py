"""Codex, in its legacy and its paginated mode. It edits by patches, and reads through the shell."""

import os
from collections.abc import Iterable
from pathlib import Path

from synapse.agents.hunks import hunks_of_diff
from synapse.agents.touches import Json, Touch, has_failed, text, words_of
from synapse.agents.transcripts.reader import Reader, files, home_of

_OTHERS = frozenset({"compacted", "event_msg", "response_item", "world_state"})


class Codex(Reader):
    """An edit's own event is believed before the call and its output, which repeat it."""

    agent = "codex"

    @staticmethod
    def usual_places() -> Iterable[Path]:
        return _rollouts(home_of("CODEX_HOME", ".codex"), "")

    @staticmethod
    def knows(row: Json) -> bool:
        return row.get("type") == "session_meta"

    def parents(self) -> Iterable[Path]:
        homes = (p.parent for p in self.path.parents if p.name.endswith("sessions"))
        return _rollouts(next(homes, self.path.parent), self.run)

    def read(self, row: Json) -> None:
        kind, payload = row["type"], row["payload"]
        self.at(row["timestamp"])
        if kind == "session_meta":
            self._header(payload)
        elif kind == "turn_context":
            self.cwd = text(payload.get("cwd", self.cwd))
        elif kind not in _OTHERS or not self._understands(payload.get("item") or payload):
            self.other(kind, _OTHERS)

    def _header(self, header: Json) -> None:
        if self.cwd:  # a fork replays its parent's header
            self.skip("no-action")
            return
        source = header.get("source")
        subagent = source.get("subagent") if isinstance(source, dict) else None
        spawn = subagent.get("thread_spawn", {}) if isinstance(subagent, dict) else {}
        self.run = text(spawn.get("parent_thread_id") or header["id"])
        self.cwd, self.is_subagent = text(header["cwd"]), "parent_thread_id" in spawn

    def _understands(self, item: Json) -> bool:
        kind, call = item.get("type"), item.get("call_id") or item.get("id", "")
        if kind == "user_message":
            self.prompt(text(item["message"]))
        elif kind == "UserMessage":
            self.prompt(words_of(item["content"]))
        elif kind in ("custom_tool_call", "function_call"):
            self.call(call, item["name"], item.get("input") or item.get("arguments"))
        elif kind in ("custom_tool_call_output", "function_call_output"):
            self.result(call, failed=has_failed(item["output"]))
        elif item.get("status") == "in_progress":
            return False
        elif kind in ("patch_apply_end", "FileChange"):
            self._ended(call, item, [_changed(*each) for each in item["changes"].items()])
        elif kind in ("exec_command_end", "CommandExecution"):
            commands = [each for each in item.get("parsed_cmd", ()) if each["type"] == "read"]
            self._ended(call, item, [Touch("read", text(each["path"])) for each in commands])
        else:
            return False
        return True

    def _ended(self, call: str, item: Json, touches: list[Touch]) -> None:
        is_complete = item.get("status", "completed") == "completed"
        if is_complete and item.get("success", True) and not item.get("exit_code"):
            self.done(call, touches, os.path.join(self.cwd, item.get("cwd") or ""))
        else:
            self.call(call, "", None)
            self.result(call, failed=True)


def _changed(path: str, change: Json) -> Touch:
    if change["type"] == "add":
        return Touch("edit", text(path), content=text(change["content"]), before="")
    if change["type"] == "delete":
        return Touch("edit", text(path), content="")
    hunks = hunks_of_diff(text(change["unified_diff"]).partition("\n\nMoved to: ")[0])
    if moved_to := change.get("move_path"):
        return Touch("edit", text(moved_to), hunks=hunks, moved_from=text(path))
    return Touch("edit", text(path), hunks=hunks)


def _rollouts(home: Path, thread: str) -> Iterable[Path]:
    name = f"rollout-*{thread}*" if thread else "rollout-*"
    return files(home, f"*sessions/**/{name}.jsonl", f"*sessions/**/{name}.jsonl.zst")
