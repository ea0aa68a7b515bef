"""Telling a file that a program wrote, by its path and its opening comments alone."""

import re

_PATH = re.compile(
    r"""(?:^|/)(?:__)?generated(?:__)?/
    | (?:(?:pnpm|conda)-|\.)lock\.ya?ml\Z | (?:^|/)(?:pylock(?:\.[^/]+)?|(?-i:Manifest))\.toml\Z
    | (?:_pb2(?:_grpc)?|_pb|\.pb(?:\.gw)?|[._]gen|[._]generated|\.g|\.designer)(?:\.d)?\.\w+\Z""",
    re.IGNORECASE | re.VERBOSE,
)
# Comments, blank lines and a docstring, up to the first line of code.
_OPENING = re.compile(rb'(?s)(?:\s+|(?:#|//|--)[^\n]*|/\*.*?\*/|<!--.*?-->|""".*?""")*+')
_MARKUP_OPENING = re.compile(rb"(?s)\s*<!--.*?-->")
_NOTICE = re.compile(
    rb"""@generated\b | <auto-?generated
    | ^\W* (?:code\ | auto-?\ ?| automatically\ ) generated\b
    | ^\W* (?-i:Generated|GENERATED)\ (?:by|from|with|using|automatically|code|file)\b
    | ^\W* th(?:is|e)\ (?:file|code|class)\ (?:is|was|has\ been)
      \ (?:auto-?\ ?|automatically\ )? generated
    | generated\b.*\bdo\ not\ (?:edit|modify)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_LONGEST_OPENING = 3000  # a licence may come first


def is_generated(path: str, source: bytes) -> bool:
    """Whether the file is a lock file, or is named or headed as generators do it."""
    if _PATH.search(path):
        return True
    is_markdown = path.lower().endswith((".md", ".markdown"))  # where `#` begins a heading
    opening = (_MARKUP_OPENING if is_markdown else _OPENING).match(source, 0, _LONGEST_OPENING)
    comments = opening[0] if opening else b""
    return b"generated" in comments.lower() and _NOTICE.search(comments) is not None
