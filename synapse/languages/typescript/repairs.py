"""Valid TypeScript, JavaScript and JSX that the grammars reject.

The walker takes its texts from the file as it is, so a name may be masked without being lost.
"""

import re
from functools import partial

from synapse.languages.grammar import blank

_mask = partial(blank, filler=b"_")  # turns group 1 of each match into a plain name
_GAP = rb"(?:\s|//[^\n]*+|(?>/\*(?s:.*?)\*/))"
_IMPORT = rb"""(import\(["'][^"'\n]*["']\))"""
_ANGLED = rb"<(?:=>|[^<>`]|<(?:=>|[^<>`]|<[^<>`]*+>)*+>)*+>"
_IN_ALL_DIALECTS = (
    blank(rb"(accessor)\s+(?=[#\w$]+\s*[:=;?!])"),
    blank(rb"from\s*[\"'][^\"'\n]*[\"'][ \t]*((?:with|assert)\s*\{[^{}]*\})"),
    blank(rb"import\s+(defer)\s+\*"),
    _mask(rb"\*\s*as\s+(\w+)\s+from"),
    _mask(rb"(?<!\\)(\\)(?:u(?![0-9a-fA-F]{4}|\{)|x(?![0-9a-fA-F]{2}))"),  # in a tagged template
)
_IN_TYPESCRIPT = (
    blank(rb"[<,]" + _GAP + rb"*+(in\s+out|in|out)(?=\s+[\w$]+\s*(?:[,>=]|extends))"),
    blank(rb"export\s+(type)\s+\*"),
    blank(rb"(export)\s+import\s+(?:type\s+)?[\w$]+\s*=\s*require\b"),
    blank(rb"keyof\s+(readonly)\s"),
    blank(rb"abstract\s+(override)\s"),
    blank(rb"(static)\s+(?:readonly\s+)?\[[\w$]+\s*:"),
    blank(rb"[\w$)](" + _ANGLED + rb")`"),  # the type arguments of a tagged template
    blank(rb"for\s*\(\s*(await)\s+using\s"),
    _mask(rb"(\\[\\`])"),  # a template literal type may have no escapes
    # In a type, `import("x").Y` takes no type arguments and no `[]`, and is no call's argument.
    _mask(_IMPORT + rb"(?=(?:\.(?!then\b|catch\b)[\w$]+)+\s*[<\[])"),
    _mask(rb"(?:typeof\s+|<\s*)" + _IMPORT),
    # Keywords that are names here.
    _mask(rb"\n[ \t]*(in|instanceof)\??:"),
    _mask(rb"\b(abstract|accessor|using|asserts)(?=\??[:(;.,]|\s+=\s|\s+is\s)"),
    _mask(rb"\b(?:let|const|var)\s+(as|satisfies)\b"),
    _mask(rb"[\[,]\s*(any|symbol|string|number|boolean|object|unknown|never)(?=\??:)"),
)
_SPECIFIERS = re.compile(rb"\b(?:import|export)\s*(?:[\w$]+\s*,\s*)?\{(?:" + _GAP + rb"|[^{}])*+\}")
_SPECIFIED_NAME = re.compile(rb"(?:(?<=[{,/\n])|(?<=\sas))(\s*)([a-z]+)(?=\s*[,}]|\s+as\s)")
_USING_LOOP = re.compile(rb"(for\s*\(\s*)using(?=\s+[\w$]+\s+of\s)")
_INNER_GLOBAL = re.compile(rb"(\n[ \t]+global) (?=\{)")
_DEFAULT_SIGNATURE = re.compile(
    rb"(export default (?:async )?function ?[<(](?:[^\n]|\n[\s})>])*?);\n(?![ \t})])"
)
_GENERIC_LINE = re.compile(rb"\n[ \t]+<(?=[\w\n])")
_ENDS_A_TYPE = re.compile(rb"(?:[\w\])}\"'`]|[^=]>)(?<!\breturn)(?<!\bextends)\Z")
_mask_attributes = _mask(
    rb"\s(class|for|in|default|switch|case|if|else|do|new|var|with)(?==[\"'{]|\s*/?>)"
)
_JSX_TEXT = re.compile(rb">[^<>{}]*+(?=<[/\w]|\{)|=\"[^\"\n]*\"|='[^'\n]*'")


def repair_script(source: bytes) -> bytes:
    """All at once, since one gap can hide what mending another gains."""
    for repair in _IN_ALL_DIALECTS:
        source = repair(source)
    return _SPECIFIERS.sub(lambda names: _SPECIFIED_NAME.sub(_as_plain_name, names[0]), source)


def repair_types(source: bytes) -> bytes:
    """`repair_script`, and what only TypeScript's grammar lacks."""
    source = repair_script(source)
    for repair in _IN_TYPESCRIPT:
        source = repair(source)
    source = _USING_LOOP.sub(rb"\1const", source)
    source = _INNER_GLOBAL.sub(rb"\1:", source)  # a label, which `modules.py` knows
    return _end_overloads(source)


def repair_default_signature(source: bytes) -> bytes:
    """`export default function (): void;` gets an empty body. Only the last has room for one."""

    def repaired(signature: re.Match[bytes]) -> bytes:
        is_last = not source[signature.end() :].strip()
        return signature[1] + b"{}" if is_last else b" " * len(signature[0])

    return _DEFAULT_SIGNATURE.sub(repaired, source)


def repair_jsx(source: bytes) -> bytes:
    """A bare `&` in the text of an element or an attribute, and a keyword as an attribute."""

    def without_ampersands(text: re.Match[bytes]) -> bytes:
        may_be_code = b"&&" in text[0] and not source.startswith(b"</", text.end())
        return text[0] if may_be_code else text[0].replace(b"&", b" ")

    return _JSX_TEXT.sub(without_ampersands, _mask_attributes(source))


def _as_plain_name(word: re.Match[bytes]) -> bytes:
    """Any word may be imported or exported, but the grammar takes no keyword."""
    return word[1] + b"_" * len(word[2])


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
