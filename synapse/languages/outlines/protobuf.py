"""The messages, enumerations, services and calls of a Protocol Buffers file, by its braces."""

import re

from synapse.facts.file import Definition, Facts
from synapse.languages.builder import Builder
from synapse.languages.grammar import TooDeepError
from synapse.languages.outlines.comments import comment_above
from synapse.model.settings import Limits

_KINDS = {b"message": "struct", b"enum": "enum", b"service": "interface", b"rpc": "method"}
_TOKEN = re.compile(
    rb"""//[^\n]* | /\*.*?(?:\*/|\Z) | "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+'
    | \b (?P<keyword> message | enum | service | rpc ) \s+ (?P<name> \w+ )
      (?: \s* \([^()]*\) \s* returns \s* \([^()]*\) )?
      (?= (?: \s | //[^\n]* | /\*[^*]*\*/ )*+ [{;] )
    | [{};]""",
    re.DOTALL | re.VERBOSE,
)


def extract(path: str, source: bytes, limits: Limits) -> Facts:
    """A message is a `struct`, a service an `interface`, and each of its calls a `method`."""
    builder = Builder(path, source)
    blocks: list[Definition | None] = []  # what each open brace belongs to
    headed: Definition | None = None  # that whose brace or semicolon comes next
    stray = []
    for token in _TOKEN.finditer(source):
        ended = None
        if token["keyword"]:
            headed = _open(builder, token)
        elif token[0] == b"{":
            blocks.append(headed)
            headed = None
        elif token[0] == b";":
            ended, headed = headed, None
        elif token[0] == b"}" and blocks:
            ended = blocks.pop()
        elif token[0] == b"}":
            stray.append(token.span())
        if ended:
            ended.end = token.end()
            builder.close()
        if len(blocks) > limits.nesting:
            raise TooDeepError
    return builder.finish(stray + [(each.start, each.name_start) for each in blocks if each])


def _open(builder: Builder, head: re.Match[bytes]) -> Definition:
    return builder.define(
        head["name"].decode(),
        _KINDS[head["keyword"]],
        (head.start(), len(builder.source)),
        head.start("name"),
        signature=head[0].decode("utf-8", "replace"),
        doc=comment_above(builder.source, head.start(), (b"//", b"/*", b"*")),
    ).definition
