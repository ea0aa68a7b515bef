"""Literals by their spelling, by which the fields that tell a union's sides apart are compared."""

import re

from tree_sitter import Node

from synapse.languages.nodes import parts
from synapse.languages.typescript.nodes import CASTS, first_operand
from synapse.languages.typescript.walker import ScriptWalker

_ENUM_MEMBER = re.compile(r"(?:[\w$]+\.)*[A-Z][\w$]*(\.[\w$]+)")
_AROUND_A_LITERAL = CASTS | {"type_annotation", "literal_type"}


def spellings(walker: ScriptWalker, node: Node | None) -> tuple[str, ...]:
    """Those of a literal, an enumeration's member or a union of such; none for anything else."""
    found: list[str] = []
    pending = [node]
    for each in pending:
        kind = each.type if each else ""
        if kind == "union_type":
            pending += parts(each)
        elif kind in _AROUND_A_LITERAL:
            pending.append(first_operand(each))
        elif kind == "string":
            found.append('"' + walker.key(each))
        elif kind in ("number", "true", "false"):
            found.append(walker.text(each))
        elif kind in ("member_expression", "nested_type_identifier") and (
            member := _ENUM_MEMBER.fullmatch(walker.text(each))
        ):
            found.append(member[1])
        else:
            return ()
    return tuple(found)


def are_comparable(ones: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """A member of an enumeration may stand for a text or a number that is not spelt here."""
    return len({each.startswith(".") for each in (*ones, *others)}) == 1
