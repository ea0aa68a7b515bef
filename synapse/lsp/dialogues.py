"""The rune commands that ask the user for the rest, by means that every client has.

The protocol has no text box. So a rune is written as a commit message is: in a scratch file that
the client is asked to open, each save of which is taken as the rune's text. The file is watched
here, since a client may not send us its events.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Final

from lsprotocol import types

from synapse.lsp import runes
from synapse.lsp.arguments import Named, declare, runes_named
from synapse.lsp.server import Server
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError, SynapseError
from synapse.model.notes import Rune
from synapse.system.terminal import printable

ASK_ADD: Final = "synapse.askAddRune"
ASK_EDIT: Final = "synapse.askEditRune"
ASK_MOVE: Final = "synapse.askMoveRune"
ASK_DELETE: Final = "synapse.askDeleteRune"
ASK_ACTION: Final = "synapse.askRuneAction"
MOVE_HERE: Final = "Move the rune here"

_LOOK_SECONDS = 0.25


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    declare(server, ASK_ADD, ask_add, "symbol")
    declare(server, ASK_EDIT, ask_edit, "rune id")
    declare(server, ASK_MOVE, ask_move, "rune id")
    declare(server, ASK_DELETE, ask_delete, "rune id")
    declare(server, ASK_ACTION, ask_action, "rune id")


def ask_add(ls: Server, symbol: Named) -> str:
    """Open an empty draft for a new rune. Gives its URI."""
    found = symbol.project.index.symbol(symbol.spelling)
    return _Draft(ls, Named(symbol.project, found.id), None).open(ls)


def ask_edit(ls: Server, named: Named) -> str:
    """Open a draft with a rune's text. Gives its URI."""
    rune = _rune(named)
    return _Draft(ls, Named(named.project, rune.symbol), rune).open(ls)


def ask_move(ls: Server, named: Named) -> None:
    """Pick a rune up. Until it is put down, a code action on each symbol offers that."""
    named.project.moving = _rune(named)
    ls.show(f"Go to the symbol that should have the rune, and choose the action “{MOVE_HERE}”.")


def ask_delete(ls: Server, named: Named) -> None:
    """Delete a rune if the user agrees."""
    question = f"Delete this rune for good? {_rune(named).text}"
    _choose(ls, question, named, {"Delete": runes.delete_rune, "Keep": lambda *_: None})


def ask_action(ls: Server, named: Named) -> None:
    """Show a rune in full, with what can be done to it."""
    rune = _rune(named)
    choices: dict[str, Callable[[Server, Named], object]] = {}
    if rune.status == "stale":
        choices["Confirm"] = runes.confirm_rune
    choices |= {"Edit": ask_edit, "Move": ask_move}
    if not rune.shared:
        choices["Share"] = runes.share_rune
    _choose(ls, rune.text, named, choices | {"Delete": ask_delete})


class _Draft:
    """A scratch file. Its first save adds the rune, if that is new, and the others edit it."""

    def __init__(self, ls: Server, symbol: Named, rune: Rune | None) -> None:
        self._symbol, self._rune = symbol, rune
        self._path = Path(mkdtemp(dir=ls.scratch.name)) / "rune.md"
        self._saved = f"{rune.text}\n".encode(errors="replace") if rune else b""
        self._path.write_bytes(self._saved)

    def open(self, ls: Server) -> str:
        ls.later(_LOOK_SECONDS, self._look)
        ls.on_leaving.append(partial(self._take_save, ls))
        uri = self._path.as_uri()
        if ls.client_can("window.show_document.support"):
            ls.window_show_document(types.ShowDocumentParams(uri=uri, take_focus=True))
        else:
            ls.show(f"Write the rune in {self._path}, and save that file.")
        return uri

    def _look(self, ls: Server) -> None:
        ls.later(_LOOK_SECONDS, self._look)
        self._take_save(ls)

    def _take_save(self, ls: Server) -> None:
        known, project = self._saved, self._symbol.project
        with suppress(OSError):  # it is gone for a moment in some editors' saves
            self._saved = self._path.read_bytes()
        if self._saved == known or not (text := decode(self._saved).strip()):
            return
        try:
            if not project.is_open:
                raise InvalidInputError(f"{project.index.root} has left the workspace")
            if self._rune:
                runes.edit_rune(ls, Named(project, self._rune.id), text)
            else:
                self._rune = runes.add_rune(ls, self._symbol, text)
        except SynapseError as error:
            ls.warn(f"the rune was not saved: {error}")


def _rune(named: Named) -> Rune:
    found = runes_named(named.project, named.spelling)
    if len(found) != 1:
        raise InvalidInputError(f"{len(found)} runes have an id that starts {named.spelling!r}")
    return found[0]


def _choose(
    ls: Server, question: str, rune: Named, choices: dict[str, Callable[[Server, Named], object]]
) -> None:
    def answered(choice: types.MessageActionItem | None) -> None:
        try:
            if choice and choice.title in choices and rune.project.is_open:
                choices[choice.title](ls, rune)
        except SynapseError as error:
            ls.warn(str(error))

    actions = [types.MessageActionItem(title) for title in choices]
    params = types.ShowMessageRequestParams(types.MessageType.Info, printable(question), actions)
    ls.window_show_message_request(params, answered)
