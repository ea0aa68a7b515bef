"""Another program's runes, sigils and heat as rows of ours. Its columns are known by name."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec import json
from msgspec.structs import replace

from synapse.facts.text import digest
from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory.bindings import B, keyed
from synapse.memory.legacy.database import ForeignStore
from synapse.memory.legacy.heat import HeatCache
from synapse.memory.legacy.rows import TEXT_COLUMNS
from synapse.memory.rows import HeatRow, MemberRow, RuneRow, SigilRow, now
from synapse.memory.tables import array
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError
from synapse.model.migration import StoredKey

_KEY = "symbol_stable_id"
_FOREIGN_SCHEME = 0
_CREATED = "created_at", "created", "timestamp", "time"
_UPDATED = "updated_at", "updated", "modified_at", "modified"

_ForeignRow = Mapping[str, Any]


class Records:
    """Each record's id comes from its content, so one that is adopted twice is known again."""

    def __init__(self, keys: Mapping[str, StoredKey], ids: Mapping[str, str]) -> None:
        self._keys, self._ids, self._now = keys, ids, now()
        self.skipped = Counter[str]()

    def runes(self, store: ForeignStore, text_column: str | None) -> list[RuneRow]:
        """The store's runes, but for those without a text."""
        if not (names := store.columns("runes")):
            return []
        wanted = (text_column.lower(),) if text_column else TEXT_COLUMNS
        column = next((name for name in wanted if name in names), None)
        if column is None:
            raise InvalidInputError(
                f"the runes of {store.path} have no column {' or '.join(wanted)}",
                remedy=f"name the text's with --text-column, one of {', '.join(names)}",
            )
        rows = []
        for row in store.rows("runes"):
            text, key = _text(row, column), _text(row, _KEY)
            if not text.strip():
                self.skipped["runes"] += 1
                continue
            # The key is a last resort: it changes when the other store is migrated.
            mark = _text(row, *_CREATED) or self._ids.get(key, key)
            author, created, updated = self._provenance(row)
            rune = RuneRow(
                id=_id("rune", _text(row, "id"), text, mark),
                text=text,
                tags=tuple(_tags(_text(row, "tags"))),
                author=author,
                created=created,
                updated=updated,
            )
            rows.append(self._bound(rune, key))
        return rows

    def sigils(self, store: ForeignStore) -> list[SigilRow | MemberRow]:
        """The sigils and their members. One that has only members is titled after its key."""
        sigils = {
            _text(row, "id", "sigil_id", "name", "title"): row for row in store.rows("sigils")
        }
        members: dict[str, list[str]] = {name: [] for name in sigils}
        for row in store.rows("sigil_members"):
            if key := _text(row, _KEY):
                name = _text(row, "sigil_id", "sigil", "sigil_name")
                members.setdefault(name, []).append(key)
            else:
                self.skipped["sigil_members"] += 1
        rows: list[SigilRow | MemberRow] = []
        for name, keys in members.items():
            row = sigils.get(name, {})
            title = _text(row, "title", "name", "label").strip() or f"Adopted {name}".strip()
            sigil = _id("sigil", name, title)
            rows.append(SigilRow(id=sigil, title=title, **self._provenance(row)._asdict()))
            for place, (symbol, key) in enumerate({self._ids.get(k, k): k for k in keys}.items()):
                member_id = _id(sigil, symbol)
                member = MemberRow(id=member_id, sigil=sigil, place=place, updated=self._now)
                rows.append(self._bound(member, key))
        return rows

    def heat(self, cache: HeatCache) -> list[HeatRow]:
        """One row for each symbol, with the scores of all its keys added up."""
        rows: dict[str, HeatRow] = {}
        for key, score in cache.scores().items():
            if score is None:
                self.skipped["scores"] += 1
                continue
            symbol, scheme = self._resolved(key)
            cold = HeatRow(
                id=_id("heat", symbol), symbol_id=symbol, id_scheme=scheme, score=0, time=cache.time
            )
            rows.setdefault(symbol, cold).score += score
        return list(rows.values())

    def _resolved(self, key: str) -> tuple[str, int]:
        return (self._ids[key], ID_SCHEME) if key in self._ids else (key, _FOREIGN_SCHEME)

    def _bound(self, row: B, key: str) -> B:
        hints = self._keys[key].candidates if key in self._keys and key not in self._ids else ()
        return replace(keyed(row, *self._resolved(key)), hints=hints)

    def _provenance(self, row: _ForeignRow) -> "_Provenance":
        created = _moment(_text(row, *_CREATED)) or self._now
        updated = _moment(_text(row, *_UPDATED)) or created
        return _Provenance(_text(row, "author", "created_by"), created, updated)


class _Provenance(NamedTuple):
    author: str
    created: str
    updated: str


def _id(*parts: str) -> str:
    return digest(array(parts).encode())[:12]


def _text(row: _ForeignRow, *names: str) -> str:
    """The first of these columns that has a value."""
    value = next((row[name] for name in names if row.get(name) is not None), "")
    return decode(value) if isinstance(value, bytes) else str(value)


def _tags(text: str) -> list[str]:
    """From a JSON list, or from words between commas."""
    tags: Iterable[object] = text.split(",")
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.decode(text), list | None):
            tags = listed or ()
    return list(dict.fromkeys(filter(None, (str(tag).strip() for tag in tags))))


def _moment(text: str) -> str | None:
    """From seconds or milliseconds since the epoch, or from ISO 8601, in UTC unless it says."""
    with suppress(ValueError, OverflowError, OSError):
        if text.replace(".", "", 1).isdecimal():
            number = float(text)
            moment = datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
        else:
            moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
        return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"
    return None
