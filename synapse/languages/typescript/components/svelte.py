"""The blocks of a `.svelte` file, and what its tags, directives and `{#blocks}` mean."""

import re

from synapse.facts.expressions import UNKNOWN, Expr, Scope, Step
from synapse.languages.typescript import names as n
from synapse.languages.typescript.components.blocks import Blocks, Script
from synapse.languages.typescript.components.markup import Attribute, End, Scanner, Span, Tag
from synapse.languages.typescript.components.template import Template

_KEYWORD = re.compile(rb"\s*(:else\s+if\b|[#:/@][a-z]+)\s*")
_EACH = re.compile(rb"(.*)\sas\s+(?!const\b)(.*?)(?:(?<=[\w$\]}\s])\((.*)\))?\s*\Z", re.DOTALL)
_AWAIT = re.compile(rb"(.*?)(?:\s(then|catch)\b(?!\s*[.(])(.*))?\Z", re.DOTALL)
_SNIPPET = re.compile(rb"([\w$]+)[^(]*\((.*)\)", re.DOTALL)
_RUNS_ITS_NAME = frozenset({"use", "transition", "in", "out", "animate"})
_STANDS_FOR_ITS_NAME = frozenset({"bind", "class", "style"})


def split(source: bytes, blocks: Blocks) -> None:
    """Fill `blocks`. A script inside an element is the page's, and not the component's."""
    scanner = Scanner(source, single_braces=True)
    in_head = False
    for piece in scanner:
        if type(piece) is Tag and piece.name in ("script", "style"):
            content = scanner.raw_text(piece)
            if piece.name == "script" and not in_head and not piece.get("src"):
                blocks.scripts.append(Script(piece, content))
            continue
        blocks.template.append(piece)
        if not isinstance(piece, Span) and piece.name == "svelte:head":
            in_head = type(piece) is Tag and not piece.is_whole


def read(template: Template, blocks: Blocks) -> Expr:
    """Read the template, once the scripts have been. Gives an instance of the component."""
    awaited: list[Expr] = []  # by each open `{#await}`
    for piece in blocks.template:
        if isinstance(piece, Tag):
            _read_tag(template, piece)
        elif isinstance(piece, End):
            template.close(piece.name)
        else:
            _read_braces(template, piece, awaited)
    return Scope(template.walker.path)


def _read_tag(template: Template, tag: Tag) -> None:
    template.open(tag.name)
    if tag.name[0].isupper() or "." in tag.name:
        template.call(template.walker.dotted(tag.name.split(".")), tag.at)
    for attribute in tag.attributes:
        _read_attribute(template, attribute)
    if tag.is_whole:
        template.close(tag.name)


def _read_attribute(template: Template, attribute: Attribute) -> None:
    walker = template.walker
    directive, _, name = attribute.name.partition("|")[0].partition(":")
    at = attribute.at + len(directive) + 1
    if directive == "let":
        template.bind(attribute.code[0] if attribute.code else Span(at, at + len(name.encode())))
        return
    if name and directive in _RUNS_ITS_NAME:
        template.call(walker.dotted(name.split(".")), at)
    elif name and directive in _STANDS_FOR_ITS_NAME and attribute.value is None:
        walker.use(name, at)
    for code in attribute.code:
        _read_braces(template, code, [])


def _read_braces(template: Template, code: Span, awaited: list[Expr]) -> None:
    """An expression, or a tag that opens, continues or closes a block."""
    found = _KEYWORD.match(template.walker.source, *code)
    if found is None or (found[1].startswith(b"/") and found.end() < code.end):
        template.expression(code)
        return
    keyword, rest = found[1].decode(), Span(found.end(), code.end)
    if keyword[0] in "/:":
        template.close("{}")
    if keyword == "#snippet":
        _read_snippet(template, rest)
        return
    if keyword[0] in "#:":
        template.open("{}")
    if keyword == "#each":
        _read_each(template, rest)
    elif keyword == "#await":
        awaited.append(_read_await(template, rest))
    elif keyword == "/await":
        del awaited[-1:]
    elif keyword in (":then", ":catch"):
        template.bind(rest, awaited[-1] if awaited and keyword == ":then" else UNKNOWN)
    elif keyword == "@const":
        template.statement(Span(found.start(1) + 1, code.end))
    else:
        template.expression(rest)


def _read_each(template: Template, code: Span) -> None:
    """`items as item, index (key)`."""
    each = _EACH.match(template.walker.source, *code)
    if each is None:
        template.expression(code)
        return
    items = template.expression(Span(*each.span(1)))
    template.bind(Span(*each.span(2)), Step(items, n.ITERATE))
    if each[3]:
        template.expression(Span(*each.span(3)))


def _read_await(template: Template, code: Span) -> Expr:
    """`promise`, or `promise then value`. Gives the value."""
    parts = _AWAIT.match(template.walker.source, *code)
    assert parts is not None
    value = Step(template.expression(Span(*parts.span(1))), n.AWAIT)
    if parts[2]:
        template.bind(Span(*parts.span(3)), value if parts[2] == b"then" else UNKNOWN)
    return value


def _read_snippet(template: Template, code: Span) -> None:
    """`name(parameters)`. The name is known after the block too."""
    snippet = _SNIPPET.match(template.walker.source, *code)
    if snippet:
        template.bind(Span(*snippet.span(1)))
    template.open("{}")
    if snippet:
        template.bind(Span(*snippet.span(2)))
