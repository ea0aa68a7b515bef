"""A symbol's text as hashes of its words and marks, which spacing does not change.

These hashes are stored, and those of every release must stay comparable: nothing here can change.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from synapse.facts.text import digest, tokens
from synapse.model.ids import FUNCTION_KINDS

MOST_TOKENS: Final = 4096

_LONG_TEXT = 4000
_LONGEST_HEAD = 4000
_WRAPPED_COMMA = re.compile(rb",(?=[ \t]*\n\s*[)\]}])")  # formatters add one when they wrap
_OPENS_BLOCK = re.compile(rb"^[^#]*:\s*(?:#.*)?$")
_BLOCK_END = b"\1"


class Wording(NamedTuple):
    """The fields of a `Fingerprint` that have these names."""

    code: str
    tokens: bytes
    head: int


def wording(text: bytes, name_at: int, kind: str) -> Wording:
    """That of a symbol's own text, from which its name was taken out at `name_at`."""
    if len(text) > _LONG_TEXT:
        return _cached_long_wording(text, name_at, kind)
    return _cached_wording(text, name_at, kind)


@lru_cache(maxsize=1 << 14)
def token_hash(token: str) -> int:
    """A hash that also tells whether the token `is_word`."""
    even = zlib.crc32(token.encode()) & ~1
    return even + 1 if token[:1].isalnum() or token[:1] == "_" else even


def is_word(hashed: int) -> bool:
    """Whether a `token_hash` is that of a word, and not of a mark."""
    return hashed % 2 == 1


def unpack_tokens(packed: bytes) -> tuple[int, ...]:
    """The `token_hash` of each token in `Wording.tokens`."""
    return struct.unpack(f"<{len(packed) // 4}I", packed)


def _wording(text: bytes, name_at: int, kind: str) -> Wording:
    head = _head(text, name_at) if kind in FUNCTION_KINDS else b""
    text = _WRAPPED_COMMA.sub(b"", text)
    if kind != "section":
        text = b"\n".join(_with_block_ends(text))
    words = tokens(text)
    hashes = list(map(token_hash, words[:MOST_TOKENS]))
    return Wording(
        code=digest(" ".join(words).encode()),
        tokens=struct.pack(f"<{len(hashes)}I", *hashes),
        head=len(tokens(_WRAPPED_COMMA.sub(b"", head))),
    )


_cached_wording = lru_cache(maxsize=4096)(_wording)
_cached_long_wording = lru_cache(maxsize=128)(_wording)


def _head(text: bytes, name_at: int) -> bytes:
    """Up to the end of the line on which the parameters close, if a body comes after."""
    end = text.find(b"\n", max(name_at, 0))
    while 0 <= end < _LONGEST_HEAD and text.count(b"(", 0, end) > text.count(b")", 0, end):
        end = text.find(b"\n", end + 1)
    return text[:end] if 0 <= end < _LONGEST_HEAD else b""


def _with_block_ends(text: bytes) -> Iterator[bytes]:
    """Lines, and a mark where indentation alone closes a block: that spacing has a meaning."""
    blocks: list[int] = []
    depth = indent = 0
    for line in text.split(b"\n"):
        code = line.lstrip()
        if code and not code.startswith(b"#"):
            if not depth:
                indent = len(line) - len(code)
                while blocks and indent <= blocks[-1]:
                    blocks.pop()
                    yield _BLOCK_END
            without_openers = code.translate(None, b"([{")
            without_closers = code.translate(None, b")]}")
            depth = max(0, depth + len(without_closers) - len(without_openers))
            if not depth and b":" in code and _OPENS_BLOCK.match(code):
                blocks.append(indent)
        yield code
