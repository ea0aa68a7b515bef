"""What the editor shows beside the code: hovers, lenses, and hints for stale runes."""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from lsprotocol import types

from synapse import Located, Sites
from synapse.lsp.server import Server
from synapse.model.agents import edit_text
from synapse.model.errors import StorageError
from synapse.model.history import Warmth, heat_text
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS
from synapse.model.notes import Rune
from synapse.system.terminal import printable

SHOW_IMPACT: Final = "synapse.showImpact"
SHOW_SYMBOL: Final = "synapse.showSymbol"
CONFIRM_RUNE: Final = "synapse.confirmRune"

_CALLED_KINDS = FUNCTION_KINDS | TYPE_KINDS - {"interface", "trait", "type", "enum"}
_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")


class Known(NamedTuple):
    """What is known of a symbol as it was last saved, when its id was `saved_id`."""

    symbol: Located
    saved_id: str
    callers: int
    runes: tuple[Rune, ...]
    warmth: Warmth | None

    def facts(self) -> list[tuple[str, str]]:
        """Each in a few words, with the command that tells more."""
        facts = []
        if self.callers or self.symbol.definition.kind in _CALLED_KINDS:
            facts.append((_count(self.callers, "caller"), SHOW_IMPACT))
        if self.runes:
            stale = sum(rune.status == "stale" for rune in self.runes)
            text = _count(len(self.runes), "rune") + (f" ({stale} stale)" if stale else "")
            facts.append((text, SHOW_SYMBOL))
        if self.warmth:
            text = f"heat {heat_text(self.warmth.heat)} ({_count(self.warmth.edits, 'edit')})"
            facts.append((text, SHOW_SYMBOL))
        return facts


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    server.feature(types.TEXT_DOCUMENT_HOVER)(hover)
    server.feature(types.TEXT_DOCUMENT_CODE_LENS)(lenses)
    kinds = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(actions)


def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    """The signature, doc, runes and heat of the name under the cursor."""
    formats = ls.client_can("text_document.hover.content_format") or ()
    markdown = types.MarkupKind.Markdown in formats

    def query(sites: Sites) -> types.Hover | None:
        document = ls.places.document(sites, params.text_document.uri)
        mention = ls.places.mention(sites, params.text_document.uri, params.position)
        if not (document and mention and mention.symbols):
            return None
        texts = (describe(ls, sites, symbol, markdown) for symbol in mention.symbols)
        kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
        contents = types.MarkupContent(kind=kind, value="\n\n---\n\n".join(texts))
        return types.Hover(contents=contents, range=ls.places.range(document, mention.span))

    return ls.ask(query)


def lenses(ls: Server, params: types.CodeLensParams) -> list[types.CodeLens] | None:
    """Callers, runes and heat above each saved symbol."""

    def query(sites: Sites) -> list[types.CodeLens]:
        return [
            types.CodeLens(
                range=ls.places.name(each.symbol).range,
                command=types.Command(title=title, command=command, arguments=[each.saved_id]),
            )
            for each in _known(ls, sites, _symbols_of(ls, sites, params.text_document.uri))
            for title, command in each.facts()
        ]

    return ls.ask(query)


def actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    """An offer to confirm each stale rune in the range."""
    first, last = params.range.start.line, params.range.end.line
    title = "Confirm that this rune still holds"
    return [
        types.CodeAction(
            title=f"{title}: {hint.data['text'][:50]}",
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[hint],
            command=types.Command(title=title, command=CONFIRM_RUNE, arguments=[hint.data["id"]]),
        )
        for hint in ls.ask(lambda sites: _hints(ls, sites, params.text_document.uri)) or ()
        if hint.data and first <= hint.range.start.line <= last
    ]


def publish_hints(ls: Server) -> None:
    """For the open files whose hints differ from the last ones, and to clear closed ones."""
    opened = ls.places.opened.values()
    hints = ls.ask(lambda sites: {uri: _hints(ls, sites, uri) for uri in opened}) or {}
    for uri in hints.keys() | ls.hinted.keys():
        if (now := hints.get(uri, [])) != ls.hinted.get(uri, []):
            params = types.PublishDiagnosticsParams(uri=uri, diagnostics=now)
            ls.text_document_publish_diagnostics(params)
    ls.hinted = hints


def refresh(ls: Server) -> None:
    """The graph or the runes have changed."""
    publish_hints(ls)
    if ls.client_can("workspace.code_lens.refresh_support"):
        ls.workspace_code_lens_refresh(None)


def describe(ls: Server, sites: Sites, symbol: Located, markdown: bool) -> str:
    """Docs and runes stay text: nothing in them becomes a link, an image or a command."""
    own = symbol.definition
    heading, parts = own.signature or f"{own.kind} {own.qualified_name}", [own.doc]
    for each in _known(ls, sites, [symbol]):
        for rune in each.runes:
            label = "Rune (stale)" if rune.status == "stale" else "Rune"
            parts.append(f"{label}: {rune.text}")
        edits = ls.index.serving.agent_edits(each.saved_id)
        parts += [f"Edited by {edit_text(edit)}" for edit in edits[:1]]
        parts.append(" · ".join([each.saved_id, *(title for title, _ in each.facts())]))
    if markdown:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", heading))])
        heading = f"{fence}{sites.language_of(symbol.document.path)}\n{heading}\n{fence}"
        parts = [_MARKUP.sub(r"\\\g<0>", re.sub(r"(?m)^[ \t]+", "", part)) for part in parts]
    return printable("\n\n".join(filter(None, [heading, *parts])))


def _hints(ls: Server, sites: Sites, uri: str) -> list[types.Diagnostic]:
    document = ls.places.document(sites, uri)
    if document is None:
        return []
    saved = sites.saved_ids_in(document.path)
    return [
        types.Diagnostic(
            range=ls.places.name(symbol).range,
            message=printable(f"The code has changed since this rune was confirmed: {rune.text}"),
            severity=types.DiagnosticSeverity.Hint,
            code="stale-rune",
            source="synapse",
            data={"id": rune.id, "text": printable(rune.text)},
        )
        for saved_id, runes in _runes(ls, sites, saved).items()
        for rune in runes
        if rune.status == "stale"
        for symbol in sites.locate(filter(None, [sites.current_id(saved_id)]))
    ]


def _symbols_of(ls: Server, sites: Sites, uri: str) -> list[Located]:
    document = ls.places.document(sites, uri)
    return [Located(document, each) for each in document.outline] if document else []


def _known(ls: Server, sites: Sites, symbols: Iterable[Located]) -> list[Known]:
    """Of those that have been saved."""
    saved = {i: s for s in symbols if (i := sites.saved_id(s.definition.id))}
    callers, runes = sites.caller_counts(saved), _runes(ls, sites, saved)
    warmth = ls.index.serving.known_heat(saved)
    return [Known(s, i, callers[i], runes.get(i, ()), warmth.get(i)) for i, s in saved.items()]


def _runes(ls: Server, sites: Sites, ids: Iterable[str]) -> dict[str, tuple[Rune, ...]]:
    """The graph answers on, whatever is wrong with `memory.db`."""
    try:
        return ls.index.serving.runes_on(sites, ids)
    except StorageError as error:
        text = f"runes are left out: {error}"
        ls.window_log_message(types.LogMessageParams(type=types.MessageType.Warning, message=text))
        return {}


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
