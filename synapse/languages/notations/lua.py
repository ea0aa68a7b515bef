"""How Lua is written. Its formatters change spacing, quotes, separators and a call's brackets."""

from synapse.languages.notations.plain import plain_notation
from synapse.languages.notations.scanning import QUOTED, Group, Item, opener, token_of


def _without_call_brackets(items: list[Item]) -> list[Item]:
    """`f("a")` is `f "a"`, and `f({})` is `f {}`."""
    return [
        item.items[0] if isinstance(item, Group) and _is_optional(item) else item for item in items
    ]


def _is_optional(brackets: Group) -> bool:
    if brackets.opener != "(" or len(brackets.items) != 1:
        return False
    return opener(brackets.items[0]) == "{" or token_of(brackets.items[0]).startswith(
        ("'", '"', "[")
    )


NOTATION = plain_notation(
    common_words=(
        "local function end return then else elseif for do while nil true false self pairs ipairs"
    ),
    conventional_names=r"__\w+|new|_?init|initialize|setup|default|(?:before|after)_each",
    comment=r"--\[(?P<level>=*)\[(?s:.*?)\](?P=level)\]|--[^\n]*",
    string=rf"\[(?P<depth>=*)\[(?s:.*?)\](?P=depth)\]|{QUOTED}",
    optional=(";",),
    special_in_quotes="",
    rewrite=_without_call_brackets,
)
