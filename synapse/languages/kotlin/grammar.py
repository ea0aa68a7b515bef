"""The grammar of Kotlin, and the valid code that it rejects or reads as something else.

Much of that shows as no error, so every file is respelled before it is parsed. No byte moves, and
the walker takes its names from the original text.
"""

import re

import tree_sitter_kotlin
from tree_sitter import Node

from synapse.languages.grammar import Grammar, Repair, blank

_TEMPLATE = rb'\$\{(?:[^{}"\n]|"(?:[^"\\\n]|\\.)*+"|\{[^{}\n]*\})*+\}'
_STRING = rb'"""(?s:.*?)"{3,}|"(?:%s|[^"\\\n]|\\.)*+"' % _TEMPLATE
_NO_CODE = _STRING + rb"|'(?:[^'\\\n]|\\.)*+'|`[^`\n]*`|//.*|/\*(?s:.*?)\*/"
_ARGUMENTS = rb"\((?:[^()\"]|%s|\((?:[^()\"]|%s|\([^()]*\))*+\))*+\)" % (_NO_CODE, _NO_CODE)
_ANNOTATION = re.compile(rb"(@(?!file:)(?:\w+:)?)([\w.]++(?:%s)?+)( ?)" % _ARGUMENTS)
_MODIFIERS = (
    b"abstract|actual|annotation|const|data|enum|expect|external|final|infix|init|inline|"
    b"inner|internal|open|operator|out|override|private|property|protected|public|sealed|value"
)
_MISREAD = re.compile(
    _NO_CODE
    # A string whose templates start with several dollars.
    + rb"|(?P<dollars>\$\$+(?:%s))" % _STRING
    # Annotations of a top-level declaration are taken for an expression.
    + rb"|^(?P<annotations>(?:%s\s*+)++)(?!(?:\w+\s+)?(?:get|set|(?:actual )?constructor)\b)"
    % _ANNOTATION.pattern
    # Words that are keywords only in some places, and names that start like one.
    + rb"|\b(?<!@)(?P<name>(?!init\s*\{|out \()(?:%s)(?=[ \t]*(?:[=({.\[?,):]|->)|\s*\})"
    % _MODIFIERS
    + rb"|suspend(?=\s*\{)|dynamic\b|where\b(?!\s+\w+\s*:)"
    + rb"|get\b(?!\s*$|\s*\(\)\s*[={:])|(?:in|is|as|by)(?=[\d_])"
    + rb"|(?<!\bprivate )(?<!\binternal )(?<!\bprotected )"
    + rb"set\b(?!\s*$|\s*\(\s*(?:@\w+ )?\w+\s*(?::[^=\n]*)?,?\s*\)\s*[={:]))"
    # A primary constructor on a line of its own.
    + rb"|(?P<header>\bclass \w+(?:<[^{}()]*?>)?\s+"
    + rb"(?:(?:@|//).*\s+)*(?:\w+\s+){0,2}constructor\b)"
    # `!a.b()` is read as `(!a).b()`.
    + rb"|(?P<negation>(?<![!>])!(?!i[ns]\b)(?=[\w(]))"
    # A block with only a comment has no member to end.
    + rb"|\{\s*/\*(?:[^*]|\*(?!/))*+\*/ \}"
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
# A `+` that starts a statement is read as continuing the one before, or as part of its receiver.
SIGN = re.compile(rb'(?:^[ \t]*|\{ |-> )\+(?=["\w(])', re.MULTILINE)
_STATEMENTS = "block", "lambda_literal", "when_entry"
_BRACKETS = "value_arguments", "parenthesized_expression", "source_file"
_GUARD = re.compile(rb"^([ \t]*!?is (?:(?!->).)*?) if (?=.*->|\()", re.MULTILINE)  # in `when`
_without_comments = blank(rb"\s(//.*)")


class KotlinGrammar(Grammar):
    """Top-level annotations become the statements before their declaration, without the `@`."""

    def __init__(self) -> None:
        super().__init__(tree_sitter_kotlin.language, [_repaired])

    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        source = _MISREAD.sub(_respelled, source)
        if not source.endswith(b"\n"):  # its scanner never returns from an annotation at the end
            source += b"\n"
        root, unparsed = super().parse(source, nesting)
        mended = _MISPLACED.sub(lambda match: _unless_misplaced(root, match), source)
        mended = SIGN.sub(lambda match: _unless_in_brackets(root, match), mended)
        return (root, unparsed) if mended == source else super().parse(mended, nesting)


def _respelled(match: re.Match[bytes]) -> bytes:
    if match["annotations"]:
        return _ANNOTATION.sub(lambda m: b" " * len(m[1]) + m[2] + b";" * len(m[3]), match[0])
    if match["dollars"]:
        return match[0].replace(b"$", b" ")
    if match["name"]:
        return b"_" + match[0][1:]
    if match["header"]:
        return _without_comments(match[0]).replace(b"\n", b" ")
    if match["negation"]:
        return b" "
    return b";" if match["end"] else match[0]


def _repaired(source: bytes) -> bytes:
    """All repairs at once, since one error can hide that another was mended."""
    for repair in _REPAIRS:
        source = repair(source)
    return source


def _unless_in_brackets(root: Node, match: re.Match[bytes]) -> bytes:
    sign = around = root.descendant_for_byte_range(match.end() - 1, match.end())
    while around and around.type not in (*_STATEMENTS, *_BRACKETS):
        around = around.parent
    is_prefix = sign and sign.type == "+" and around and around.type in _STATEMENTS
    return match[0][:-1] + b" " if is_prefix else match[0]


def _unless_misplaced(root: Node, match: re.Match[bytes]) -> bytes:
    first = root.descendant_for_byte_range(match.start(), match.start() + 1)
    is_misplaced = first and first.parent and first.parent.type == match.lastgroup
    return b" " * len(match[0]) if is_misplaced else match[0]


_REPAIRS: tuple[Repair, ...] = (
    lambda source: _GUARD.sub(rb"\1,   ", source),
    blank(rb"^[ \t]*else( if [^\n]*?) ->", re.MULTILINE),
    blank(rb"^[ \t]*(-)\w.* ->", re.MULTILINE),  # in `when`, where it continues the entry before
    blank(rb"(?<![\w.])(context\((?:[^()\"\n]|\([^()\n]*\))*+\))(?=\s*[\w@(])"),
    blank(rb"\bval \w+: [^=\n]*?\s+(field(?::[^=\n]*)?)\s*="),  # a backing field of another type
    blank(rb"(@\w+|\bsuspend(?= \(\()) \("),  # before a type in brackets
    blank(rb'[^"\s(]("")"""(?!")'),  # quotes at the end of a raw string
    blank(rb"= (\[\])", filler=b"0"),
    blank(rb"(;)\s*(?:else\b(?!\s*->)|(?:\w+ )?set\b)"),
    blank(rb"\bcatch \([^()]*(,)\s*\)"),
    blank(rb"^[ \t]+((?:%s\s*+)++)(?:\w+ )?[gs]et\b" % _ANNOTATION.pattern, re.MULTILINE),
)
