"""The grammar of Kotlin, and the valid code that it rejects or reads as something else.

Much of that shows as no error, so every file is respelled before it is parsed. No byte moves, and
the walker takes its names from the original text.
"""

import re

import tree_sitter_kotlin
from tree_sitter import Node

from synapse.languages.grammar import Grammar, blank

_NO_CODE = (
    rb'''"""(?s:.*?)"{3,}|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`\n]*`|//.*|/\*(?s:.*?)\*/'''
)
_ARGUMENTS = rb"\((?:[^()\"]|%s|\((?:[^()\"]|%s|\([^()]*\))*+\))*+\)" % (_NO_CODE, _NO_CODE)
_ANNOTATION = re.compile(rb"(@(?!file:)(?:\w+:)?)([\w.]++(?:%s)?+)( ?)" % _ARGUMENTS)
_MODIFIERS = (
    b"abstract|actual|annotation|const|data|dynamic|enum|expect|external|final|infix|init|inline|"
    b"inner|internal|open|operator|out|override|private|property|protected|public|sealed|value"
)
_MISREAD = re.compile(
    _NO_CODE
    # Annotations of a top-level declaration are taken for an expression.
    + rb"|^(?P<annotations>(?:%s\s*+)++)(?!(?:\w+\s+)?(?:constructor|get|set)\b)"
    % _ANNOTATION.pattern
    # Words that are keywords only in some places, and names that start like one.
    + rb"|\b(?<!@)(?P<name>(?!init\s*\{)(?:%s)(?=[ \t]*[=({.\[?])|suspend(?=\s*\{)" % _MODIFIERS
    + rb"|get(?=\((?!\)\s*[={:])|\s*[{<])|(?:in|is|as|by)(?=[\d_])"
    + rb"|(?<!\bprivate )(?<!\binternal )(?<!\bprotected )"
    + rb"set\b(?!\s*$|\s*\(\s*(?:@\w+ )?\w+\s*(?::[^=\n]*)?,?\s*\)\s*[={:]))"
    # A primary constructor on a line of its own.
    + rb"|(?P<header>\bclass \w+(?:<.*>)?\s+(?:@.*\s+)*(?:\w+\s+)?constructor\b)"
    # `!a.b()` is read as `(!a).b()`.
    + rb"|(?P<negation>(?<![!>])!(?!i[ns]\b)(?=[\w(]))"
    # A member needs an end before the brace on its line.
    + rb"|(?P<end>(?<=[^\s{;,])(?<!->) (?=\}))",
    re.MULTILINE,
)
# What is left out if it is found in such a node: the type arguments of `f<T> { }`, which are taken
# for comparisons, and a delegate that takes the body of its class for a lambda.
_MISPLACED = re.compile(
    rb"(?P<binary_expression>(?<=\w)<[A-Z*][\w.,<>?* ]*>(?= ?[{(]))"
    rb"|(?P<explicit_delegation>\bby [\w.]+(?:\([^()]*\))?(?=\s*\{))"
)
_GUARD = re.compile(rb"^([ \t]*!?is [^\n]*?) if (?=[^\n]*->)", re.MULTILINE)  # in `when`


class KotlinGrammar(Grammar):
    """Top-level annotations become the statements before their declaration, without the `@`."""

    def __init__(self) -> None:
        super().__init__(tree_sitter_kotlin.language, _REPAIRS)

    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        source = _MISREAD.sub(_respelled, source)
        root, unparsed = super().parse(source, nesting)
        mended = _MISPLACED.sub(lambda match: _unless_misplaced(root, match), source)
        return (root, unparsed) if mended == source else super().parse(mended, nesting)


def _respelled(match: re.Match[bytes]) -> bytes:
    if match["annotations"]:
        return _ANNOTATION.sub(lambda m: b" " * len(m[1]) + m[2] + b";" * len(m[3]), match[0])
    if match["name"]:
        return b"_" + match[0][1:]
    if match["header"]:
        return match[0].replace(b"\n", b" ")
    if match["negation"]:
        return b" "
    return b";" if match["end"] else match[0]


def _unless_misplaced(root: Node, match: re.Match[bytes]) -> bytes:
    first = root.descendant_for_byte_range(match.start(), match.start() + 1)
    is_misplaced = first and first.parent and first.parent.type == match.lastgroup
    return b" " * len(match[0]) if is_misplaced else match[0]


_REPAIRS = (
    lambda source: _GUARD.sub(rb"\1,   ", source),
    blank(rb"^[ \t]*(context\([^()\n]*\))", re.MULTILINE),
    blank(rb'(\$\$+)"'),  # several dollars that start a template
    blank(rb"^[ \t]+(@\w+ +)(?=[gs]et\()", re.MULTILINE),
)
