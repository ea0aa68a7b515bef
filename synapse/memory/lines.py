"""Records as they travel: one JSON object a line, each with the version of its format."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Final

import msgspec
from msgspec import Meta, Struct, json

from synapse.lineage.fingerprint import ID_SCHEME, decode_anchor
from synapse.memory.bindings import unsettled
from synapse.memory.tables import BOUND, TRAVELLING, Row, array
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError
from synapse.model.ids import SymbolId
from synapse.system.terminal import printable

FORMAT: Final = 1

_Id = Annotated[str, Meta(pattern=r"\A[!-~]{1,200}\Z")]
_Text = Annotated[str, Meta(min_length=1)]
_Time = Annotated[str, Meta(max_length=40)]
_Number = Annotated[int, Meta(ge=0, lt=2**62)]
_Scheme = Annotated[int, Meta(ge=0, le=ID_SCHEME)]


def write_lines(rows: Mapping[str, list[Row]]) -> list[str]:
    """Sorted, so that the same records give the same bytes and a change gives a small diff."""
    records = (_record(table, row) for table, found in rows.items() for row in found)
    return sorted(printable(json.encode(record).decode()) for record in records)


def read_lines(data: bytes, name: str) -> dict[str, list[Row]]:
    """The rows of each table. Any line that is not a whole, valid record is an error."""
    rows: dict[str, list[Row]] = {table: [] for table in TRAVELLING}
    for number, line in enumerate(decode(data).split("\n"), 1):
        if line := line.strip("\ufeff \t"):  # files that were joined have several marks
            try:
                table, row = _row(line)
            except (ValueError, RecursionError) as error:
                message = f"{name}, line {number}: {error}; nothing was imported"
                raise InvalidInputError(message) from error
            rows[table].append(row)
    return rows


class _Versioned(Struct):
    format: int


class _Line(
    Struct, kw_only=True, tag_field="table", omit_defaults=True, forbid_unknown_fields=True
):
    id: _Id
    format: int


class _Binding(Struct, omit_defaults=True, forbid_unknown_fields=True):
    id_scheme: _Scheme
    anchor_id: str
    anchor_scheme: _Scheme
    anchor: str | None = None
    seen: str | None = None
    orphaned: bool = False


class _Deletion(_Line, tag="deletions", kw_only=True):
    updated: _Time


class _Rune(_Line, tag="runes", kw_only=True):
    symbol: str
    text: str
    tags: list[str]
    author: str
    created: _Time
    updated: _Time
    binding: _Binding


class _Sigil(_Line, tag="sigils", kw_only=True):
    title: _Text
    author: str
    created: _Time
    updated: _Time


class _Member(_Line, tag="sigil_members", kw_only=True):
    sigil: _Id
    symbol: str
    place: _Number
    updated: _Time
    binding: _Binding


class _Heat(_Line, tag="adopted_heat", kw_only=True):
    symbol_id: str
    id_scheme: _Scheme
    score: float
    time: _Number


_ANY = _Deletion | _Rune | _Sigil | _Member | _Heat
_DECODER = json.Decoder(_ANY)


def _record(table: str, row: Row) -> object:
    fields = row | {"table": table, "format": FORMAT}
    try:
        if table in BOUND:
            binding = {name: fields.pop(name) for name in unsettled("", 0)}
            orphaned, fields["symbol"] = (
                binding["status"] == "orphaned",
                binding["symbol_stable_id"],
            )
            fields["binding"] = {
                name: binding.get(name, orphaned) for name in _Binding.__struct_fields__
            }
        if table == "runes":
            fields["tags"] = json.decode(row["tags"])
        return msgspec.convert(fields, _ANY)
    except (ValueError, TypeError, KeyError) as error:
        raise InvalidInputError(
            f"the row {row.get('id')!r} of {table} is damaged: {error}"
        ) from error


def _row(line: str) -> tuple[str, Row]:
    if (version := json.decode(line, type=_Versioned).format) != FORMAT:
        raise ValueError(
            f"it has format {version}, and this release reads {FORMAT}; upgrade Synapse"
        )
    record = _DECODER.decode(line)
    row = {name: value for name, value in _fields(record) if name != "format"}
    if isinstance(record, _Rune):
        row["tags"] = array(record.tags)
    if isinstance(record, _Rune | _Member):
        binding = row.pop("binding")
        row |= unsettled(row.pop("symbol"), binding.id_scheme) | dict(_fields(binding))
        if row.pop("orphaned"):
            row["status"] = "orphaned"
        if binding.id_scheme == ID_SCHEME:
            SymbolId.parse(record.symbol)
        for anchor in filter(None, (binding.anchor, binding.seen)):
            decode_anchor(anchor)
    return str(record.__struct_config__.tag), row


def _fields(record: Struct) -> Iterator[tuple[str, Any]]:
    return ((name, getattr(record, name)) for name in record.__struct_fields__)
