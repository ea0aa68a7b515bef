"""Macros. None is expanded, but arguments that read as Rust are parsed again, in place."""

import re
from itertools import takewhile

from tree_sitter import Node, Range

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Call, Expr, Function, Scope, Step
from synapse.facts.file import EdgeKind
from synapse.languages.rust import values
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.imports import mount
from synapse.languages.rust.items import ITEMS, block_contents, define_item
from synapse.languages.rust.types import segments_of
from synapse.languages.rust.vocabulary import standard
from synapse.languages.rust.walker import RustWalker, parts

# Their arguments are not code that runs here.
_QUOTING = frozenset(
    {"quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify", "cfg", "concat"}
)
_MATCHING = frozenset({"matches", "assert_matches", "debug_assert_matches"})
_PASSING = frozenset({"vec", "dbg", "try", "ready", "pin"})  # their value is made of their argument
_SEPARATORS = frozenset({",", ";", "=>", "=", ":"})

_TEXTS = re.compile(rb'r(#+)"(?s:.*?)"\1|r"[^"]*"|"(?:[^"\\]|\\(?s:.))*"')
_NAMES_SOMETHING = re.compile(rb"[A-Z]|\w\s*[(!]|>\(|::|\b(?:mod|use|type|struct)\b")
_ITEM_START = re.compile(
    rb"(?:\s+|//.*|#\[.*\])*+(?:pub|fn|struct|enum|impl|trait|mod|use|static|(?:async|unsafe) fn)\b"
)
_DEFINES = re.compile(
    rb"\b(?:fn|impl|struct|enum|union|trait|mod|type|static|const|macro_rules|include)\b"
)
_GROUPS = frozenset({"token_tree", "token_repetition"})
_MOST_NESTING = 12


def on_macro_definition(walker: RustWalker, node: Node) -> None:
    is_exported = any("macro_export" in mark for mark in walker.marks())
    with define_item(walker, node, "macro", ["exported"] if is_exported else []) as definition:
        walker.caller = walker.place
        expansions = [_expansion(walker, rule) for rule in parts(node) if rule.type == "macro_rule"]
    macro = Function(definition.id, (), expansions[0] if len(expansions) == 1 else UNKNOWN)
    walker.provide(node, v.MACROS + definition.name, macro)
    if is_exported:
        walker.declare(v.EXPORTED_MACROS + definition.name, walker.scope, macro)
        walker.link(EdgeKind.EXPORTS, Scope("", definition.id))


def on_macro_invocation(walker: RustWalker, node: Node) -> Expr:
    segments = segments_of(walker, node.child_by_field_name("macro"))
    tokens = node.child(node.child_count - 1)
    if not segments or not segments[-1] or tokens is None or tokens.type != "token_tree":
        return UNKNOWN
    name, path = segments[-1], node.child(0) or node
    at = (path.child_by_field_name("name") or path).start_byte
    result = walker.call(Call(walker.named(v.MACROS, *segments)), at)
    if name in _QUOTING or len(walker.macros) >= _MOST_NESTING:
        return OUTSIDE
    with walker.macro_arguments(name):
        value = _arguments(walker, name, tokens)
    return result if value is UNKNOWN else value


def _expansion(walker: RustWalker, rule: Node) -> Expr:
    """What a rule expands to, if that is an expression, with its names as they are here."""
    tokens = rule.child_by_field_name("right")
    if tokens is None or _DEFINES.search(walker.source, tokens.start_byte, tokens.end_byte):
        return UNKNOWN
    block = _parse(walker, tokens.start_byte + 1, tokens.end_byte - 1, b"{", b"}")
    if block is None:
        _read_pieces(walker, tokens)
    return walker.visit(block)


def _arguments(walker: RustWalker, name: str, tokens: Node) -> Expr:
    """Read the arguments of the macro `name`, and give its value if that is known."""
    start, end = tokens.start_byte + 1, tokens.end_byte - 1
    if name == "include":
        _include(walker, tokens)
    elif name in _MATCHING:
        _match(walker, tokens)
        return standard("bool")
    elif name in _PASSING and (array := _parse(walker, start, end, b"[", b"];")):
        first = values.on_array_expression(walker, array).args[:1]
        if name == "vec":
            return walker.slot(standard("Vec", *first))
        if first:
            return walker.slot(Step(first[0], v.SUCCESS)) if name == "try" else first[0]
    else:
        _read(walker, tokens)
    return standard("String") if name == "format" else UNKNOWN


def _read(walker: RustWalker, tokens: Node) -> None:
    """Read a group of tokens as a list of expressions, as a block, or else piece by piece."""
    start, end = tokens.start_byte + 1, tokens.end_byte - 1
    is_list = walker.source[start - 1] == ord("[")  # as of handlers, whose names look like locals
    if not is_list and not _NAMES_SOMETHING.search(_TEXTS.sub(b"", walker.source[start:end])):
        return
    is_items = _ITEM_START.match(walker.source, start, end)
    may_be_list = not is_items and walker.source[start - 1] != ord("{")
    if may_be_list and (listed := _parse(walker, start, end, b"[", b"];")):
        walker.visit(listed)
        return
    block = _parse(walker, start, end, b"{", b"}", allow_errors=bool(is_items))
    if block and not block.has_error:
        with walker.local_names():  # items stay visible after the macro, but local names do not
            block_contents(walker, block.named_children)
    elif block and (items := _items(block)):  # items in a dialect, as `bitflags!` takes them
        block_contents(walker, items)
    else:
        _read_pieces(walker, tokens)


def _read_pieces(walker: RustWalker, tokens: Node) -> None:
    """Split a group at its separators, and read each piece that has brackets."""
    inner = tokens.children[1:-1]
    if tokens.type == "token_repetition":  # `$( ... )*`
        inner = list(takewhile(lambda token: token.type != ")", inner[1:]))
    piece: list[Node] = []
    for token in [*inner, None]:
        if token is not None and token.type not in _SEPARATORS:
            piece.append(token)
            continue
        if groups := [part for part in piece if part.type in _GROUPS]:
            is_whole = len(piece) in (1, len(inner))
            is_pattern = token is not None and token.type == "=>" and "select" not in walker.macros
            start, end = piece[0].start_byte, piece[-1].end_byte
            if not (is_whole or is_pattern) and (code := _parse(walker, start, end, b"(", b");")):
                walker.visit(code)
            else:
                _read_groups(walker, groups)
        piece = []


def _read_groups(walker: RustWalker, groups: list[Node]) -> None:
    if len(walker.macros) >= _MOST_NESTING:
        return
    with walker.macro_arguments(""):
        for group in groups:
            is_attribute = walker.source[group.start_byte - 1] == ord("#")
            if group.type == "token_repetition":
                _read_pieces(walker, group)
            elif not is_attribute:
                _read(walker, group)


def _match(walker: RustWalker, tokens: Node) -> None:
    """`matches!(value, pattern)`."""
    commas = [token for token in tokens.children if token.type == ","]
    if not commas:
        return
    end = commas[1].start_byte if commas[1:] else tokens.end_byte - 1
    value = walker.visit(_parse(walker, tokens.start_byte + 1, commas[0].start_byte, b"(", b");"))
    if arm := _parse(walker, commas[0].end_byte, end, b"match(){", b"=>()}"):
        values.match_arms(walker, arm, value)


def _include(walker: RustWalker, tokens: Node) -> None:
    """`include!("file.rs")`: the two files see each other's items."""
    if [part.type for part in parts(tokens)] == ["string_literal"]:
        file = walker.text(parts(tokens)[0]).strip('"')
        module = mount(walker, [file])
        walker.declare(walker.scope, v.INCLUDE, module)
        walker.declare(walker.scope, v.MACRO_USE, module)
        walker.declare(v.beside(walker.path, file), v.INCLUDE, Scope(walker.scope))


def _parse(
    walker: RustWalker,
    start: int,
    end: int,
    before: bytes,
    after: bytes,
    *,
    allow_errors: bool = False,
) -> Node | None:
    """The expression that a range of the file makes between two texts, at the file's offsets."""
    first, last = start - len(before), end + len(after)
    if first < 0 or end < start:
        return None
    scratch = walker.scratch
    covered_before, covered_after = scratch[first:start], scratch[end:last]
    scratch[first:start], scratch[end:last] = before, after
    walker.parser.included_ranges = [Range((0, 0), (len(scratch), 0), first, last)]
    root = walker.parser.parse(scratch).root_node
    scratch[first:start], scratch[end:last] = covered_before, covered_after
    if not root.child_count or (root.has_error and not allow_errors):
        return None
    statement = root.children[0]
    return statement.child(0) if statement.type == "expression_statement" else statement


def _items(block: Node) -> list[Node]:
    children = block.named_children
    if not any(child.type in ITEMS for child in children):
        return []
    return [c for c in children if c.type in ITEMS or c.type in ("attribute_item", "line_comment")]
