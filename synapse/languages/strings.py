"""Strings that may name a symbol, as in `patch("shop.money.rebate")` or `getattr(money, "rebate")`.

No edge is made of them, since most such strings mean something else. The index keeps only the names
in each file, so that an answer about a symbol knows which few files to look into.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from synapse.languages import family

# By a language's package: how the calls end that look a member up by its name.
_REFLECTIVE_CALLS = {
    "python": b"getattr setattr patch.object methodcaller usefixtures",
    "typescript": b"spyOn sinon.stub sinon.spy mock.method",
    "go": b"MethodByName",
    "java": b"getMethod getDeclaredMethod MethodSource",
    "kotlin": b"getMethod getDeclaredMethod MethodSource",
    "scala": b"getMethod getDeclaredMethod",
    "csharp": b"GetMethod Invoke",
    "c": b"dlsym GetProcAddress",
}
# One for each quote: a pattern that starts with a literal is sought several times as fast.
_DOTTED = [
    re.compile(quote + rb"""([\w$/.:#]+[.:#])([A-Za-z_$][\w$]*+)["']""") for quote in (b'"', b"'")
]
_UP_TO_A_NAME = rb"""\(\s*((?:[^,"'()\n]|\([^()\n]*\))*+,\s*)?["']([A-Za-z_$][\w$]*+)["']"""


class NamingString(NamedTuple):
    """`context` is the dotted path before the name, or what a `reflective` call looks it up in."""

    name: str
    offset: int
    context: str
    reflective: bool


def naming_strings(language: str, source: bytes) -> Iterator[NamingString]:
    """The dotted names in quotes, and the bare ones that are given to a reflective call."""
    dotted = [match for pattern in _DOTTED for match in pattern.finditer(source)]
    for match in sorted(dotted, key=re.Match.start):
        yield NamingString(match[2].decode(), match.start(2), match[1].decode(), False)
    for call in _REFLECTIVE_CALLS.get(family(language), b"").split():
        for match in re.finditer(re.escape(call) + _UP_TO_A_NAME, source):
            yield NamingString(match[2].decode(), match.start(2), (match[1] or b"").decode(), True)
