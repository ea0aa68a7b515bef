"""Valid PHP that the grammar rejects. Names are read from the source, so these may spoil them."""

import re

from synapse.languages.grammar import blank

REPAIRS = (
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
