"""Valid TypeScript and JSX that the grammars reject."""

import re

from synapse.languages.grammar import blank

_GAP = rb"(?:\s|//[^\n]*+|(?>/\*(?s:.*?)\*/))"
_BLANKS = (
    blank(rb"[<,]" + _GAP + rb"*+(in\s+out|in|out)(?=\s+[\w$]+\s*(?:[,>=]|extends))"),
    blank(rb"export\s+(type)\s+\*"),
    blank(rb"(accessor)\s+(?=[#\w$]+\s*[:=;?!])"),
    blank(rb"from\s*[\"'][^\"'\n]*[\"'][ \t]*((?:with|assert)\s*\{[^{}]*\})"),
)
_ESCAPE = re.compile(rb"\\[\\`]")
_IMPORTED_TYPE = re.compile(rb"import\(([\"'])[^\"'\n]*\1\)(?=(?:\.[A-Z][\w$]*)+\s*[<\[])")
_GENERIC_LINE = re.compile(rb"\n[ \t]+<(?=[\w\n])")
_ENDS_A_TYPE = re.compile(rb"(?:[\w\])}\"'`]|[^=]>)(?<!\breturn)(?<!\bextends)\Z")
_JSX_TEXT = re.compile(rb">[^<>{}]*+(?=<[/\w]|\{)|=\"[^\"\n]*\"")


def repair_types(source: bytes) -> bytes:
    """All at once, since one gap can hide what mending another gains."""
    for repair in _BLANKS:
        source = repair(source)
    source = _ESCAPE.sub(b"__", source)  # a template literal type may have no escapes
    # In a type, `import("x").Y` takes no type arguments and no `[]`, which `x.Y` does.
    source = _IMPORTED_TYPE.sub(lambda match: b"_" * len(match[0]), source)
    return _end_overloads(source)


def repair_jsx(source: bytes) -> bytes:
    """A bare `&` in the text of an element or an attribute."""
    return _JSX_TEXT.sub(lambda m: m[0] if b"&&" in m[0] else m[0].replace(b"&", b" "), source)


def _end_overloads(source: bytes) -> bytes:
    """A line that starts with `<` continues the type above it, so a space of indent becomes `;`."""
    repaired = bytearray(source)
    for match in _GENERIC_LINE.finditer(source):
        end = _end_of_code(source, match.start())
        if _ENDS_A_TYPE.search(source, max(0, end - 2), end):
            repaired[match.end() - 2] = ord(";")
    return bytes(repaired)


def _end_of_code(source: bytes, end: int) -> int:
    """Where the last token before an offset ends, comments aside."""
    while end > 0:
        start = source.rfind(b"\n", 0, end) + 1
        line = source[start:end].rstrip()
        if line.endswith(b"*/"):
            end = max(source.rfind(b"/*", 0, end), 0)
        elif code := (b" " + line).partition(b" //")[0].rstrip()[1:]:
            return start + len(code)
        else:
            end = start - 1
    return 0
