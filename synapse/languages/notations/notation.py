"""What a language says of how it is written."""

from msgspec import Struct


class Notation(Struct, frozen=True):
    """`common_words`, with spaces between them, are shared by code that has nothing else in common.

    `conventional_names` is a pattern for the names that any type may give a member, as it does its
    constructor.
    """

    common_words: str = ""
    conventional_names: str = ""
