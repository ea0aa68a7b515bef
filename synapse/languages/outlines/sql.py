"""The tables, views, functions and procedures that a SQL file creates.

Dialects agree on how such a statement begins and on little else, so no grammar reads them all. It
is enough to know what is a comment or a text, and where a statement ends.
"""

import re
from collections.abc import Iterator

from synapse.facts.file import Facts
from synapse.languages.builder import Builder
from synapse.languages.outlines.comments import comment_above
from synapse.model.settings import Limits

_PART = rb'"[^"\n]+"|`[^`\n]+`|\[[^]\n]+\]|(?:[\w$#\x80-\xff]|\{\w+\})+'
_CREATE = rb"""(?P<create> \bcreate \s+ (?:
        (?: or\s+(?:replace|alter) | global | local | temp | temporary | unlogged | virtual
          | foreign | external | transient | materialized | recursive | secure | force | aggregate
          | (?:non)?editionable | sql\s+security\s+\w+ | (?:algorithm|definer)\s*=\s*\S+ )
        \s+ ){0,6}
    (?P<what> table | view | function | procedure | proc ) \s+ (?: if\s+not\s+exists\s+ )?+
    (?P<name> (?: (?:%s) \. ){0,3} (?P<last> %s ) ) )""" % (_PART, _PART)
_STANDARD_TEXT = rb"\be'(?:[^'\\]|\\.)*+' | '[^']*+'"
_MYSQL_TEXT = rb"""'(?:[^'\\]|\\.)*+' | "(?:[^"\\]|\\.)*+" | \#[^\n]*"""
_DOLLAR_TEXT = rb"(?<![\w$]) (?P<tag>\$\w*\$) .*? (?:(?P=tag)|\Z)"
_TOKENS = rb"""%s
    | (?P<batch> ^[ \t]* (?: go(?:\ \d+)? | / ) [ \t]*$ )
    | ^[ \t]* delimiter [ \t]+ (?P<delimiter> \S+ )
    | ^copy\b [^;]{0,5000} \bfrom\s+stdin; .*? (?:^\\\.|\Z)
    | --[^\n]* | /\*.*?(?:\*/|\Z) | %s | "[^"\n]*" | `[^`\n]*`
    | \bend \s+ (?: if | loop | while | repeat ) \b
    | (?P<end> (?<![.@]) \bend (?:\s+case)? \b )
    | (?P<begin> (?<![.@]) \b (?: begin (?!\s+tran) | case ) \b )
    | (?P<semicolon> ; )"""
_FLAGS = re.IGNORECASE | re.MULTILINE | re.DOTALL | re.VERBOSE
_MYSQL = re.compile(rb"(?im)^delimiter\s|\b(?:table|into|exists)\s+`|\bengine\s*=")
_BODY = re.compile(rb"(?i)\s(?:as|is|begin|language)\s|\$\w*\$")
_MYSQL_DELIMITER = rb"(?P<custom> \$\$ | // | ;; )"


def extract(path: str, source: bytes, limits: Limits) -> Facts:
    """A table or a view is a `struct`, and a procedure a `function`. A tag says which it is."""
    builder = Builder(path, source)
    for head, end in _statements(source):
        what = head["what"].decode().lower()
        *schema, name = (_unquoted(part) for part in re.findall(_PART, head["name"]))
        is_routine = what not in ("table", "view")
        body = _BODY.search(source, head.end(), end)
        header = source[head.start() : body.start() if body else end]
        builder.define(
            name,
            "function" if is_routine else "struct",
            (head.start(), end),
            head.start("last") + (1 if head["last"][:1] in b'"`[' else 0),
            signature=(header if is_routine else head[0]).decode("utf-8", "replace"),
            doc=comment_above(source, head.start(), (b"--", b"/*", b"*")),
            tags=["procedure" if what == "proc" else what] if what != "function" else [],
            qualifier=".".join(schema),
        ).close()
    return builder.finish()


def _statements(source: bytes) -> Iterator[tuple[re.Match[bytes], int]]:
    """The head of each statement that creates something, and where the statement ends."""
    tokens = [token for token in _tokens(source) if token.lastgroup not in (None, "tag")]
    has_batches = any(token.lastgroup in ("batch", "custom") for token in tokens)
    head, depth = None, 0
    for token in tokens:
        kind = token.lastgroup
        if head is None:
            head, depth = (token if kind == "create" else None), 0
            continue
        is_routine = head["what"].lower() not in (b"table", b"view")
        if kind in ("begin", "end") and is_routine:
            depth += 1 if kind == "begin" else -1
        elif kind == "semicolon" and depth <= 0 and not (is_routine and has_batches):
            yield head, token.end()
            head = None
        elif kind in ("batch", "custom", "delimiter") or (kind == "create" and not is_routine):
            yield head, _before(source, head, token.start())
            head, depth = (token if kind == "create" else None), 0
    if head:
        yield head, _before(source, head, len(source))


def _tokens(source: bytes) -> Iterator[re.Match[bytes]]:
    texts = (
        (_MYSQL_TEXT, _MYSQL_DELIMITER) if _MYSQL.search(source) else (_STANDARD_TEXT, _DOLLAR_TEXT)
    )
    return re.finditer(_TOKENS % (_CREATE, b"|".join(texts)), source, _FLAGS)


def _before(source: bytes, head: re.Match[bytes], limit: int) -> int:
    """The end of a statement that lacks a semicolon: the comments below it are the next one's."""
    lines = source[head.start() : limit].rstrip().split(b"\n")
    while len(lines) > 1 and lines[-1].lstrip()[:2] in (b"", b"--"):
        lines.pop()
    return head.start() + len(b"\n".join(lines))


def _unquoted(part: bytes) -> str:
    return part.strip(b'"`[]').decode("utf-8", "replace")
