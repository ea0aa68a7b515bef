"""From a save to the answer that shows it, through a running server; and memory over many saves."""

import json
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.corpora import scratch_copy

_TARGET = "\n\ndef benchmark_target():\n    return 1\n"
# What ends the file after even and odd saves: a call comes and goes, or its function is renamed.
_EDITS = {
    "body": (
        "def caller():\n    return {0}, benchmark_target()\n",
        "def caller():\n    return {0}, 1\n",
    ),
    "rename": ("def caller_{0}():\n    return benchmark_target()\n",) * 2,
}


class Client:
    """JSON-RPC with a server: after headers for `lsp`, a message to a line for `mcp`."""

    def __init__(self, root: Path, protocol: str) -> None:
        command = [sys.executable, "-P", "-m", "synapse", "-C", str(root), protocol]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self._stdin, self._stdout = self.process.stdin, self.process.stdout
        self._headers, self._count = protocol == "lsp", 0

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        header = b"Content-Length: %d\r\n\r\n" % len(body)
        self._stdin.write(header + body if self._headers else body + b"\n")
        self._stdin.flush()

    def ask(self, method: str, **params: object) -> Any:
        self._count += 1
        self.send(id=self._count, method=method, params=params)
        while line := self._stdout.readline():
            if self._headers:
                while self._stdout.readline().strip():
                    pass
                line = self._stdout.read(int(line.split(b":")[1]))
            if (message := json.loads(line)).get("id") == self._count:
                return message["result"]
        raise SystemExit("the server has gone")

    def usage(self) -> str:
        """Of the server and all its children."""
        own, resident, seconds = psutil.Process(self.process.pid), 0, 0.0
        for process in own, *own.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                resident += process.memory_info().rss
                seconds += sum(process.cpu_times()[:4])
        return f"{resident / 1e6:6.1f} MB resident, {seconds:6.1f} s of CPU"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default="django")
    parser.add_argument("--file", default="django/db/models/query.py", help="the Python file saved")
    parser.add_argument("--saves", type=int, default=50)
    parser.add_argument("--server", choices=["lsp", "mcp"], default="lsp")
    parser.add_argument("--edit", choices=_EDITS, default="body")
    args = parser.parse_args()
    with scratch_copy(args.corpus) as root:
        file = root / args.file
        text = file.read_text("utf-8") + _TARGET
        file.write_text(text, "utf-8")
        client = Client(root, args.server)
        with client.process:
            connect = _editor if args.server == "lsp" else _agent
            _measure(client, file, text, args.edit, args.saves, connect(client, root, args.file))


def _measure(
    client: Client, file: Path, text: str, edit: str, saves: int, callers: Callable[[], str]
) -> None:
    """Besides its `edit`, each save shifts every symbol of the file."""
    times = []
    for save in range(saves + 1):
        began = time.perf_counter()
        ending = _EDITS[edit][save % 2].format(save)
        file.write_text("\n" * (save % 2) + text + ending, "utf-8")
        caller = f":{ending.split()[1].removesuffix('():')}:function"
        while (caller in callers()) != ("benchmark_target" in ending):
            pass
        times.append(time.perf_counter() - began)
        if save and save % max(saves // 10, 1) == 0:
            print(f"after {save:>5} saves: {client.usage()}", flush=True)
    first, *rest = times
    rest.sort()
    print(
        f"first index and answer {first:.1f} s; save to answer: median"
        f" {statistics.median(rest):.3f} s, 95% {rest[len(rest) * 95 // 100]:.3f} s,"
        f" most {rest[-1]:.3f} s"
    )


def _editor(client: Client, root: Path, path: str) -> Callable[[], str]:
    client.ask("initialize", processId=None, rootUri=root.as_uri(), capabilities={})
    client.send(method="initialized", params={})
    start = {"line": 0, "character": 0}
    item = {"name": "benchmark_target", "kind": 12, "uri": (root / path).as_uri()} | {
        "range": {"start": start, "end": start},
        "selectionRange": {"start": start, "end": start},
        "data": f"{path}:benchmark_target:function",
    }
    state, seen = root / ".synapse" / "db" / "index_state.json", b""

    def callers() -> str:
        """Asked once for each generation: no editor keeps a server busy with one question."""
        nonlocal seen
        while not state.exists() or (now := state.read_bytes()) == seen:
            time.sleep(0.005)
        seen = now
        return str(client.ask("callHierarchy/incomingCalls", item=item))

    return callers


def _agent(client: Client, root: Path, path: str) -> Callable[[], str]:
    own = {"name": "benchmark", "version": "1"}
    client.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=own)
    client.send(method="notifications/initialized")
    arguments = {"symbol": f"{path}:benchmark_target:function"}
    return lambda: str(client.ask("tools/call", name="synapse_show", arguments=arguments))


if __name__ == "__main__":
    main()
