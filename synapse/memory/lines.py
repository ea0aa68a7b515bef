"""Records as they travel: one JSON object a line, each with the version of its format."""

from collections.abc import Iterable
from typing import Annotated, Final

import msgspec
from msgspec import Meta, Struct, json
from msgspec.structs import asdict, replace

from synapse.lineage.fingerprint import ID_SCHEME, decode_anchor
from synapse.memory.bindings import keyed
from synapse.memory.rows import TRAVELLING, Binding, Row
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError
from synapse.model.ids import SymbolId
from synapse.model.knowledge import DecisionStatus
from synapse.system.terminal import printable

FORMAT: Final = 1

_Id = Annotated[str, Meta(pattern=r"\A[!-~]{1,200}\Z")]
_Text = Annotated[str, Meta(min_length=1)]
_Time = Annotated[str, Meta(max_length=40)]
_Number = Annotated[int, Meta(ge=0, lt=2**62)]
_Scheme = Annotated[int, Meta(ge=0, le=ID_SCHEME)]


def write_lines(rows: Iterable[Row]) -> list[str]:
    """Sorted, so that the same records give the same bytes and a change gives a small diff."""
    return sorted(printable(json.encode(_record(row)).decode()) for row in rows)


def read_lines(data: bytes, name: str) -> list[Row]:
    """The rows in an export. Any line that is not a whole, valid record is an error."""
    rows = []
    for number, line in enumerate(decode(data).split("\n"), 1):
        if line := line.strip("\ufeff \t"):  # files that were joined have several marks
            try:
                rows.append(_row(line))
            except (ValueError, RecursionError) as error:
                cause = f"{name}, line {number}: {error}"
                raise InvalidInputError(cause, remedy="nothing was imported") from error
    return rows


# The types below are the released format. They stay as they are when the store's rows change.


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
    doubted: bool = False


class _Deletion(_Line, tag="deletions", kw_only=True):
    updated: _Time


class _Rune(_Line, tag="runes", kw_only=True):
    symbol: str
    text: str
    tags: tuple[str, ...]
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


class _Decision(_Line, tag="decisions", kw_only=True):
    path: Annotated[str, Meta(pattern=r"\A[^/]")]
    title: str
    status: DecisionStatus
    supersedes: tuple[_Id, ...]
    symbols: tuple[str, ...]
    text: str
    updated: _Time


_DECODER = json.Decoder(_Deletion | _Rune | _Sigil | _Member | _Heat | _Decision)
_KINDS = {kind.table: kind for kind in TRAVELLING}
_LINES = {
    kind.__struct_config__.tag: kind
    for kind in (_Deletion, _Rune, _Sigil, _Member, _Heat, _Decision)
}


def _record(row: Row) -> _Line:
    line = _LINES[row.table]
    fields = asdict(row) | {"format": FORMAT}
    if isinstance(row, Binding):
        fields |= {"orphaned": row.is_orphaned, "doubted": bool(row.doubted)}
        fields["binding"] = {name: fields[name] for name in _Binding.__struct_fields__}
    try:
        return msgspec.convert({name: fields[name] for name in line.__struct_fields__}, line)
    except (ValueError, TypeError) as error:
        raise InvalidInputError(f"the row {row.id!r} of {row.table} is damaged: {error}") from error


def _row(line: str) -> Row:
    if (version := json.decode(line, type=_Versioned).format) != FORMAT:
        cause = f"it has format {version}, and this release reads {FORMAT}"
        raise InvalidInputError(cause, remedy="upgrade Synapse")
    record = _DECODER.decode(line)
    kind = _KINDS[str(record.__struct_config__.tag)]
    row = kind(**{name: v for name, v in asdict(record).items() if name in kind.__struct_fields__})
    if isinstance(row, Binding) and isinstance(record, _Rune | _Member):
        return _bound(row, record.binding)
    return row


def _bound(row: Binding, binding: _Binding) -> Binding:
    if binding.id_scheme == ID_SCHEME:
        SymbolId.parse(row.symbol)
    for anchor in filter(None, (binding.anchor, binding.seen)):
        decode_anchor(anchor)
    row = keyed(row, row.symbol, binding.id_scheme)
    return replace(
        row,
        status="orphaned" if binding.orphaned else row.status,
        seen=binding.seen,
        anchor_id=binding.anchor_id,
        anchor_scheme=binding.anchor_scheme,
        anchor=binding.anchor,
        doubted=binding.doubted,
    )
