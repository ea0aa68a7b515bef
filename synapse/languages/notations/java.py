"""How Java is written. Its formatters change little but spacing."""

import re
from collections.abc import Iterator
from inspect import cleandoc

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.scanning import QUOTED, SLASH_COMMENT, Item, Scanner, flatten

_TOKEN = re.compile(
    rf'(?P<skip>\s+|{SLASH_COMMENT})|(?P<block>"""(?:[^\\]|\\(?s:.))*?""")|{QUOTED}|\w+|\+\+|--|.'
)


def _canonical(text: str) -> Iterator[str]:
    return flatten(Scanner(text, _TOKEN, {"block": _read_text_block}).items())


def _read_text_block(_: Scanner, token: str, items: list[Item]) -> None:
    """The indentation that its lines share is not part of it."""
    items.append(cleandoc(token))


NOTATION = Notation(
    common_words=(
        "class enum interface var public private protected static final return new if else for "
        "while try catch throw throws this super null true false void int boolean String Override "
        "UnsupportedOperationException"
    ),
    conventional_names=r"main|toString|equals|hashCode|compareTo",
    canonical=_canonical,
)
