"""A hash of what a symbol's text means: neither a formatter, a comment nor a rename changes it."""

import re
from functools import lru_cache

from msgspec import Struct

from synapse.facts.text import digest
from synapse.languages.notations import notation


class Meaning(Struct, frozen=True, array_like=True, gc=False):
    """Two can be compared only if they are of the same `edition` of their language's notation."""

    edition: int
    digest: str


@lru_cache(maxsize=256)
def meaning(text: bytes, qualified_name: str, language: str) -> Meaning | None:
    """That of a symbol's own text; `None` if its language has no rules that can read it."""
    if (tokens := canonical_tokens(text, language)) is None:
        return None
    # Its own name and those around it count by their places, from the innermost.
    names = reversed(re.findall(r"\w+", qualified_name))
    places = {name: f"\1{place}" for place, name in enumerate(dict.fromkeys(names))}
    nameless = "\0".join(places.get(token, token) for token in tokens)
    return Meaning(notation(language).edition, digest(nameless.encode("utf-8", "replace")))


def canonical_tokens(text: bytes, language: str) -> list[str] | None:
    """A text without its comments and its layout, if its language has rules that can read it."""
    if not (canonical := notation(language).canonical):
        return None
    try:
        return list(canonical(text.decode("utf-8", "replace")))
    except (ValueError, RecursionError):
        return None
