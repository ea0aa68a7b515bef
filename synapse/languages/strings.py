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
    "csharp": b"GetMethod Invoke",
    "c": b"dlsym GetProcAddress",
}
_DOTTED = re.compile(rb"""["']([\w$/.:#]+[.:#])([A-Za-z_$][\w$]*+)["']""")
_UP_TO_A_NAME = rb"""\(\s*((?:[^,"'()\n]|\([^()\n]*\))*+,\s*)?["']([A-Za-z_$][\w$]*+)["']"""


class NamingString(NamedTuple):
    """`context` is the dotted path before the name, or what a `reflective` call looks it up in."""

    name: str
    offset: int
    context: str
    reflective: bool


def naming_strings(language: str, source: bytes) -> Iterator[NamingString]:
    """The dotted names in quotes, and the bare ones that are given to a reflective call."""
    for match in _DOTTED.finditer(source):
        yield NamingString(match[2].decode(), match.start(2), match[1].decode(), False)
    for call in _REFLECTIVE_CALLS.get(family(language), b"").split():
        for match in re.finditer(re.escape(call) + _UP_TO_A_NAME, source):
            yield NamingString(match[2].decode(), match.start(2), (match[1] or b"").decode(), True)
