"""What a language says of how it is written."""

from collections.abc import Callable, Iterable

from msgspec import Struct


class Notation(Struct, frozen=True):
    """`common_words`, with spaces between them, are shared by code that has nothing else in common.

    `conventional_names` is a pattern for the names that any type may give a member, as it does its
    constructor.

    `canonical` gives the tokens of a symbol's own text, without its comments and with one spelling
    for all that a formatter may change. Texts that mean different things must give different
    tokens. It may raise `ValueError` for what it cannot read. Hashes of those tokens are stored, so
    raise `edition` whenever a release would give other tokens for the same text.
    """

    common_words: str = ""
    conventional_names: str = ""
    canonical: Callable[[str], Iterable[str]] | None = None
    edition: int = 1
