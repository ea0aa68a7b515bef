"""The commands that change a rune. Each is given all that it needs, and answers with the rune."""

from typing import Final

from synapse.lsp.arguments import Named, declare
from synapse.lsp.server import Server
from synapse.lsp.ticker import refresh
from synapse.model.errors import InvalidInputError
from synapse.model.notes import Rune
from synapse.system.terminal import one_line

CONFIRM_RUNE: Final = "synapse.confirmRune"
MOVE_RUNE: Final = "synapse.moveRune"
SHARE_RUNE: Final = "synapse.shareRune"


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    declare(server, "synapse.addRune", add_rune, "symbol", "text")
    declare(server, "synapse.editRune", edit_rune, "rune id", "text")
    declare(server, CONFIRM_RUNE, confirm_rune, "rune id")
    declare(server, MOVE_RUNE, move_rune, "rune id", "symbol")
    declare(server, SHARE_RUNE, share_rune, "rune id")
    declare(server, "synapse.deleteRune", delete_rune, "rune id")


def add_rune(ls: Server, symbol: Named, text: str) -> Rune:
    """Put a rune on a symbol."""
    rune = symbol.project.index.runes.add(symbol.spelling, text)
    ls.show(f"Added a rune to {one_line(rune.symbol)}.")
    return _changed(ls, rune)


def edit_rune(ls: Server, rune: Named, text: str) -> Rune:
    """Replace a rune's text."""
    return _changed(ls, rune.project.index.runes.edit(rune.spelling, text))


def confirm_rune(ls: Server, rune: Named) -> Rune:
    """Say that a stale rune still holds."""
    return _changed(ls, rune.project.index.runes.confirm(rune.spelling))


def move_rune(ls: Server, rune: Named, symbol: Named) -> Rune:
    """Put a rune on another symbol of its project."""
    if rune.project is not symbol.project:
        raise InvalidInputError("a rune cannot move to another project")
    moved = rune.project.index.runes.move(rune.spelling, symbol.spelling)
    rune.project.moving = None
    return _changed(ls, moved)


def share_rune(ls: Server, rune: Named) -> Rune:
    """Put a rune in `.runes/`."""
    (shared,) = rune.project.index.runes.share([rune.spelling])
    ls.show("The rune is in .runes/ now. Commit that folder to share it.")
    return _changed(ls, shared)


def delete_rune(ls: Server, rune: Named) -> Rune:
    """Delete a rune for good."""
    return _changed(ls, rune.project.index.runes.remove(rune.spelling))


def _changed(ls: Server, rune: Rune) -> Rune:
    ls.later(0, refresh)  # after the answer, which a fault in the refresh must not spoil
    return rune
