"""How PHP is written. Its formatters change spacing, quotes, last commas and a few spellings."""

from synapse.languages.notations.plain import plain_notation
from synapse.languages.notations.scanning import SLASH_COMMENT, Group, Item, item_at, token_of

_HEREDOC = r"""<<<[ \t]*["']?(?P<end>\w+)["']?\n(?s:.*?)(?<=\n)[ \t]*(?P=end)\b"""
_QUOTED = r""""(?:[^"\\]|\\(?s:.))*+"|'(?:[^'\\]|\\(?s:.))*+'"""
_IN_ANY_CASE = "true", "false", "null"


def _one_spelling(items: list[Item]) -> list[Item]:
    """`array(1)` is `[1]`, `new Cart()` is `new Cart`, `else if` is `elseif`, `TRUE` is `true`."""
    kept: list[Item] = []
    for item in items:
        last = token_of(item_at(kept, len(kept) - 1))
        before = token_of(item_at(kept, len(kept) - 2))
        if isinstance(item, Group) and item.opener == "(":
            if last in ("array", "list") and before not in ("->", ":", "function", "$"):
                kept[-1] = Group("[", item.items)
            elif item.items or before != "new":
                kept.append(item)
        elif item == "if" and last == "else":
            kept[-1] = "elseif"
        else:
            is_constant = token_of(item).lower() in _IN_ANY_CASE and last not in ("$", "->", ":")
            kept.append(token_of(item).lower() if is_constant else item)
    return kept


NOTATION = plain_notation(
    common_words=(
        "class interface trait enum function fn const public private protected static return new "
        "if else foreach as while try catch throw this self null true false void int string array"
    ),
    conventional_names=r"__\w+|handle|boot|register|up|down|rules|setUp|tearDown",
    comment=rf"{SLASH_COMMENT}|#(?!\[)[^\n]*",
    string=f"{_HEREDOC}|{_QUOTED}",
    special_in_quotes="$\\",
    rewrite=_one_spelling,
)
