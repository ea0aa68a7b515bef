"""Valid TypeScript and JSX that the grammars reject."""

import re
from typing import Final

from synapse.languages.grammar import blank

_COMMENTS = rb"(?:\s|//[^\n]*+|/\*(?s:.*?)\*/)"
_GENERIC_SIGNATURE = re.compile(
    rb"(?<=[\w>\])}\"'])(?<!\breturn)(?<!\bextends)(" + _COMMENTS + rb"*?\n[ \t]*)[ \t](?=<[\w\n])"
)


def _end_overloads(source: bytes) -> bytes:
    """A line that starts with `<` continues the type above it, so a space of indent becomes `;`."""
    return _GENERIC_SIGNATURE.sub(rb"\1;", source)


TYPE_REPAIRS: Final = (
    blank(
        rb"[<,]" + _COMMENTS + rb"*+(in\s+out|in|out)(?=\s+[A-Za-z_$][\w$]*\s*(?:[,>=]|extends))"
    ),
    _end_overloads,
    blank(rb"\bexport\s+(type)\s+\*"),
    blank(rb"\b(accessor)\s+(?=[#\w$]+\s*[:=;?!])"),
    # In a type, `import("x").Y` takes no type arguments and no `[]`: `x.Y` does.
    lambda source: re.sub(
        rb"\bimport\(([\"'])[^\"'\n]*\1\)(?=(?:\.[A-Z][\w$]*)+\s*[<\[])",
        lambda match: b"_" * len(match[0]),
        source,
    ),
    blank(rb"\bfrom\s*[\"'][^\"'\n]*[\"'][ \t]*((?:with|assert)\s*\{[^{}]*\})"),
)

# A bare `&` in the text of an element or an attribute.
JSX_REPAIRS: Final = (
    lambda source: re.sub(
        rb">[^<>{}]*+(?=<[/\w]|\{)|=\"[^\"\n]*\"",
        lambda match: match[0] if b"&&" in match[0] else match[0].replace(b"&", b" "),
        source,
    ),
)
