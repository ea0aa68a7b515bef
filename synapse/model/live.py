"""What a subscriber is told."""

from msgspec import Struct

from synapse.model.changes import Renamed
from synapse.model.notes import Rune
from synapse.model.records import Symbol


class Update(Struct, frozen=True):
    """How the symbols of `files` differ from what the subscriber last knew. Each is in one list.

    A `shifted` symbol differs in its lines alone. A `renamed` one has another id, be it by its
    name, its file or its ordinal. A `removed` one is as it last was; its id may be another's now.

    `runes` are those that are new or changed, be it in their text, their symbol or their status,
    and `removed_runes` those that are gone. An update may tell of runes alone, and of no file.
    """

    files: tuple[str, ...]
    added: tuple[Symbol, ...]
    removed: tuple[Symbol, ...]
    changed: tuple[Symbol, ...]
    shifted: tuple[Symbol, ...]
    renamed: tuple[Renamed, ...]
    runes: tuple[Rune, ...] = ()
    removed_runes: tuple[Rune, ...] = ()
