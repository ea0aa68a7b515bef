"""What the agents' hook costs on Django, and what importing a very long transcript takes."""

import json
import subprocess
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from benchmarks.corpora import scratch_copy
from benchmarks.measuring import SYNAPSE, hardware, median_ms, run, run_watched, seconds

_FILE = "django/db/models/query.py"
_LINE = "    def count(self):\n"
_TURN_BYTES = 50_000


def hook(root: Path, number: int, tool: str, **arguments: str) -> float:
    """The wall time of one event, in a run of its own."""
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": f"run-{number}",
        "cwd": str(root),
        "tool_name": tool,
        "tool_use_id": f"call-{number}",
        "tool_input": {"file_path": _FILE, **arguments},
    }

    def call() -> None:
        command, data = [SYNAPSE, "agent", "hook"], json.dumps(event).encode()
        if not subprocess.run(command, input=data, check=True, capture_output=True).stdout:
            raise SystemExit(f"the hook said nothing after {tool}")

    return seconds(call)


def edit(root: Path, number: int) -> dict[str, str]:
    """Add a call to `QuerySet.count`."""
    new, path = f"{_LINE}        self.filter(pk={number})\n", root / _FILE
    path.write_text(path.read_text("utf-8").replace(_LINE, new), "utf-8")
    return {"old_string": _LINE, "new_string": new}


def write_transcript(path: Path, root: Path, megabytes: int) -> None:
    """Claude Code's rows: each turn has a shell command's output, and every tenth a read."""

    def row(kind: str, content: Any) -> str:
        place = {"sessionId": "long", "cwd": str(root), "timestamp": "2026-01-01T00:00:00Z"}
        return json.dumps({"type": kind, "message": {"content": content}} | place) + "\n"

    with path.open("w", encoding="utf-8") as file:
        for turn in range(megabytes * 10**6 // _TURN_BYTES):
            tool = "Bash" if turn % 10 else "Read"
            call = {"type": "tool_use", "id": str(turn), "name": tool, "input": {"path": _FILE}}
            result = {"type": "tool_result", "tool_use_id": str(turn), "content": "x" * _TURN_BYTES}
            file.write(row("user", "Go on") + row("assistant", [call]) + row("user", [result]))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--megabytes", type=int, default=500)
    args = parser.parse_args()
    print(hardware())
    with scratch_copy("django") as root, tempfile.TemporaryDirectory() as scratch:
        run([SYNAPSE, "reindex"], root)
        run([SYNAPSE, "rune", "add", "QuerySet.count", "Uses the cache if it is full."], root)
        times: dict[str, list[float]] = {"read": [], "callers": [], "edit": [], "reindex": []}
        for number in range(args.runs):
            times["callers"].append(run([SYNAPSE, "callers", "QuerySet.count"], root))
            times["read"].append(hook(root, number, "Read"))
            times["edit"].append(hook(root, -1 - number, "Edit", **edit(root, number)))
            edit(root, -1 - number)
            times["reindex"].append(run([SYNAPSE, "reindex"], root))
        for event, command in ("read", "callers"), ("edit", "reindex"):
            ours, theirs = median_ms(times[event]), median_ms(times[command])
            print(f"{event}: {ours:.0f} ms; {command}: {theirs:.0f} ms; ratio {ours / theirs:.2f}")
        write_transcript(long := Path(scratch, "long.jsonl"), root, args.megabytes)
        took, peak = run_watched([SYNAPSE, "agent", "import", str(long)], root)
        print(f"import of {args.megabytes} MB: {took:.1f} s, {peak / 10**6:.0f} MB at the peak")


if __name__ == "__main__":
    main()
