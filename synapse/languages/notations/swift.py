"""How Swift is written. Its formatters change spacing, last commas, `;` and a lone `return`."""

from synapse.languages.notations.plain import plain_notation
from synapse.languages.notations.scanning import Item

_STRING = (
    r'(?P<marks>#+)"(?s:.*?)"(?P=marks)|"""(?:[^\\]|\\(?s:.))*?"""'
    r'|"(?:[^"\\\n]|\\\((?:[^()\n]|\([^()\n]*\))*+\)|\\.)*+"'
)


def _one_spelling(items: list[Item]) -> list[Item]:
    """A block that only returns a value may leave out the word."""
    return items[1:] if items[:1] == ["return"] and len(items) > 1 else items


NOTATION = plain_notation(
    common_words=(
        "class struct enum protocol extension func init let var public private static override "
        "return if else guard for in switch case try throws await async self nil true false "
        "Int String Bool Void"
    ),
    conventional_names=r"init|deinit|subscript|body|description|encode|hash|main|run|setUp|tearDown",
    string=_STRING,
    optional=(";",),
    rewrite=_one_spelling,
)
