"""The command that writes the map."""

import os
import webbrowser
from argparse import Namespace
from pathlib import Path

from synapse.cli.command import JSON, REFRESH, argument, command
from synapse.cli.output import print_json, progress_bar, say, warn
from synapse.index import Index
from synapse.model.errors import StorageError
from synapse.system.files import write_whole
from synapse.system.paths import view_file
from synapse.view.atlas import survey
from synapse.view.page import render


@command(
    argument("-o", "--output", metavar="FILE", help="where to write it (.synapse/view.html)"),
    argument("--open", action="store_true", help="open it in the browser"),
    JSON,
    REFRESH,
    example="synapse view --open",
)
def view(index: Index, args: Namespace) -> None:
    """Write the map, and print where it is."""
    with progress_bar() as progress:
        atlas = survey(index, progress, warn)
    page = render(atlas)
    path = Path(args.output).absolute() if args.output else Path(view_file(str(index.root)))
    try:
        if args.output:
            path.write_bytes(page)
        else:
            write_whole(path, page)
    except OSError as error:
        raise StorageError(
            f"cannot write {path}: {error.strerror}; name another file with -o"
        ) from error
    if args.json:
        shown = os.fsencode(path).decode(errors="replace")
        counts = {"symbols": len(atlas.places), "runes": len(atlas.runes)}
        print_json({"path": shown, "bytes": len(page), **counts})
    else:
        say(str(path))
    if args.open and not webbrowser.open(path.as_uri()):
        warn("no browser was found: open the file by hand, or name one in BROWSER")
