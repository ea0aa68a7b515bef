"""Valid PHP that the grammar rejects. Names are read from the source, so these may spoil them."""

import re

from synapse.languages.grammar import blank

_SHORT_ECHO = re.compile(rb"<\?=.*?\?>", re.DOTALL)
_TOKEN = re.compile(rb"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[][(){},]""")


def _statements_for_values(echo: re.Match[bytes]) -> bytes:
    """`<?= $a, $b ?>` becomes `<?= $a; $b ?>`."""
    text, depth = bytearray(echo[0]), 0
    for token in _TOKEN.finditer(echo[0]):
        if token[0] in b"([{":
            depth += 1
        elif token[0] in b")]}":
            depth -= 1
        elif token[0] == b"," and depth == 0:
            text[token.start()] = ord(";")
    return bytes(text)


REPAIRS = (
    lambda source: _SHORT_ECHO.sub(_statements_for_values, source),
    blank(rb"\b__halt_compiler\s*\(\s*\)\s*;(.*)", re.DOTALL),
    blank(rb"(<\?)xml\b"),  # is text, unless short tags are on
    blank(rb"(\(\s*void\s*\))"),
    blank(rb"[(,]\s*(final)\s+(?:public|protected|private|readonly)\b"),
    # Keywords as the names of functions and arguments.
    blank(rb"\b(clone|readonly)\(", filler=b"x"),
    blank(rb"[(,]\s*([a-z]+):(?!:)", filler=b"x"),
    # Last commas.
    blank(rb"\b(?:unset\s*\(|use\s[\w\\ ]+\\\{)[^;]*(,)\s*[)}]\s*;"),
    blank(rb"\bdefault\s*(,)\s*=>"),
)
