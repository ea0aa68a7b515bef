"""How shell scripts are written. Spaces part words, and the end of a line ends a command."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation

_TOKEN = re.compile(
    r"""
      (?P<skip> [ \t]+ | \\\n | \#[^\n]* )
    | <<-?[ \t]*["'\\]?(?P<end>[A-Za-z_]\w*)["']?(?s:.*?)\n\t*(?P=end)$
    | ;;&? | && | \|\| | \d*[<>]+[&|]? | [;&|()\n]
    | (?: "(?:[^"\\]|\\(?s:.))*+" | '[^']*+' | \\. | [^\s;&|()<>] )+
    """,
    re.VERBOSE | re.MULTILINE,
)
# After these, and before the others, a line may be broken or not.
_GOES_ON = frozenset({";", ";;", "&", "&&", "||", "|", "(", "{", "then", "do", "else", "in"})
_FOLLOWS = frozenset({";;", ")", "{", "then", "do"})


def _canonical(text: str) -> Iterator[str]:
    """The end of a command is `;`, and a function's head is its name alone."""
    text = re.sub(r"\A\s*(?:function\s+([^\s(){]+)(?:\s*\(\s*\))?|(\S+?)\s*\(\s*\))", r"\1\2", text)
    last, has_ended = ";", False
    for found in _TOKEN.finditer(text):
        if found["skip"]:
            continue
        if (token := found[0]) in (";", "\n"):
            has_ended = last not in _GOES_ON
            continue
        if has_ended and token not in _FOLLOWS:
            yield ";"
        last, has_ended = token, False
        yield token


NOTATION = Notation(
    common_words="function local then else elif fi for do done while case esac return echo printf",
    conventional_names=r"main|usage|set_?[uU]p|tear_?[dD]own",
    canonical=_canonical,
)
