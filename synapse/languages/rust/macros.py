"""Macros. None is expanded, but arguments that read as Rust are parsed again, in place."""

import re
from itertools import takewhile

from tree_sitter import Node, Parser, Range

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Call,
    Expr,
    Function,
    Positional,
    Scope,
    Step,
)
from synapse.facts.file import EdgeKind
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.items import ITEMS, Items
from synapse.languages.rust.types import parts
from synapse.languages.rust.vocabulary import standard
from synapse.languages.walker import Syntax

# Their arguments are not code that runs here.
_QUOTING = frozenset(
    {"quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify", "cfg", "concat"}
)
_MATCHING = frozenset({"matches", "assert_matches", "debug_assert_matches"})
_PASSING = frozenset({"vec", "dbg", "try", "ready", "pin"})
_SEPARATORS = frozenset({",", ";", "=>", "=", ":"})

_TEXTS = re.compile(rb'r(#+)"(?s:.*?)"\1|r"[^"]*"|"(?:[^"\\]|\\(?s:.))*"')
_NAMES_SOMETHING = re.compile(rb"[A-Z]|\w\s*[(!]|>\(|\b(?:mod|use|type|struct)\b")
_ITEM_START = re.compile(
    rb"(?:\s+|//.*|#\[.*\])*+(?:pub|fn|struct|enum|impl|trait|mod|use|static|(?:async|unsafe) fn)\b"
)
_DEFINES = re.compile(
    rb"\b(?:fn|impl|struct|enum|union|trait|mod|type|static|const|macro_rules|include)\b"
)
_GROUPS = frozenset({"token_tree", "token_repetition"})
_MOST_NESTING = 12
_MARGIN = 8  # bytes that a suffix may need after the end of the source


class Macros(Items):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.macros: list[str] = []  # those whose arguments are being read
        self._parser = Parser(syntax.grammar.language)
        self._scratch = bytearray(source) + bytes(_MARGIN)

    def on_macro_definition(self, node: Node) -> None:
        is_exported = any("macro_export" in mark for mark in self.marks())
        definition = self.begin(node, "macro", ["exported"] * is_exported)
        self.caller = self.place
        values = [self._transcriber(rule) for rule in parts(node) if rule.type == "macro_rule"]
        self.close()
        macro = Function(definition.id, (), values[0] if len(values) == 1 else UNKNOWN)
        self.provide(node, v.MACROS + definition.name, macro)
        if is_exported:
            self.declare(v.EXPORTED_MACROS + definition.name, self.scope, macro)
            self.link(EdgeKind.EXPORTS, Scope("", definition.id))

    def on_macro_invocation(self, node: Node) -> Expr:
        segments = self.segments(node.child_by_field_name("macro"))
        tokens = node.child(node.child_count - 1)
        if not segments or not segments[-1] or tokens is None or tokens.type != "token_tree":
            return UNKNOWN
        name, path = segments[-1], node.child(0) or node
        at = (path.child_by_field_name("name") or path).start_byte
        result = self.call(Call(Positional(v.PATH, (self.scope, v.MACROS, *segments))), at)
        if name in _QUOTING or len(self.macros) >= _MOST_NESTING:
            return OUTSIDE
        self.macros.append(name)
        value = self._expand(name, tokens)
        self.macros.pop()
        return result if value is UNKNOWN else value

    def _transcriber(self, rule: Node) -> Expr:
        """What a rule expands to, if that is an expression, with its names as they are here."""
        tokens = rule.child_by_field_name("right")
        if tokens is None or _DEFINES.search(self.source, tokens.start_byte, tokens.end_byte):
            return UNKNOWN
        block = self._parse(tokens.start_byte + 1, tokens.end_byte - 1, b"{", b"}")
        if block is None:
            self._pieces(tokens)
        return self.visit(block)

    def _expand(self, name: str, tokens: Node) -> Expr:
        start, end = tokens.start_byte + 1, tokens.end_byte - 1
        if name == "include":
            self._include(tokens)
        elif name in _MATCHING:
            self._match(tokens)
            return standard("bool")
        elif name in _PASSING and (array := self._parse(start, end, b"[", b"];")):
            first = self.on_array_expression(array).args[:1]
            if name == "vec":
                return self.slot(standard("Vec", *first))
            if first:
                return self.slot(Step(first[0], v.SUCCESS)) if name == "try" else first[0]
        else:
            self._read(tokens)
        return standard("String") if name == "format" else UNKNOWN

    def _read(self, tokens: Node) -> None:
        """As a list of expressions, as a block, or else piece by piece."""
        start, end = tokens.start_byte + 1, tokens.end_byte - 1
        if not self._may_matter(start, end):
            return
        is_items = _ITEM_START.match(self.source, start, end)
        may_be_list = not is_items and self.source[start - 1] != ord("{")
        if may_be_list and (listed := self._parse(start, end, b"[", b"];")):
            self.visit(listed)
            return
        block = self._parse(start, end, b"{", b"}", sound=not is_items)
        if block and not block.has_error:
            self._inline_block(block)
        elif block and (items := _items(block)):  # items in a dialect, as `bitflags!` takes them
            self.inline(items)
        else:
            self._pieces(tokens)

    def _pieces(self, tokens: Node) -> None:
        piece: list[Node] = []
        inner = tokens.children[1:-1]
        if tokens.type == "token_repetition":  # `$( ... )*`
            inner = list(takewhile(lambda token: token.type != ")", inner[1:]))
        for token in [*inner, None]:
            if token is not None and token.type not in _SEPARATORS:
                piece.append(token)
                continue
            if nested := [part for part in piece if part.type in _GROUPS]:
                is_whole = len(piece) in (1, len(inner))
                span = piece[0].start_byte, piece[-1].end_byte
                is_pattern = (
                    token is not None and token.type == "=>" and "select" not in self.macros
                )
                if not (is_whole or is_pattern) and (code := self._parse(*span, b"(", b");")):
                    self.visit(code)
                elif len(self.macros) < _MOST_NESTING:
                    self.macros.append("")
                    for part in nested:
                        if part.type == "token_repetition":
                            self._pieces(part)
                        elif self.source[part.start_byte - 1] != ord("#"):
                            self._read(part)
                    self.macros.pop()
            piece = []

    def _inline_block(self, block: Node) -> None:
        """Items stay visible after the macro, but local names do not."""
        outer, self.locals = self.locals, dict(self.locals)
        self.inline(block.named_children)
        self.locals = outer

    def _match(self, tokens: Node) -> None:
        commas = [token for token in tokens.children if token.type == ","]
        if not commas:
            return
        end = commas[1].start_byte if commas[1:] else tokens.end_byte - 1
        subject = self._parse(tokens.start_byte + 1, commas[0].start_byte, b"(", b");")
        value = self.visit(subject)
        if arm := self._parse(commas[0].end_byte, end, b"match(){", b"=>()}"):
            self.arms(arm, value)

    def _include(self, tokens: Node) -> None:
        """The two files see each other's items."""
        if [part.type for part in parts(tokens)] == ["string_literal"]:
            module = self.mount(self.text(parts(tokens)[0]).strip('"'))
            self.declare(self.scope, v.INCLUDE, module)
            self.declare(self.scope, v.MACRO_USE, module)
            self.declare(module.words[1], v.INCLUDE, Scope(self.scope))

    def _may_matter(self, start: int, end: int) -> bool:
        return bool(_NAMES_SOMETHING.search(_TEXTS.sub(b"", self.source[start:end])))

    def _parse(
        self, start: int, end: int, before: bytes, after: bytes, sound: bool = True
    ) -> Node | None:
        """The expression that a range makes between two texts. It keeps the file's offsets."""
        first, last = start - len(before), end + len(after)
        if first < 0 or end < start:
            return None
        scratch = self._scratch
        saved = scratch[first:start], scratch[end:last]
        scratch[first:start], scratch[end:last] = before, after
        self._parser.included_ranges = [Range((0, 0), (len(scratch), 0), first, last)]
        root = self._parser.parse(scratch).root_node
        scratch[first:start], scratch[end:last] = saved
        if not root.child_count or (sound and root.has_error):
            return None
        statement = root.children[0]
        return statement.child(0) if statement.type == "expression_statement" else statement


def _items(block: Node) -> list[Node]:
    children = block.named_children
    if not any(child.type in ITEMS for child in children):
        return []
    return [c for c in children if c.type in ITEMS or c.type in ("attribute_item", "line_comment")]
