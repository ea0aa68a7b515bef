"""How Ruby is written. Formatters change spacing, quotes, last commas and the spelling of keys."""

from synapse.languages.notations.plain import plain_notation
from synapse.languages.notations.scanning import Item, item_at, token_of

_HEREDOC = r"""<<[~-]?["']?(?P<end>[A-Z_]+)\b(?s:.*?)\n[ \t]*(?P=end)$"""
_INTERPOLATED = r"""#\{(?:[^{}"]|"[^"\n]*"|\{[^{}]*\})*+\}"""
_QUOTED = rf""""(?:{_INTERPOLATED}|[^"\\]|\\(?s:.))*+"|'(?:[^'\\]|\\(?s:.))*+'"""
_REGEX = r"(?<![\w)\]}])/(?![ =])(?:[^/\\\n]|\\.)*+/"
_PERCENT = r"(?<![\w)\]}])%[qQr]?(?:\{(?:[^{}]|\{[^{}]*\})*+\}|\((?:[^()]|\([^()]*\))*+\))"


def _one_spelling(items: list[Item]) -> list[Item]:
    """`:key => 1` is `key: 1`."""
    kept: list[Item] = []
    for item in items:
        mark, key, before = (token_of(item_at(kept, len(kept) - back)) for back in (2, 1, 3))
        if item == "=>" and mark == ":" and before != ":" and key.isidentifier():
            kept[-2:] = key, ":"
        else:
            kept.append(item)
    return kept


NOTATION = plain_notation(
    common_words=(
        "class module def end do if unless else elsif when case return self nil true false new "
        "private raise each"
    ),
    conventional_names=(
        r"initialize|call|perform|to_\w+|each|inspect|setup|teardown|before|after|subject|it"
        r"|index|show|new|create|edit|update|destroy|change|up|down"
    ),
    comment=r"(?<![?$])#[^\n]*|(?m:^=begin\b(?s:.*?)^=end\b)|\\\n",
    string=f"(?m:{_HEREDOC})|{_QUOTED}|{_REGEX}|{_PERCENT}",
    optional=(";",),
    special_in_quotes="#\\",
    rewrite=_one_spelling,
)
