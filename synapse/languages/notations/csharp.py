"""How C# is written. Its formatters change little but spacing."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.scanning import QUOTED, SLASH_COMMENT, Scanner, flatten

_RAW = r'("{3,})(?s:.*?)\2'
_VERBATIM = r'@\$?"(?:[^"]|"")*+"'
_INTERPOLATED = rf'\$"(?:\{{\{{|\{{(?:{QUOTED}|[^}}\n])*+\}}|[^"\\\n]|\\.)*+"'
_TOKEN = re.compile(
    rf"(?P<skip>\s+|{SLASH_COMMENT}|#(?:end)?region\b[^\n]*)"
    rf"|{_RAW}|{_VERBATIM}|{_INTERPOLATED}|{QUOTED}|\w+|\+\+|--|."
)


def _canonical(text: str) -> Iterator[str]:
    return flatten(Scanner(text, _TOKEN, {}).items())


NOTATION = Notation(
    common_words=(
        "class struct enum interface const var public private protected internal static override "
        "async await return new if else for foreach while in is as try catch throw this base null "
        "true false void int string bool get set NotImplementedException"
    ),
    conventional_names=r"Main|ToString|Equals|GetHashCode|Dispose",
    canonical=_canonical,
)
