"""The command that installs and removes git hooks."""

from argparse import Namespace

from synapse.cli.command import JSON, Group, command
from synapse.cli.output import CYAN, DIM, print_json, table
from synapse.index import Index
from synapse.system.git.hooks import Hook, Hooks


@command(JSON, example="synapse hooks install")
def _install(index: Index, args: Namespace) -> None:
    _show(Hooks(str(index.root)).install(), args)


@command(JSON, example="synapse hooks uninstall")
def _uninstall(index: Index, args: Namespace) -> None:
    _show(Hooks(str(index.root)).uninstall(), args)


hooks = Group(
    {
        "install": (_install, "reindex in the background after commits, checkouts and merges"),
        "uninstall": (_uninstall, "put the hooks back as they were"),
    }
)


def _show(done: list[Hook], args: Namespace) -> None:
    if args.json:
        print_json({"hooks": done})
    else:
        rows = ((h.action, h.path, f"then runs {h.kept}" if h.kept else "") for h in done)
        table(rows, ("", CYAN, DIM))
