"""SQL by its tokens, whatever the case of its words."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation

_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|('[^']*'|"[^"]*"|`[^`]*`)|(\w+|\S)""", re.DOTALL)


def _canonical(text: str) -> Iterator[str]:
    for quoted, plain in _TOKEN.findall(text):
        if quoted or plain:
            yield quoted or plain.lower()


_COMMON = "create table view function as select from where not null primary key default begin end"
NOTATION = Notation(common_words=f"{_COMMON} {_COMMON.upper()}", canonical=_canonical)
