"""The commands for coding agents."""

from argparse import Namespace
from typing import TYPE_CHECKING

from synapse.cli.command import JSON, REFRESH, Group, argument, command
from synapse.cli.hook import Hook
from synapse.cli.output import BOLD, DIM, YELLOW, print_json, progress_bar, say, table, warn
from synapse.model.errors import InvalidInputError
from synapse.model.phrases import count

if TYPE_CHECKING:
    from synapse.index import Index
    from synapse.model.agents import AgentRun


@command(
    argument("name", metavar="NAME", help="claude-code, codex, gemini, cursor or kimi"),
    argument("--write", action="store_true", help="merge them into the agent's files"),
    JSON,
    example="synapse agent setup claude-code --write",
    creates=True,
)
def _setup(index: "Index", args: Namespace) -> None:
    setup = index.agents.setup(args.name, write=args.write)
    if args.json:
        print_json(setup)
        return
    for file in setup.files:
        if args.write:
            say(f"{file.path}: {'written' if file.changed else 'it has these settings already'}")
        else:
            say(file.path, BOLD)
            say(file.text)
    for note in setup.notes:
        warn(note)


@command(
    argument("paths", metavar="PATH", nargs="*", help="a transcript, or a folder of them"),
    JSON,
    REFRESH,
    example="synapse agent import",
    waits=True,
)
def _import(index: "Index", args: Namespace) -> None:
    with progress_bar() as progress:
        report = index.agents.import_(args.paths, progress=progress)
    if args.json:
        print_json(report)
        return
    new = f"{count(report.edits, 'edit')} and {count(report.reads, 'read')}"
    say(f"Imported {new}, of {count(report.runs, 'run')}.")
    rows = [(str(each.count), each.code, each.samples[0]) for each in report.diagnostics]
    table(rows, ("", YELLOW, DIM), indent="  ")


@command(JSON, example="synapse agent runs")
def _runs(index: "Index", args: Namespace) -> None:
    runs = index.agents.runs()
    if args.json:
        print_json({"runs": runs})
    elif runs:
        table(map(_run_row, runs), (DIM, "", YELLOW, DIM))
    else:
        say("No run is recorded: `synapse agent setup` and `synapse agent import` bring them.")


@command(
    argument("runs", metavar="RUN", nargs="*", help="a run's id, or the start of it"),
    argument("--all", action="store_true", help="every run"),
    JSON,
    example="synapse agent forget --all",
)
def _forget(index: "Index", args: Namespace) -> None:
    if args.all == bool(args.runs):
        raise InvalidInputError("give either some runs or --all")
    runs = index.agents.forget_all() if args.all else index.agents.forget(args.runs)
    if args.json:
        print_json({"runs": runs})
    else:
        say(f"Forgot {count(len(runs), 'run')}.")


def _run_row(run: "AgentRun") -> tuple[str, ...]:
    deeds = f"{count(run.edits, 'edit')}, {count(run.reads, 'read')}"
    return run.last[:10], run.agent, run.run, deeds, run.request


agent = Group(
    {
        "hook": (Hook(), "answer one event of an agent's hook, given as JSON on standard input"),
        "setup": (_setup, "print an agent's hook and MCP settings, or merge them in"),
        "import": (_import, "record the reads and edits in agents' transcripts"),
        "runs": (_runs, "list the recorded runs"),
        "forget": (_forget, "delete what was recorded of some runs"),
    }
)
