"""Valid Go that the grammar rejects, respelled in as many bytes so that every offset holds."""

import re
from typing import Final

from synapse.languages.grammar import blank

_TYPE = rb"(?:[A-Za-z_*\[][\w.*\[\] ,]*?)??(?:(?<=[\w\]])\)|\b(?:struct|interface|func|chan)\b)"
_NOT_A_TYPE = re.compile(rb"\bnew\((?!%b)|\bmake\((?=[\w.]+ *(?:[-+/%%]|\* )|\d)" % _TYPE)
_TYPE_BEFORE_A_METHOD = re.compile(rb"\b(?:interface|struct) *\{[^{}]*\}(?=\)?\.\w)")
_GROUP_ON_ONE_LINE = re.compile(rb"(\b(?:var|const|type) *\(.*)\)( *(?://.*)?)\n")


def _rename_builtins(source: bytes) -> bytes:
    """The grammar lets `new` and `make` take only types, even where a local name hides them."""
    return _NOT_A_TYPE.sub(lambda match: match[0].upper(), source)


def _hide_unnamed_receivers(source: bytes) -> bytes:
    """`interface{ M() }.M` names no symbol, so a number does as well."""
    return _TYPE_BEFORE_A_METHOD.sub(lambda match: b"0".ljust(len(match[0])), source)


def _end_groups(source: bytes) -> bytes:
    """In `var (a = 1)`, the grammar wants a line end before the bracket."""

    def respelled(match: re.Match[bytes]) -> bytes:
        group, after = match.groups()
        if b";" not in group:
            return group.replace(b"(", b" ", 1) + b" " + after + b"\n"
        return group + b"\n)" + (b";".ljust(len(after)) if after else b"")

    return _GROUP_ON_ONE_LINE.sub(respelled, source)


REPAIRS: Final = (
    _rename_builtins,
    _hide_unnamed_receivers,
    _end_groups,
    blank(rb"\b(?:if|switch) +(;)"),  # an empty statement before the condition
    blank(rb"^[ \t]*(_:)[ \t]*$", re.MULTILINE),  # a label that nothing can name
)
