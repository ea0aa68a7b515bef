"""What a symbol is known by when its id fails: its code as hashes, and where it stands.

Fingerprints are stored in `memory.db` and in exports for ever. Any change to how one is taken
needs a new `ANCHOR_FORMAT`, beside a reader for the old one.
"""

import re
import struct
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Container, Sequence
from typing import Final

from msgspec import Struct, msgpack
from msgspec.structs import replace

from synapse.facts.file import Definition
from synapse.facts.text import own_texts
from synapse.languages.notations import notation, usual_language
from synapse.lineage.meaning import Meaning, meaning
from synapse.lineage.rereading import misreadings
from synapse.lineage.wording import MOST_TOKENS, Wording, token_hash, unpack_tokens, wording
from synapse.model.errors import InvalidInputError
from synapse.model.ids import SymbolId, file_of, kind_of, qualified_name_of

# Raise this when the same source would give a symbol another id. 0 is any other program's scheme.
ID_SCHEME: Final = 1
ANCHOR_FORMAT: Final = 2

_READABLE_FORMATS = ("1", "2")  # the first lacks `language` and `meaning`
_MOST_MEMBERS = MOST_TOKENS // 2
_LARGEST_ANCHOR = 1 << 20


class Fingerprint(Struct, frozen=True, array_like=True, gc=False):
    """`code` hashes the symbol's own text without its spacing and the name that it defines.

    `tokens` packs a hash of each of that text's first tokens, of which `head` come before its body.
    `members` has a hash of the name and one of the code of each definition directly inside.
    `before` and `after` are the ids of the adjacent siblings.

    One that was just taken has its own `text`, in which the name stands at `name_at`. One that was
    stored has the `meaning` of that text instead, which is too slow to work out for every symbol.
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
    language: str = ""
    meaning: Meaning | None = None
    text: bytes | None = None
    name_at: int = 0


class Anchor(Struct, frozen=True, array_like=True):
    """A stored fingerprint, with the ids of other symbols that resembled it and are not it."""

    fingerprint: Fingerprint
    lookalikes: tuple[str, ...] = ()


def fingerprints(
    outline: Sequence[Definition],
    source: bytes,
    only: Container[str] | None = None,
    language: str = "",
) -> list[Fingerprint]:
    """Those of a file's definitions in the outline's order; or `only` of some ids.

    Without a `language`, the file's extension tells it.
    """
    file = _File(outline, source, language)
    wanted = (place for place, d in enumerate(outline) if only is None or d.id in only)
    return [file.fingerprint(place) for place in wanted]


def same_code(was: Fingerprint, now: Fingerprint) -> bool:
    """Whether a symbol is unchanged, but for its layout, its comments and its qualified name."""
    if was.text is not None and was.text == now.text:
        return True
    old, new = _meaning(was), _meaning(now)
    if not old or not new or old.edition != new.edition:
        return same_wording(was, now) or _was_misread(was, now)
    # A rename may spare a namesake in the body, or be of several words, which a meaning misses.
    return old == new or (_qualified_name(was) != _qualified_name(now) and same_wording(was, now))


def renewed(anchor: Anchor, live: Fingerprint) -> Anchor:
    """An earlier release's anchor with the meaning that it lacks, so that formatters spare it too.

    That is taken from the symbol as it is, if it still has the anchor's code.
    """
    was = anchor.fingerprint
    if was.meaning and was.meaning.edition == notation(language_of(live)).edition:
        return anchor
    if same_code(was, live) and (found := _meaning(live)):
        return replace(anchor, fingerprint=replace(was, meaning=found))
    return anchor


def language_of(fingerprint: Fingerprint) -> str:
    """The language that it was taken with, or else the usual one of its file."""
    return fingerprint.language or usual_language(file_of(fingerprint.id))


def same_wording(a: Fingerprint, b: Fingerprint) -> bool:
    """Whether they differ in nothing but spacing, their names and those of what encloses them."""
    if a.code == b.code:
        return True
    if a.id == b.id or len(a.tokens) != len(b.tokens):
        return False
    tokens_a, tokens_b = unpack_tokens(a.tokens), unpack_tokens(b.tokens)
    if len(tokens_a) >= MOST_TOKENS:  # the rest is not known
        return False
    names_a, names_b = _name_hashes(a), _name_hashes(b)
    pairs = zip(tokens_a, tokens_b, strict=True)
    return all(x == y or (x in names_a and y in names_b) for x, y in pairs)


def signature_hash(signature: str, name: str) -> int:
    """A hash of a signature that neither spacing nor a rename changes."""
    return zlib.crc32("".join(signature.replace(name, "", 1).split()).encode())


def encode_anchor(anchor: Anchor) -> str:
    """One line of ASCII that starts with its format."""
    taken = anchor.fingerprint
    stored = Anchor(
        replace(taken, meaning=_meaning(taken), text=None, name_at=0), anchor.lookalikes
    )
    packed = b2a_base64(zlib.compress(msgpack.encode(stored)), newline=False)
    return f"{ANCHOR_FORMAT}:{packed.decode()}"


def decode_anchor(text: str) -> Anchor:
    """Raises `InvalidInputError` for anything that `encode_anchor` cannot have written."""
    version, _, packed = text.partition(":")
    if version not in _READABLE_FORMATS:
        raise InvalidInputError("the anchor is damaged, or comes from a newer release of Synapse")
    try:
        compressed = a2b_base64(packed, strict_mode=True)
        data = zlib.decompressobj().decompress(compressed, _LARGEST_ANCHOR)
        anchor = msgpack.decode(data, type=Anchor)
        unpack_tokens(anchor.fingerprint.tokens)
        for symbol_id in anchor.fingerprint.id, *anchor.lookalikes:
            SymbolId.parse(symbol_id)
    except (ValueError, zlib.error, struct.error, RecursionError) as error:
        raise InvalidInputError("the anchor is damaged") from error
    return anchor


class _File:
    """The definitions of one file, by their places in its outline."""

    def __init__(self, outline: Sequence[Definition], source: bytes, language: str) -> None:
        self._outline, self._language = outline, language
        self._texts = own_texts(outline, source)
        self._children: dict[int, list[int]] = {}
        self._before: dict[int, str] = {}
        self._after: dict[int, str] = {}
        for place, definition in enumerate(outline):
            siblings = self._children.setdefault(definition.parent, [])
            if siblings:
                self._before[place] = outline[siblings[-1]].id
                self._after[siblings[-1]] = definition.id
            siblings.append(place)

    def fingerprint(self, place: int) -> Fingerprint:
        definition, own = self._outline[place], self._wording(place)
        inside = self._children.get(place, [])[:_MOST_MEMBERS]
        names = [token_hash(self._outline[child].name) for child in inside]
        codes = [int(self._wording(child).code[:8], 16) for child in inside]
        return Fingerprint(
            id=definition.id,
            name=definition.name,
            code=own.code,
            tokens=own.tokens,
            head=own.head,
            members=(*names, *codes),
            signature=signature_hash(definition.signature, definition.name),
            doc=zlib.crc32(definition.doc.encode()),
            before=self._before.get(place, ""),
            after=self._after.get(place, ""),
            language=self._language,
            text=self._texts[place],
            name_at=definition.name_start - definition.start,
        )

    def _wording(self, place: int) -> Wording:
        definition = self._outline[place]
        name_at = definition.name_start - definition.start
        text = _nameless(self._texts[place], definition.name, name_at, definition.kind)
        return wording(text, name_at, definition.kind)


def _nameless(text: bytes, name: str, name_at: int, kind: str) -> bytes:
    if kind == "section":  # its name is made from its heading
        return text.partition(b"\n")[2]
    written = name.encode()
    if name_at >= 0 and text.startswith(written, name_at):
        return text[:name_at] + b" " + text[name_at + len(written) :]
    return text


def _meaning(fingerprint: Fingerprint) -> Meaning | None:
    if fingerprint.text is None:
        return fingerprint.meaning
    return meaning(fingerprint.text, _qualified_name(fingerprint), language_of(fingerprint))


def _was_misread(was: Fingerprint, now: Fingerprint) -> bool:
    """Whether `was` is what the first release stored for the bytes that `now` was read from."""
    if was.text is not None or now.text is None:
        return False
    kind = kind_of(now.id)
    for text in misreadings(_nameless(now.text, now.name, now.name_at, kind)):
        then = wording(text, now.name_at, kind)
        if same_wording(was, replace(now, code=then.code, tokens=then.tokens)):
            return True
    return False


def _qualified_name(fingerprint: Fingerprint) -> str:
    return qualified_name_of(fingerprint.id)


def _name_hashes(fingerprint: Fingerprint) -> set[int]:
    return set(map(token_hash, re.findall(r"\w+", _qualified_name(fingerprint))))
