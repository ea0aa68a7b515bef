"""What a symbol is known by when its id fails: its code as hashes, and where it stands.

Fingerprints are stored in `memory.db` and in exports for ever. Any change to how one is taken
needs a new `ANCHOR_FORMAT`, beside a reader for the old one.
"""

import re
import struct
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import Final

from msgspec import Struct, msgpack

from synapse.facts.file import Definition
from synapse.facts.text import digest, own_texts, tokens
from synapse.model.errors import InvalidInputError
from synapse.model.ids import FUNCTION_KINDS, SymbolId

# Raise this when the same source would give a symbol another id. 0 is any other program's scheme.
ID_SCHEME: Final = 1
ANCHOR_FORMAT: Final = 1
MOST_TOKENS: Final = 4096


class Fingerprint(Struct, frozen=True, array_like=True, gc=False):
    """`code` hashes the symbol's own text without its spacing and the name that it defines.

    `tokens` packs a hash of each of that text's first tokens, of which `head` come before its body.
    `members` has a hash of the name and one of the code of each definition directly inside.
    `before` and `after` are the ids of the adjacent siblings.
    """

    id: str
    name: str
    code: str
    tokens: bytes
    head: int
    members: tuple[int, ...]
    signature: int
    doc: int
    before: str
    after: str


class Anchor(Struct, frozen=True, array_like=True):
    """A stored fingerprint, with the ids of other symbols that resembled it and are not it."""

    fingerprint: Fingerprint
    lookalikes: tuple[str, ...] = ()


def fingerprints(
    outline: Sequence[Definition], source: bytes, only: Container[str] | None = None
) -> list[Fingerprint]:
    """Those of a file's definitions in the outline's order; or `only` of some ids."""
    texts = own_texts(outline, source)
    children: dict[int, list[int]] = {}
    for place, definition in enumerate(outline):
        children.setdefault(definition.parent, []).append(place)
    beside = {}
    for places in children.values():
        ids = ["", *(outline[place].id for place in places), ""]
        beside.update({place: (ids[n], ids[n + 2]) for n, place in enumerate(places)})

    def hashed(place: int) -> tuple[str, bytes, int]:
        definition = outline[place]
        text, at = _nameless(definition, texts[place]), definition.name_start - definition.start
        compute = _hashed if len(text) > _LONGEST_CACHED else _hashed_once
        return compute(text, at, definition.kind)

    def taken(place: int, definition: Definition) -> Fingerprint:
        inside = children.get(place, [])[: MOST_TOKENS // 2]
        members = [token_hash(outline[child].name) for child in inside]
        members += [int(hashed(child)[0][:8], 16) for child in inside]
        signature = signature_hash(definition.signature, definition.name)
        summaries = signature, zlib.crc32(definition.doc.encode())
        own = definition.id, definition.name, *hashed(place)
        return Fingerprint(*own, tuple(members), *summaries, *beside[place])

    return [taken(place, d) for place, d in enumerate(outline) if only is None or d.id in only]


def same_code(a: Fingerprint, b: Fingerprint) -> bool:
    """Whether they differ in nothing but spacing, their names and those of what encloses them."""
    if a.code == b.code:
        return True
    if a.id == b.id or len(a.tokens) != len(b.tokens) or len(a.tokens) >= 4 * MOST_TOKENS:
        return False
    was, now = _name_hashes(a), _name_hashes(b)
    pairs = zip(token_hashes(a), token_hashes(b), strict=True)
    return all(x == y or (x in was and y in now) for x, y in pairs)


def signature_hash(signature: str, name: str) -> int:
    return zlib.crc32("".join(signature.replace(name, "", 1).split()).encode())


def token_hashes(fingerprint: Fingerprint) -> tuple[int, ...]:
    return struct.unpack(f"<{len(fingerprint.tokens) // 4}I", fingerprint.tokens)


@lru_cache(maxsize=1 << 14)
def token_hash(token: str) -> int:
    """Odd for a word and even for a mark."""
    return zlib.crc32(token.encode()) & ~1 | (token[:1].isalnum() or token[:1] == "_")


def encode_anchor(anchor: Anchor) -> str:
    packed = b2a_base64(zlib.compress(msgpack.encode(anchor)), newline=False)
    return f"{ANCHOR_FORMAT}:{packed.decode()}"


def decode_anchor(text: str) -> Anchor:
    """Raises `InvalidInputError` for anything that `encode_anchor` cannot have written."""
    version, _, packed = text.partition(":")
    if version != str(ANCHOR_FORMAT):
        raise InvalidInputError("the anchor is damaged, or comes from a newer release of Synapse")
    try:
        data = zlib.decompressobj().decompress(a2b_base64(packed, strict_mode=True), 1 << 20)
        anchor = msgpack.decode(data, type=Anchor)
        token_hashes(anchor.fingerprint)
        for symbol_id in anchor.fingerprint.id, *anchor.lookalikes:
            SymbolId.parse(symbol_id)
    except (ValueError, zlib.error, struct.error, RecursionError) as error:
        raise InvalidInputError("the anchor is damaged") from error
    return anchor


_LONGEST_CACHED = 4000
_LONGEST_HEAD = 4000
_WRAPPED_COMMA = re.compile(rb",(?=[ \t]*\n\s*[)\]}])")  # formatters add one when they wrap
_OPENS_BLOCK = re.compile(rb"^[^#]*:\s*(?:#.*)?$")


def _nameless(definition: Definition, text: bytes) -> bytes:
    at, name = definition.name_start - definition.start, definition.name.encode()
    if definition.kind == "section":  # its name is made from its heading
        return text.partition(b"\n")[2]
    if at >= 0 and text.startswith(name, at):
        return text[:at] + b" " + text[at + len(name) :]
    return text


def _hashed(text: bytes, name_at: int, kind: str) -> tuple[str, bytes, int]:
    head = _head(text, name_at) if kind in FUNCTION_KINDS else b""
    text = _WRAPPED_COMMA.sub(b"", text)
    words = tokens(text if kind == "section" else b"\n".join(_with_block_ends(text)))
    hashes = list(map(token_hash, words[:MOST_TOKENS]))
    packed = struct.pack(f"<{len(hashes)}I", *hashes)
    return digest(" ".join(words).encode()), packed, len(tokens(_WRAPPED_COMMA.sub(b"", head)))


_hashed_once = lru_cache(maxsize=4096)(_hashed)


def _head(text: bytes, name_at: int) -> bytes:
    """Up to the end of the line on which the parameters close, if a body comes after."""
    end = text.find(b"\n", max(name_at, 0))
    while 0 <= end < _LONGEST_HEAD and text.count(b"(", 0, end) > text.count(b")", 0, end):
        end = text.find(b"\n", end + 1)
    return text[:end] if 0 <= end < _LONGEST_HEAD else b""


def _with_block_ends(text: bytes) -> Iterable[bytes]:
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
                    yield b"\1"
            closing = len(code.translate(None, b"([{")) - len(code.translate(None, b")]}"))
            depth = max(0, depth - closing)
            if not depth and b":" in code and _OPENS_BLOCK.match(code):
                blocks.append(indent)
        yield code


def _name_hashes(fingerprint: Fingerprint) -> set[int]:
    qualified_name = SymbolId.parse(fingerprint.id).qualified_name
    return set(map(token_hash, re.findall(r"\w+", qualified_name)))
