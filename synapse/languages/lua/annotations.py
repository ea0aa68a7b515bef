"""The types that comments give, as the Lua language server writes them: `---@param cart Cart`."""

import re
from collections.abc import Iterator

_BLOCK = re.compile(rb"(?:^[ \t]*---.*\n)+", re.MULTILINE)
_TAG = re.compile(
    r"---\s*@(?:(?P<tag>type|return)|(?P<naming>class|alias|param|field) +"
    r"(?:\(\w+\) *|(?:private|protected|public|package) +)?(?P<name>[\w.]+)\??:?)"
    r" *(?P<type>.*)"
)
_ONE_TYPE = re.compile(r"(?:table<[^,<>]+, *(?P<held>[\w.]+)>|(?P<name>[\w.]+)(?P<list>\[\])?)\??")
_SAYS_NOTHING = re.compile(r"any|nil|table|fun|function|async|unknown|self|[A-Z]")

# What is said of one line: the type that is written, by the tag and the name that it is for.
Annotations = dict[tuple[str, str], str]


def annotations(source: bytes) -> dict[int, Annotations]:
    """By the row that follows each run of comments. One run may describe only one class."""
    found: dict[int, Annotations] = {}
    row = offset = 0
    for block in _BLOCK.finditer(source):
        row, offset = row + source.count(b"\n", offset, block.end()), block.end()
        for each in _TAG.finditer(block[0].decode("utf-8", "replace")):
            key = each["tag"] or each["naming"], each["name"] or ""
            found.setdefault(row, {}).setdefault(key, each["type"])
    return found


def named_types(written: str, separator: str = "|") -> Iterator[tuple[str, bool]]:
    """Each name in `A | B[] | table<string, C>`, and whether it is that of a table's items."""
    while one := _ONE_TYPE.match(written):
        name = one["held"] or one["name"]
        if not _SAYS_NOTHING.fullmatch(name):
            yield name, bool(one["held"] or one["list"])
        written = written[one.end() :].lstrip()
        if not written.startswith(separator):
            return
        written = written[1:].lstrip()
