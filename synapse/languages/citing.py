"""How prose cites code, for Markdown's walker and for those who read prose without a grammar."""

import posixpath
import re
from collections.abc import Iterable
from typing import Final

from synapse.model.ids import SymbolId, dotted_name

_CODE = rb"(?<![`\\])(?P<ticks>`{1,3})(?!`)(?P<code>[^\n]{1,300}?)(?<!`)(?P=ticks)(?!`)"
# Code in backticks, the destination of `[text](destination)`, or a `[label]`.
INLINE: Final = re.compile(
    _CODE + rb"|\]\(\s*(?:<(?P<bracketed>[^>\n]{1,500})>|(?P<bare>(?:[^\s()]|\([^\s()]*\)){1,500}))"
    rb"|\[(?P<label>[^\[\]`\n]{1,200})\](?![(\[])"
)
NAME: Final = re.compile(r"([\w./-]+(?:(?:::|#)\w+)*)(?:\(.*\)|!)?")
ELSEWHERE: Final = re.compile(r"[a-zA-Z][\w+.-]*:|//")
TEST_PATH: Final = re.compile(r"(?:^|[/_.-])(?:tests?|spec|testdata|fixtures?)[/_.]")
# How a comment names a decision record: `ADR-12`, or as in log4brains `@adr web/20200927-hooks`.
RECORD: Final = re.compile(rb"ADR[- _#]?0*(\d{1,6})\b|@adr[ \t]+(?:[\w-]+/)?([\w-]+)")

_NOT_CODE = frozenset({"section", "key", "route", "module"})


def last_name(text: str) -> str:
    """The `total` of `Cart.total`, `Cart::total` or `Cart#total`."""
    return _dotted(text).rpartition(".")[2]


def meanings(text: str, ids: Iterable[str]) -> list[str]:
    """Those of `ids` that a dotted name can mean. Of a file's namesakes, the first counts."""
    dotted = _dotted(text)
    return [
        str(symbol_id)
        for symbol_id in map(SymbolId.parse, ids)
        if symbol_id.kind not in _NOT_CODE
        and not symbol_id.ordinal
        and f".{dotted_name(symbol_id.file, symbol_id.qualified_name)}".endswith(f".{dotted}")
        and not _is_constructor(symbol_id, dotted)
    ]


def linked_path(origin: str, path: str) -> str:
    """A path in a link of the file `origin`, from the project's root."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(origin), path)).lstrip("/")


def record_names(source: bytes) -> set[str]:
    """The decision records that a file names, each as in `ADR-12`."""
    if b"ADR" not in source and b"@adr" not in source:  # ten times as fast as the pattern
        return set()
    return {f"ADR-{(number or stem).decode()}" for number, stem in RECORD.findall(source)}


def _dotted(text: str) -> str:
    return text.replace("::", ".").replace("#", ".")


def _is_constructor(symbol_id: SymbolId, dotted: str) -> bool:
    """`Cart` means the class, though its constructor bears the name too."""
    return "." not in dotted and f".{symbol_id.qualified_name}".endswith(f".{dotted}.{dotted}")
