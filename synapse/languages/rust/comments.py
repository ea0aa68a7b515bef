"""Doc comments: `///` and `/** */` before an item, `//!` and `/*! */` inside a module."""

import re

from synapse.languages.walker import summary

_OUTER = re.compile(r"(?:^[ \t]*///(?!/).*\n?)+|/\*\*(?![*/])(?s:.*?)\*/", re.MULTILINE)
_INNER = re.compile(r"(?:^[ \t]*//!.*\n?)+|^/\*!(?s:.*?)\*/", re.MULTILINE)
_MARKS = re.compile(r"^[ \t]*(?://[/!]|/\*[*!]|\*(?!/))|\*/\Z", re.MULTILINE)
_LONGEST = 2_000


def item_doc(source: bytes, start: int, end: int) -> str:
    """The first paragraph of the first doc comment between two offsets."""
    return _first_paragraph(_OUTER, source[start : min(end, start + _LONGEST)])


def module_doc(source: bytes) -> str:
    """The first paragraph of a file's own documentation."""
    return _first_paragraph(_INNER, source[:_LONGEST])


def _first_paragraph(pattern: re.Pattern[str], text: bytes) -> str:
    found = pattern.search(text.decode("utf-8", "replace"))
    return summary(_MARKS.sub("", found[0])) if found else ""
