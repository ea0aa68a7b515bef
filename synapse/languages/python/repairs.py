"""Valid Python that the grammar rejects."""

import re

from synapse.languages.grammar import blank

_PARAMETERS = re.compile(rb"\b(?:def|class|type)[ \t]+\w+[ \t]*\[")
# A string, a line end with the comment before it and the indent after it, or a bracket.
_TOKEN = re.compile(
    rb"""('''|\"\"\"|['"])(?:\\.|(?!\1)[^\\])*+\1|(?:\#[^\n]*+)?\n(?P<indent>[ \t]*+)|[()\[\]{}]""",
    re.DOTALL,
)

# In a tuple without brackets, the grammar takes a star only before a name.
blank_bare_stars = blank(
    rb"(?:[,=\[][ \t\\\n]*+|\b(?:return|yield|in) *+|^[ \t]*+(?=\*\S))"
    rb"(\*) *+(?:[-(\[{\d]|\w{0,2}['\"]|await\b)",
    re.MULTILINE,
)
# A comment that is indented less than the decorator above it would end the block.
blank_comments_after_decorators = blank(
    rb"^[ \t]+(?:@.*|\))\n((?:[ \t]*(?:#.*)?\n)++)(?=[ \t]+(?:@|def |async |class ))", re.MULTILINE
)
# In an annotation, nothing but `|` may follow `list[T]`. A name has no such limit.
mask_continued_generics = blank(
    rb"(?:(?<=: )|(?<=-> ))(\w+\[[^\[\]()\n]*\])(?=[\[(]| (?:if|[-+*@&]) )", filler=b"_"
)


def blank_type_parameter_defaults(source: bytes) -> bytes:
    """`class Box[T = int]` becomes `class Box[T      ]`."""
    repaired = bytearray(source)
    for match in _PARAMETERS.finditer(source):
        depth, default = 0, False
        for at in range(match.end(), min(len(source), match.end() + 2000)):
            byte = source[at]
            if byte in b"[(":
                depth += 1
            elif byte in b"])":
                depth -= 1
            if depth < 0:
                break
            if depth == 0 and byte in b"=,":
                default = byte in b"="
            if default and byte not in b"\n":
                repaired[at] = ord(" ")
    return bytes(repaired)


def join_dedented_lines(source: bytes) -> bytes:
    """Inside brackets, the grammar may take a line that is indented less for the end of a block."""
    repaired = bytearray(source)
    dedents: list[tuple[int, int]] = []
    depth = indent = 0
    for token in _TOKEN.finditer(source):
        if token["indent"] is None:
            if token[0] in b"([{":
                depth += 1
            elif token[0] in b")]}" and depth:
                depth -= 1
            while not depth and dedents:  # a bracket that never closes joins nothing
                start, end = dedents.pop()
                repaired[start:end] = b" " * (end - start)
        elif not depth:
            indent = len(token["indent"])
        elif len(token["indent"]) < indent:
            dedents.append(token.span())
    return bytes(repaired)


REPAIRS = (
    join_dedented_lines,
    blank_type_parameter_defaults,
    blank_bare_stars,
    blank_comments_after_decorators,
    mask_continued_generics,
)
