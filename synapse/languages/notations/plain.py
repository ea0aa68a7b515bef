"""The canonical form of a language whose formatters change only spacing and a few marks."""

import re
from collections.abc import Callable, Iterator, Sequence

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.scanning import (
    QUOTED,
    SLASH_COMMENT,
    Group,
    Item,
    Scanner,
    flatten,
    unescape_quotes,
    without_trailing,
)

_OPERATOR = r"\+\+|--|&&|\|\||[-=]>|[=!<>]=+"


def plain_notation(
    *,
    common_words: str,
    conventional_names: str = "",
    comment: str = SLASH_COMMENT,
    string: str = QUOTED,
    optional: Sequence[str] = (),
    special_in_quotes: str | None = None,
    rewrite: Callable[[list[Item]], list[Item]] | None = None,
) -> Notation:
    """Spacing, comments and a comma before a closing bracket make no difference.

    `comment` and `string` are patterns, whose groups need names if they refer to them. The tokens
    that are `optional`, such as `;`, make no difference either. Where both quotes make strings,
    `special_in_quotes` has the characters that mean something else between one than the other.
    `rewrite` gives one spelling to whatever else a formatter changes inside one bracket.
    """
    token = re.compile(rf"(?P<skip>\s+|{comment})|(?P<string>{string})|\w+|{_OPERATOR}|.")

    def read_string(_: Scanner, text: str, items: list[Item]) -> None:
        content = unescape_quotes(text[1:-1])
        is_simple = special_in_quotes is not None and text[0] == text[-1] and text[0] in "'\""
        is_same_in_both = is_simple and set(content).isdisjoint(special_in_quotes or "")
        items.append(f'"{content}"' if is_same_in_both else text)

    def tidy(items: Sequence[Item]) -> list[Item]:
        kept = [
            Group(item.opener, without_trailing(tidy(item.items), ","))
            if isinstance(item, Group)
            else item
            for item in items
            if item not in optional
        ]
        return rewrite(kept) if rewrite else kept

    def canonical(text: str) -> Iterator[str]:
        return flatten(tidy(Scanner(text, token, {"string": read_string}).items()))

    return Notation(common_words, conventional_names, canonical)
