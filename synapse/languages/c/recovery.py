"""Keeps what the grammar rejects inside a function from costing the definitions around it."""

import re

import tree_sitter
from tree_sitter import Node

from synapse.languages.c.directives import Aside, erase
from synapse.languages.c.macros.expanded import Span
from synapse.languages.grammar import Grammar

_MACRO_NAME = re.compile(rb"[A-Z_][A-Z0-9_]+|va_arg|offsetof")
_BEFORE_BLOCK = re.compile(rb"\)\s*\{")
_TYPE_WORDS = re.compile(rb"[\w\s*]+")
_HEAD = b"void f()"
_CONTAINED = frozenset({"compound_statement", "initializer_list", "enumerator_list"})


def hollow_out(
    code: bytearray, root: Node, errors: list[Span], bodies: list[Span], grammar: Grammar
) -> list[Aside]:
    """Empty the `bodies` whose errors spill over their braces, and give what was in them."""
    parser = tree_sitter.Parser(grammar.language)
    emptied = []
    for start, end in bodies:
        node = root.descendant_for_byte_range(start, end)
        in_place = node and node.type in _CONTAINED and node.byte_range == (start, end)
        if in_place and not any(first <= start and end <= last for first, last in errors):
            continue
        alone = parser.parse(_HEAD + code[start:end]).root_node
        if alone.has_error and not (in_place and _keeps_braces(alone)):
            erase(code, start + 1, end - 1)
            emptied.append(Aside(start + 1, end - 1, "use"))
    return emptied


def is_macro_argument(root: Node, code: bytes, span: Span) -> bool:
    """Whether an error is in the arguments of what may be a macro, which can take any text, or
    just after those of one that heads a block, as a loop does."""
    if span[0] == span[1] and _BEFORE_BLOCK.match(code, span[0] - 1):
        return True
    node = root.descendant_for_byte_range(*span)
    is_type = _TYPE_WORDS.fullmatch(code, *span) or code.endswith(b"*", 0, span[0])
    for _ in range(8):
        if node is None:
            break
        if node.type == "call_expression":
            callee = node.children[0]
            if is_type or _MACRO_NAME.fullmatch(code, *callee.byte_range):
                return True
        node = node.parent
    return False


def _keeps_braces(alone: Node) -> bool:
    body = alone.children[0].child_by_field_name("body") if alone.child_count == 1 else None
    return bool(body and body.start_byte == len(_HEAD) and not body.children[-1].is_missing)
