"""Protocol Buffers by their tokens."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.scanning import QUOTED, SLASH_COMMENT

_TOKEN = re.compile(rf"{SLASH_COMMENT}|({QUOTED}|\w+|\S)")


def _canonical(text: str) -> Iterator[str]:
    return filter(None, _TOKEN.findall(text))


NOTATION = Notation(
    common_words="message enum service rpc returns repeated optional string bool int32 int64",
    canonical=_canonical,
)
