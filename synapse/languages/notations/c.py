"""How C and C++ are written. Their formatters change little but spacing."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.scanning import QUOTED, SLASH_COMMENT, Scanner, flatten

_RAW = r'(?:u8|[uUL])?R"([^(\s]*)\((?s:.*?)\)\2"'
_TOKEN = re.compile(
    rf"(?P<skip>\s+|\\\n|{SLASH_COMMENT})|{_RAW}|{QUOTED}|\d(?:'?\w)*|\w+|\+\+|--|&&|."
)


def _canonical(text: str) -> Iterator[str]:
    return flatten(Scanner(text, _TOKEN, {}).items())


NOTATION = Notation(
    common_words=(
        "class struct enum const public private protected static inline return new if else for "
        "while try catch throw this NULL nullptr true false void int char bool"
    ),
    conventional_names=r"main|operator\W+",
    canonical=_canonical,
)
