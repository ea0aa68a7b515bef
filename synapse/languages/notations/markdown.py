"""Markdown by what it shows, whatever its bullets, emphasis marks, escapes and line lengths."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from synapse.languages.notations import notation, usual_language
from synapse.languages.notations.notation import Notation

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_COMMENT = re.compile(r"<!--.*?-->", re.S)
_WORD_OR_MARK = re.compile(r"\w+|\S")


def _canonical(text: str) -> Iterator[str]:
    found: dict[str, Any] = {}
    tokens = _parser().parse(text, found)
    if tokens and tokens[0].type == "heading_open":  # that is a section's name
        tokens = tokens[3:]
    yield from _shown(tokens)
    for label, link in found.get("references", {}).items():
        yield from (label, link["href"], link["title"])


def _shown(tokens: "Iterable[Token]") -> Iterator[str]:
    for token in tokens:
        if token.type == "inline":
            yield from _shown(token.children or ())
        elif token.type in ("text", "html_block", "html_inline"):
            yield from _WORD_OR_MARK.findall(_COMMENT.sub("", token.content))
        elif token.type in ("fence", "code_block"):
            yield from _code(token.info.strip().partition(" ")[0], token.content)
        elif token.type != "softbreak":
            yield from (token.type, token.content, *map(str, token.attrs.values()))


def _code(label: str, code: str) -> list[str]:
    """Formatters reach into a block whose language they know."""
    if canonical := notation(usual_language(f"block.{label}") or label).canonical:
        with suppress(ValueError):
            return [label, *canonical(code)]
    return [label, *_WORD_OR_MARK.findall(code)]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable(["table", "strikethrough"])


NOTATION = Notation(canonical=_canonical)
