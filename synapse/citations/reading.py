"""The citations in the text of a Markdown file."""

import re
from bisect import bisect_right
from typing import NamedTuple
from urllib.parse import unquote

from synapse.facts.text import line_starts
from synapse.languages.citing import ELSEWHERE, INLINE, NAME, linked_path

_NO_PROSE = re.compile(
    rb"^[ \t>]*(`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t>]*\1[`~]*[ \t]*$|\Z)|<!--(?s:.*?)-->",
    re.MULTILINE,
)
_DEFINITION = re.compile(rb"^ {0,3}\[[^\]\n]+\]:[ \t]*<?([^\s>]+)", re.MULTILINE)
_LINE_ANCHOR = re.compile(r"L(\d+)")
_FILE_NAME = re.compile(r"[\w./-]+\.\w{1,8}")


class Citation(NamedTuple):
    """`text` on a `line`. It may mean a symbol by `name`, or a file by one of its `paths`.

    A link may point `at` a line of that file.
    """

    text: str
    line: int
    name: str = ""
    paths: tuple[str, ...] = ()
    at: int = 0


def citations(path: str, source: bytes) -> list[Citation]:
    """Those in backticks and in links, outside blocks of code."""
    prose = _NO_PROSE.sub(lambda block: re.sub(rb"[^\n]", b" ", block[0]), source)
    starts, found = line_starts(prose), []
    for match in *INLINE.finditer(prose), *_DEFINITION.finditer(prose):
        group = match.lastgroup or 1
        text = match[group].decode("utf-8", "replace").strip()
        line = bisect_right(starts, match.start(group))
        if group == "code":
            found.append(named(path, text, line))
        elif group != "label":
            found.append(_link(path, text, line))
    return sorted((each for each in found if each), key=lambda each: each.line)


def named(origin: str, text: str, line: int) -> Citation | None:
    """The citation that a text in backticks is, if it has the form of a name or a path."""
    name = NAME.fullmatch(text)
    if name is None:
        return None
    places = (linked_path(origin, name[1]), linked_path("", name[1]))
    paths = tuple(dict.fromkeys(places)) if _FILE_NAME.fullmatch(name[1]) else ()
    return Citation(text, line, "" if "/" in name[1] else name[1], paths)


def _link(origin: str, destination: str, line: int) -> Citation | None:
    path, _, anchor = map(unquote, destination.partition("#"))
    if not path or ELSEWHERE.match(path):
        return None
    at = _LINE_ANCHOR.match(anchor)
    paths = (linked_path(origin, path.partition("?")[0]),)
    return Citation(destination, line, paths=paths, at=int(at[1]) if at else 0)
