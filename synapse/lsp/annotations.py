"""What is known of a symbol, and the hover that tells it."""

import re
from typing import Final, NamedTuple

from lsprotocol import types

from synapse import Located, Sites
from synapse.lsp.problems import runes_on
from synapse.lsp.projects import Project
from synapse.lsp.server import Server
from synapse.model.agents import edit_text
from synapse.model.history import Warmth, heat_text
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS
from synapse.model.notes import Rune
from synapse.model.phrases import count
from synapse.system.terminal import printable

SHOW_IMPACT: Final = "synapse.showImpact"
SHOW_SYMBOL: Final = "synapse.showSymbol"

_CALLED_KINDS = FUNCTION_KINDS | TYPE_KINDS - {"interface", "trait", "type", "enum"}
_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")


class Known(NamedTuple):
    """What is known of a symbol as it was last saved, when its id was `saved_id`."""

    symbol: Located
    saved_id: str
    callers: int
    runes: tuple[Rune, ...]
    warmth: Warmth | None

    def callers_text(self) -> str:
        """As in "2 callers"."""
        return count(self.callers, "caller")

    def heat_text(self) -> str:
        """As in "heat 1.5 (2 edits)"; empty if it was never measured."""
        if self.warmth is None:
            return ""
        return f"heat {heat_text(self.warmth.heat)} ({count(self.warmth.edits, 'edit')})"


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    server.about_file(types.TEXT_DOCUMENT_HOVER, hover)


def hover(ls: Server, project: Project, params: types.HoverParams) -> types.Hover | None:
    """The signature, doc, runes and heat of the name under the cursor."""
    formats = ls.client_can("text_document.hover.content_format") or ()
    markdown = types.MarkupKind.Markdown in formats

    def query(sites: Sites) -> types.Hover | None:
        document = project.places.document(sites, params.text_document.uri)
        mention = project.places.mention(sites, params.text_document.uri, params.position)
        if not (document and mention and mention.symbols):
            return None
        texts = [describe(ls, project, sites, symbol, markdown) for symbol in mention.symbols]
        if mention.inferred:
            texts.append("This call is inferred from how a value without a type is used.")
        kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
        contents = types.MarkupContent(kind=kind, value="\n\n---\n\n".join(texts))
        return types.Hover(contents=contents, range=project.places.range(document, mention.span))

    return project.ask(query)


def describe(ls: Server, project: Project, sites: Sites, symbol: Located, markdown: bool) -> str:
    """Docs and runes stay text: nothing in them becomes a link, an image or a command."""
    own = symbol.definition
    heading, parts = own.signature or f"{own.kind} {own.qualified_name}", [own.doc]
    if saved_id := sites.saved_id(own.id):
        (each,) = known(ls, project, sites, {saved_id: symbol})
        for rune in each.runes:
            label = "Rune (stale)" if rune.status == "stale" else "Rune"
            parts.append(f"{label}: {rune.text}")
        for decision in project.index.serving.decisions_on(sites, saved_id):
            parts.append(f"Decision: {decision.title} ({decision.path})")
        edits = project.index.serving.agent_edits(saved_id)
        parts += [f"Edited by {edit_text(edit)}" for edit in edits[:1]]
        callers = each.callers_text() if each.callers or own.kind in _CALLED_KINDS else ""
        parts.append(" · ".join(filter(None, [saved_id, callers, each.heat_text()])))
    if markdown:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", heading))])
        heading = f"{fence}{sites.language_of(symbol.document.path)}\n{heading}\n{fence}"
        parts = [_MARKUP.sub(r"\\\g<0>", re.sub(r"(?m)^[ \t]+", "", part)) for part in parts]
    return printable("\n\n".join(filter(None, [heading, *parts])))


def known(ls: Server, project: Project, sites: Sites, saved: dict[str, Located]) -> list[Known]:
    """Of symbols by their saved ids."""
    callers, runes = sites.caller_counts(saved), runes_on(ls, project, sites, [*saved])
    warmth = project.index.serving.known_heat(saved)
    return [Known(s, i, callers[i], runes.get(i, ()), warmth.get(i)) for i, s in saved.items()]
