"""What can be done where: the lenses above a symbol, and the code actions on it."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from synapse import Sites
from synapse.lsp import dialogues, runes
from synapse.lsp.annotations import SHOW_IMPACT, SHOW_SYMBOL, Known, known
from synapse.lsp.problems import stale_hint
from synapse.lsp.projects import Project
from synapse.lsp.server import Server
from synapse.model.errors import StorageError
from synapse.model.notes import Rune
from synapse.model.phrases import excerpt
from synapse.system.terminal import printable

_QUICK_FIX, _RUNE_ACTION = types.CodeActionKind.QuickFix.value, "rune"
_LENS_WIDTH, _ACTION_WIDTH = 100, 40
_NOTABLE_HEAT = 0.5  # one edit a month ago


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    server.about_file(types.TEXT_DOCUMENT_CODE_LENS, lenses)
    kinds = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, _RUNE_ACTION])
    server.about_file(types.TEXT_DOCUMENT_CODE_ACTION, actions, kinds)


def lenses(
    ls: Server, project: Project, params: types.CodeLensParams
) -> list[types.CodeLens] | None:
    """Callers, heat and runes above each saved symbol that has any to speak of."""

    def query(sites: Sites) -> list[types.CodeLens]:
        symbols = project.places.saved_symbols(sites, params.text_document.uri)
        return [
            types.CodeLens(range=project.places.name(each.symbol).range, command=command)
            for each in known(ls, project, sites, symbols)
            for command in _lens_commands(project, each)
        ]

    return project.ask(query)


def actions(ls: Server, project: Project, params: types.CodeActionParams) -> list[types.CodeAction]:
    """For the symbols named on the range's lines; if there is none, for the one around it.

    The latter only on request: clients also ask by themselves, to light a bulb on each line.
    """
    uri, first, last = params.text_document.uri, params.range.start.line, params.range.end.line
    places = project.places

    def query(sites: Sites) -> list[types.CodeAction]:
        document = places.document(sites, uri)
        if document is None:
            return []
        saved = places.saved_symbols(sites, uri)
        chosen = {
            i: s for i, s in saved.items() if first <= places.name(s).range.start.line <= last
        }
        if not chosen and params.context.trigger_kind != types.CodeActionTriggerKind.Automatic:
            around = places.around(document, params.range.start).definition
            chosen = {i: s for i, s in saved.items() if s.definition.id == around.id}
        return [a for each in known(ls, project, sites, chosen) for a in _actions(project, each)]

    only = params.context.only
    found = [action for action in project.ask(query) or () if not only or action.kind in only]
    return sorted(found, key=lambda action: action.kind != _QUICK_FIX)


def _lens_commands(project: Project, each: Known) -> Iterator[types.Command]:
    symbol = project.reference(each.saved_id)
    if each.callers:
        yield types.Command(each.callers_text(), command=SHOW_IMPACT, arguments=[symbol])
    # Each symbol was edited once, when it was written.
    if each.warmth and each.warmth.edits > 1 and each.warmth.heat >= _NOTABLE_HEAT:
        yield types.Command(each.heat_text(), command=SHOW_SYMBOL, arguments=[symbol])
    for rune in each.runes:
        mark = "⚠ stale:" if rune.status == "stale" else "◆"
        title = f"{mark} {_excerpt(rune, _LENS_WIDTH)}"
        arguments = [project.reference(rune.id)]
        yield types.Command(title, command=dialogues.ASK_ACTION, arguments=arguments)


def _actions(project: Project, each: Known) -> Iterator[types.CodeAction]:
    def action(title: str, command: str, *ids: str) -> types.CodeAction:
        arguments = [project.reference(own_id) for own_id in ids]
        run = types.Command(title, command=command, arguments=arguments)
        return types.CodeAction(title=title, kind=_RUNE_ACTION, command=run)

    def on(rune: Rune, title: str, command: str, *ids: str) -> types.CodeAction:
        return action(f"{title}: {_excerpt(rune, _ACTION_WIDTH)}", command, rune.id, *ids)

    own = each.symbol.definition
    name = each.symbol.document.path if own.kind == "module" else own.qualified_name
    if project.moving:
        yield on(project.moving, dialogues.MOVE_HERE, runes.MOVE_RUNE, each.saved_id)
    for orphan in _orphans(project):
        if each.saved_id in orphan.candidates:
            yield on(orphan, "Put this orphaned rune here", runes.MOVE_RUNE, each.saved_id)
    yield action(printable(f"Add a rune to {name}"), dialogues.ASK_ADD, each.saved_id)
    for rune in each.runes:
        if rune.status == "stale":
            fix = on(rune, "Confirm that this rune still holds", runes.CONFIRM_RUNE)
            fix.kind, fix.diagnostics = _QUICK_FIX, [stale_hint(project, each.symbol, rune)]
            yield fix
        yield on(rune, "Edit rune", dialogues.ASK_EDIT)
        yield on(rune, "Move rune", dialogues.ASK_MOVE)
        if not rune.shared:
            yield on(rune, "Share rune", runes.SHARE_RUNE)
        yield on(rune, "Delete rune", dialogues.ASK_DELETE)


def _orphans(project: Project) -> tuple[Rune, ...]:
    if project.orphans is None:
        with suppress(StorageError):  # `runes_on` has logged it
            project.orphans = project.reader.runes.list(status="orphaned")
    return project.orphans or ()


def _excerpt(rune: Rune, width: int) -> str:
    return printable(excerpt(rune.text, width))
