"""Valid code that the grammars lack, turned into the nearest that they have. No byte moves.

The walker reads names from the text as it was, so a stand-in only has to be of the right shape.
"""

import re
from collections.abc import Sequence

from synapse.languages.c.directives import Aside, erase
from synapse.languages.c.macros.expanded import Span

_ARGUMENTS = rb"(?:[^;{}()]++|\((?:[^;{}()]++|\([^;{}()]*+\))*+\))*+"

# The last group that a match has is erased.
_NEEDLESS = re.compile(
    rb"new(?<!\wnew)\s+(const)\b|new\s+[\w:<>]+\s*(\*+)(?=\s*\[)|delete\s*(\[\s*\])"
    rb"|\(\s*(\w+(?:::\w+)*::)\*|\(\s*(typename)\s+[\w:]+\("
    rb"|[(,?]\s*(throw)\s+\w"
    rb'|""\s+((?:PRI|SCN)\w+)|\b(__try|__finally|__ptr32|__ptr64)\b'
    rb"|\(\s*([A-Z][A-Z_]{2,}|__\w+)(?:\s*\*\s*|\s+)\w+\s*\)\s*\("  # a calling convention
)
# So is this, but the names in it count as used.
_SET_ASIDE = re.compile(
    rb"(<(?<!operator<)< ?<[^;{}]{1,400}?>> ?>)(?=\s*\()"  # CUDA's launch of a kernel
    rb"|((?:extern\s+)?template\s+(?:class|struct)\s[^;{}]*+;)"
    rb"|(using\s[^;{}=]*?::\s*operator\s+\w[^;{}]*+;)"
)
# The group is overwritten.
_STAND_INS = (
    (re.compile(rb"=\s*(\{[\s\d\",.]*\})\s*[,)]"), b"0"),  # a default in braces
    (
        re.compile(rb"[*&](\s)\s*=(?!=)[^;{}]{1,200}?[,)>]"),
        b"_",
    ),  # a default for a parameter that has no name
    (re.compile(rb"<\s*('0')\s*[>,]"), b"int"),
    (re.compile(rb"(->\*)"), b" .*"),
    (re.compile(rb"[.>]\s*operator(->)\s*\(\)(?!\s*(?:const|noexcept|\{))"), b"__"),
    (re.compile(rb"\b(__except)\s*\("), b"if"),
    (re.compile(rb"[?:]\s*\(\s*\w+\s*(=)(?!=)[^;(),]*(?:\([^;()]*\))?\s*,"), b","),
)
_STAND_INS_IN_BODIES = (
    (re.compile(rb"(?:[;{})]|return|else)\s*operator(\(\))\s*\([^;{]*;"), b"__"),
)
_REFERENCE = re.compile(
    rb"[;{}]\s*+(?:const\s++)?(?!return\b)[\w:]++(?:<[^;{}]*?>[\w:]*+)?\s*+(?:const\s*+)?&\s*+\w++"
    rb"\s*+(\()(?!\s*\))%b(\))\s*+(?=;)" % _ARGUMENTS
)


def simplify(code: bytearray, bodies: Sequence[Span]) -> list[Aside]:
    """Rewrite `code` in place. Gives the parts that were taken out, though they use names."""
    text = bytes(code)
    asides = [
        Aside(*match.span(match.lastindex or 0), "use") for match in _SET_ASIDE.finditer(text)
    ]
    for aside in asides:
        erase(code, aside.start, aside.end)
    for match in _NEEDLESS.finditer(text):
        erase(code, *match.span(match.lastindex or 0))
    _overwrite(code, text, _STAND_INS, (0, len(text)))
    for body in bodies:
        _overwrite(code, text, _STAND_INS_IN_BODIES, body)
        for match in _REFERENCE.finditer(text, *body):  # `T& name(value);`
            code[match.start(1)], code[match.start(2)] = ord("="), ord(" ")
    return asides


def _overwrite(
    code: bytearray, text: bytes, stand_ins: Sequence[tuple[re.Pattern[bytes], bytes]], span: Span
) -> None:
    for pattern, stand_in in stand_ins:
        for match in pattern.finditer(text, *span):
            code[match.start(1) : match.end(1)] = stand_in.ljust(len(match[1]))
