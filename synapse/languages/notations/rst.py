"""reStructuredText by its words and marks, however it is wrapped and its title underlined."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation

_TITLE = re.compile(r"\A(?:(\W)\1*[ \t]*\n)?.*\n(\W)\2*[ \t]*$", re.MULTILINE)


def _canonical(text: str) -> Iterator[str]:
    yield from re.findall(r"\w+|\S", _TITLE.sub("", text))


NOTATION = Notation(canonical=_canonical)
