"""The command line: each command parses its arguments, calls its twin on `Index`, and prints.

Nothing is computed here, so the library, the servers and the terminal give the same answers.
`COMMANDS` says which module has each command, and only that module is loaded: most commands take
less time to answer than all the modules would take to import. `command.py` has the decorator that
declares one, and whatever is printed goes through `output.py`, which disarms terminal escapes.
"""

import gc
import os
import sys
from argparse import (
    REMAINDER,
    SUPPRESS,
    Action,
    ArgumentParser,
    ArgumentTypeError,
    RawDescriptionHelpFormatter,
)
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Final, NoReturn

from synapse.cli.command import Command, Parser
from synapse.cli.output import warn
from synapse.model.errors import SynapseError
from synapse.system.terminal import is_closed_pipe, set_up_streams

# For each module: its commands, each a `Command` of that name there, and what they do.
COMMANDS: Final = {
    "indexing": {
        "reindex": "index the project, or bring its index up to date",
        "status": "say what the index holds and what it could not read",
        "export": "print every symbol and edge",
        "cypher": "run one read-only Cypher statement",
        "doctor": "check the index, the runes and the hooks, and say how to mend them",
    },
    "navigation": {
        "symbols": "list the symbols of a file",
        "callers": "list who calls a symbol",
        "callees": "list what a symbol calls",
    },
    "questions": {
        "search": "find symbols by their names, paths, signatures and docs",
        "show": "show a symbol with its source, neighbours, runes and heat",
        "impact": "list what a change to a symbol could break",
        "changes": "say what a diff changed, what it broke, and what to test",
    },
    "structure": {
        "path": "find how one symbol leads to another",
        "flows": "list the entry points and what they reach",
        "communities": "group the symbols that belong together",
    },
    "notes": {
        "rune": "write and read notes on symbols",
        "sigil": "keep titled groups of symbols",
    },
    "transfer": {"memory": "share, export, import, merge or adopt runes, sigils and heat"},
    "history": {
        "heat": "list the symbols that are edited most",
        "cochange": "list what usually changes with a symbol",
        "history": "list a symbol's commits and former ids",
    },
    "knowledge": {
        "decision": "list, search and tie decision records",
        "docs": "check that the docs cite no symbol that has gone",
        "wiki": "write cited pages about the project",
        "forecast": "list what will probably have to change too",
    },
    "migration": {"migrate": "rekey stores that were written under older id schemes"},
    "hooks": {"hooks": "install or remove git hooks that keep the index up to date"},
    "live": {
        "watch": "keep the index up to date as files are saved",
        "lsp": "serve an editor over the Language Server Protocol",
        "mcp": "serve a coding agent over the Model Context Protocol",
    },
    "agents": {"agent": "tell coding agents what they need, and record what they do"},
    "view": {"view": "write a map of the project as one HTML file"},
}
_SUMMARIES = {name: text for group in COMMANDS.values() for name, text in group.items()}


def main() -> NoReturn:
    """The entry point of the `synapse` program."""
    gc.set_threshold(100_000, 20, 100)  # the default spends much of a first index collecting
    set_up_streams()
    status = run(sys.argv[1:])
    gc.freeze()  # or the interpreter would collect it all on its way out
    sys.exit(status)


def run(argv: Sequence[str]) -> int:
    """Run a command line, and give its exit status."""
    if not argv:
        main_parser().print_help(sys.stderr)
        return 2
    top = main_parser().parse_args(argv)
    command, parser = load(top.command)
    if [top.command, *top.arguments[:1]] == ["agent", "hook"]:  # any other status may block a tool
        with suppress(OSError):
            os.chdir(top.folder or ".")
        return command.run(parser.parse_known_args(top.arguments)[0])
    try:
        if top.folder:
            os.chdir(top.folder)
        status = command.run(parser.parse_args(top.arguments))
        sys.stdout.flush()
    except (SynapseError, OSError) as error:
        if is_closed_pipe(error):  # the reader has what it wanted, as `head` does
            with suppress(OSError, ValueError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        warn(str(error))
        return 1
    except KeyboardInterrupt:
        warn("interrupted")
        return 130
    return status


def load(name: str) -> tuple[Command, ArgumentParser]:
    """Import a command, and make the parser of its arguments."""
    module = next(module for module, commands in COMMANDS.items() if name in commands)
    command: Command = getattr(import_module(f"{__name__}.{module}"), name)
    return command, command.parser(f"synapse {name}", _SUMMARIES[name])


def main_parser() -> ArgumentParser:
    """The parser of what comes before a command's own arguments."""
    listing = "".join(f"\n  {name:<12} {text}" for name, text in _SUMMARIES.items())
    parser = Parser(
        prog="synapse",
        usage="synapse [-C DIR] COMMAND [ARGUMENT ...]",
        description="A code graph whose symbols keep their identity, and their notes.",
        epilog=f"commands:{listing}\n\n`synapse COMMAND --help` gives a command's options.",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("-C", dest="folder", metavar="DIR", help="run as if started in DIR")
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    parser.add_argument("command", type=_known, metavar="COMMAND", help="see below")
    parser.add_argument("arguments", nargs=REMAINDER, help=SUPPRESS).required = False
    return parser


def _known(name: str) -> str:
    if name in _SUMMARIES:
        return name
    from difflib import get_close_matches

    near = get_close_matches(name, _SUMMARIES, 1)
    hint = f"did you mean {near[0]!r}?" if near else "`synapse --help` lists them"
    raise ArgumentTypeError(f"there is no command {name!r}; {hint}")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("synapse", version("synapse-codegraph"))
        parser.exit()
