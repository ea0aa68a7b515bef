"""A file's facts as they cross between processes and as they are stored: part by part."""

import threading
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from itertools import repeat

from msgspec import Struct, msgpack

from synapse.facts.file import Body, Declaration, Definition, Facts, Preface
from synapse.facts.forms import leave_unread, read_form
from synapse.facts.text import digest, line_starts
from synapse.model.records import Diagnostic

_DECLARATIONS = msgpack.Decoder(list[Declaration], dec_hook=read_form)
_COMPARABLE = msgpack.Decoder(list[Declaration], dec_hook=leave_unread)
_BODY = msgpack.Decoder(Body, dec_hook=read_form)
_THREAD = threading.local()  # a compressor and its inverse are slow to make, and not to be shared


class Packed(Struct, array_like=True):
    """Equal parts pack to equal bytes. A file that was skipped has only its `diagnostics`."""

    path: str
    language: str
    digest: str
    diagnostics: list[Diagnostic] = []
    skipped: bool = True
    outline: list[Definition] = []
    scopes: list[str] = []
    source: bytes = b""
    declarations: bytes = b""
    body: bytes = b""
    offsets: bytes = b""
    lines: bytes = b""
    quoted: list[str] = []  # what its strings and comments may name: symbols, decision records
    loan: str = ""  # the digest of what it borrowed


class PackedPreface(Struct, array_like=True):
    """A `Preface`, with the `scopes` in which it declares."""

    declarations: bytes = b""
    scopes: list[str] = []
    wants: bytes = b""


def pack(path: str, language: str, digest: str, source: bytes, facts: Facts) -> Packed:
    """Compress the facts of a file, each part by itself."""
    lines = map(bisect_right, repeat(line_starts(source)), facts.offsets)
    return Packed(
        path,
        language,
        digest,
        facts.diagnostics,
        False,
        facts.outline,
        list(dict.fromkeys([declaration.scope for declaration in facts.declarations])),
        _compress(source),
        _compress(msgpack.encode(facts.declarations)),
        _compress(msgpack.encode(facts.body)),
        pack_numbers(facts.offsets),
        pack_numbers(list(lines)),
    )


def pack_preface(preface: Preface) -> PackedPreface:
    """Compress the declarations of a preface."""
    declarations = _compress(msgpack.encode(preface.declarations))
    scopes = dict.fromkeys(declaration.scope for declaration in preface.declarations)
    return PackedPreface(declarations, list(scopes), preface.wants)


def loan_digest(loan: bytes) -> str:
    """Empty where nothing is borrowed."""
    return digest(loan) if loan else ""


def unpack_source(data: bytes) -> bytes:
    """The normalised text of a file."""
    return _decompress(data) if data else b""


def unpack_declarations(data: bytes) -> list[Declaration]:
    """What a file declares."""
    return _DECLARATIONS.decode(_decompress(data)) if data else []


def comparable_declarations(data: bytes) -> list[Declaration]:
    """`unpack_declarations` for telling what changed, which loads no language."""
    return _COMPARABLE.decode(_decompress(data)) if data else []


def unpack_body(data: bytes) -> Body:
    """The sites of a file, and their expressions."""
    return _BODY.decode(_decompress(data)) if data else Body()


def pack_numbers(numbers: Sequence[int]) -> bytes:
    """Offsets, lines or sites as an array of 32-bit integers."""
    return array("i", numbers).tobytes()


def unpack_numbers(data: bytes) -> Sequence[int]:
    """A view of what `pack_numbers` gave, without a copy."""
    return memoryview(data).cast("i")


def _compress(data: bytes) -> bytes:
    if not hasattr(_THREAD, "compressor"):
        from zstandard import ZstdCompressor

        _THREAD.compressor = ZstdCompressor(level=1)
    packed: bytes = _THREAD.compressor.compress(data)
    return packed


def _decompress(data: bytes) -> bytes:
    if not hasattr(_THREAD, "decompressor"):
        from zstandard import ZstdDecompressor  # most commands read no part, and need not load it

        _THREAD.decompressor = ZstdDecompressor()
    unpacked: bytes = _THREAD.decompressor.decompress(data)
    return unpacked
