"""The format of a file in `.runes/`: front matter, the text, and one opaque last line.

A change of text leaves the last line alone, and a confirmation leaves the text alone, so git
merges the two. The file's name is the id.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Final, Literal, TypeVar

import msgspec
import yaml
from msgspec import Meta, Struct, json
from msgspec.structs import asdict, replace

from synapse.facts.text import digest
from synapse.lineage.fingerprint import ID_SCHEME, decode_anchor
from synapse.memory.bindings import B, keyed
from synapse.memory.rows import Binding, MemberRow, RuneRow, SigilRow
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError
from synapse.model.ids import SymbolId

FORMAT: Final = 1

_Time = Annotated[str, Meta(max_length=40)]
_Words = Annotated[str, Meta(pattern=r"\S")]
_Fields = dict[str, str | list[str]]
S = TypeVar("S", bound=Struct)

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
_OPENING, _CLOSING = "<!-- synapse ", " -->"
_CONFLICT = re.compile(r"^(?:<{7}|>{7})", re.MULTILINE)
# A text may speak of conflicts. Its markers get a backslash, which Markdown does not show.
_TO_ESCAPE = re.compile(r"^(?=\\*(?:<{7}|>{7}))", re.MULTILINE)
_ESCAPE = re.compile(r"^\\(?=\\*(?:<{7}|>{7}))", re.MULTILINE)


def write_rune(rune: RuneRow) -> bytes:
    """A rune's file."""
    head = _RuneHead("1", "rune", rune.symbol, rune.tags, rune.author, rune.created)
    text = _TO_ESCAPE.sub(r"\\", re.sub(r"\r\n?", "\n", rune.text))
    return _file(head, f"{text}\n\n", _RuneTail(**asdict(_tie(rune)), updated=rune.updated))


def write_sigil(sigil: SigilRow, members: Sequence[MemberRow]) -> bytes:
    """A sigil's file."""
    symbols = tuple(member.symbol for member in members)
    head = _SigilHead("1", "sigil", sigil.title, sigil.author, sigil.created, symbols)
    ties = [
        _Member(**asdict(_tie(member)), id=member.id, symbol=member.symbol) for member in members
    ]
    return _file(head, "", _SigilTail(sigil.updated, tuple(ties)))


def read(record_id: str, content: bytes) -> list[RuneRow | SigilRow | MemberRow]:
    """A rune; or a sigil, then its members. `InvalidInputError` says what is wrong with a file."""
    whole = decode(content)
    if _CONFLICT.search(whole):
        raise InvalidInputError("it has a merge conflict")
    if not (front := _FRONT_MATTER.match(whole)):
        raise InvalidInputError("it does not begin with front matter between two lines of ---")
    fields = _fields(front[1])
    if (version := fields.get("format")) != str(FORMAT):
        said = f"format {str(version)[:20]}" if version else "no format"
        raise InvalidInputError(f"it has {said}, and this release of Synapse reads {FORMAT}")
    text, tail = _split_tail(whole[front.end() :])
    if fields.get("kind") == "sigil":
        if text.strip():
            raise InvalidInputError("a sigil has no text below its front matter")
        return [*_sigil(record_id, _head(fields, _SigilHead), _tail(tail, _SigilTail))]
    return [_rune(record_id, _head(fields, _RuneHead), text, _tail(tail, _RuneTail))]


# The types below are the released format. They stay as they are when the store's rows change.


class _RuneHead(Struct, omit_defaults=True, forbid_unknown_fields=True):
    format: str
    kind: Literal["rune"]
    symbol: str = ""
    tags: tuple[_Words, ...] = ()
    author: str = ""
    created: _Time = ""


class _SigilHead(Struct, omit_defaults=True, forbid_unknown_fields=True):
    format: str
    kind: Literal["sigil"]
    title: _Words
    author: str = ""
    created: _Time = ""
    members: tuple[str, ...] = ()


class _Tie(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    anchor: str | None = None
    seen: str | None = None
    doubted: bool = False
    orphaned: bool = False
    id_scheme: Annotated[int, Meta(ge=0, le=1)] = 1


class _RuneTail(_Tie, kw_only=True):
    updated: _Time = ""


class _Member(_Tie, kw_only=True):
    id: Annotated[str, Meta(pattern=r"\A[!-~]{1,200}\Z")]
    symbol: str


class _SigilTail(Struct, forbid_unknown_fields=True):
    updated: _Time = ""
    members: tuple[_Member, ...] = ()


def _tie(row: Binding) -> _Tie:
    return _Tie(
        anchor=row.anchor,
        seen=row.seen,
        doubted=bool(row.doubted),
        orphaned=row.is_orphaned,
        id_scheme=row.id_scheme,
    )


def _file(head: _RuneHead | _SigilHead, body: str, tail: Struct) -> bytes:
    fields = json.decode(json.encode(head)) | {"format": FORMAT}
    # Tags take one line, and members a line each, which is how a diff shows them best.
    flow = None if fields.get("tags") else False
    front = yaml.dump(
        fields,
        Dumper=yaml.CSafeDumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=flow,
        width=2**30,
    )
    opaque = json.encode(tail).decode().replace(">", "\\u003e")
    return f"---\n{front}---\n\n{body}{_OPENING}{opaque}{_CLOSING}\n".encode()


def _fields(front_matter: str) -> _Fields:
    """Texts and lists of texts by key. Going by events, no alias or nesting is ever expanded."""
    fields: _Fields = {}
    try:
        events = yaml.parse(front_matter, Loader=yaml.CBaseLoader)
        *_, opening = (next(events, None) for _ in range(3))
        if not isinstance(opening, yaml.MappingStartEvent):
            raise InvalidInputError("its front matter has no keys")
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            key, value = _scalar(event), next(events)
            if key in fields:
                raise InvalidInputError(f"its front matter has {key[:40]!r} twice")
            is_list = isinstance(value, yaml.SequenceStartEvent)
            fields[key] = list(_items(events)) if is_list else _scalar(value)
    except (yaml.YAMLError, UnicodeError) as error:
        cause = getattr(error, "problem", None) or "it holds a forbidden character"
        raise InvalidInputError(f"its front matter is not YAML: {cause}") from error
    return {key: value for key, value in fields.items() if value}


def _items(events: Iterator[yaml.Event]) -> Iterator[str]:
    while not isinstance(event := next(events), yaml.SequenceEndEvent):
        yield _scalar(event)


def _scalar(event: yaml.Event) -> str:
    if not isinstance(event, yaml.ScalarEvent):
        raise InvalidInputError("its front matter may hold only texts and lists of texts")
    return str(event.value)


def _split_tail(body: str) -> tuple[str, str]:
    """The text, and the JSON of the last line. A file that was written by hand has no such line."""
    text, opening, tail = f"\n{body}".rpartition(f"\n{_OPENING}")
    if not opening:
        return body.strip("\n"), "{}"
    tail = tail.rstrip()
    if "\n" in tail or not tail.endswith(_CLOSING):
        raise InvalidInputError(f"the line that begins with {_OPENING}must be whole, and the last")
    return text.removeprefix("\n").removeprefix("\n").removesuffix("\n"), tail.removesuffix(
        _CLOSING
    )


def _head(fields: _Fields, kind: type[S]) -> S:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise InvalidInputError(f"its front matter is wrong: {str(error)[:200]}") from error


def _tail(opaque: str, kind: type[S]) -> S:
    try:
        return json.decode(opaque, type=kind)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError("its last line is damaged") from error


def _rune(record_id: str, head: _RuneHead, text: str, tail: _RuneTail) -> RuneRow:
    if not text.strip():
        raise InvalidInputError("it has no text")
    rune = RuneRow(
        id=record_id,
        text=_ESCAPE.sub("", text),
        tags=tuple(dict.fromkeys(head.tags)),
        author=head.author,
        created=head.created,
        updated=tail.updated or head.created,
        shared=True,
    )
    # Without an anchor, nobody has said which code the text is true of.
    return _tied(rune, head.symbol, replace(tail, doubted=tail.doubted or not tail.anchor))


def _sigil(record_id: str, head: _SigilHead, tail: _SigilTail) -> Iterator[SigilRow | MemberRow]:
    updated = tail.updated or head.created
    yield SigilRow(
        id=record_id,
        title=head.title,
        author=head.author,
        created=head.created,
        updated=updated,
        shared=True,
    )
    ties = {tie.symbol: tie for tie in tail.members}
    for place, symbol in enumerate(dict.fromkeys(head.members), 1):
        added_by_hand = _Member(id=digest(f"{record_id} {symbol}".encode())[:12], symbol=symbol)
        tie = ties.get(symbol, added_by_hand)
        member = MemberRow(id=tie.id, sigil=record_id, place=place, updated=updated, shared=True)
        yield _tied(member, symbol, tie)


def _tied(row: B, symbol: str, tie: _Tie) -> B:
    if tie.id_scheme == ID_SCHEME:
        SymbolId.parse(symbol)
    if tie.seen:
        decode_anchor(tie.seen)
    row = keyed(row, symbol, tie.id_scheme)
    return replace(
        row,
        status="orphaned" if tie.orphaned else row.status,
        anchor_id=decode_anchor(tie.anchor).fingerprint.id if tie.anchor else symbol,
        anchor=tie.anchor,
        seen=tie.seen,
        doubted=tie.doubted,
    )
