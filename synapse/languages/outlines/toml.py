"""The tables of a TOML file, and the keys in each."""

import re

import tree_sitter_toml
from tree_sitter import Node

from synapse.facts.file import Facts
from synapse.languages import ENTRIES, is_configuration, language
from synapse.languages.builder import Builder
from synapse.languages.generated import is_generated
from synapse.languages.grammar import Grammar, blank
from synapse.languages.outlines.comments import comment_above
from synapse.model.settings import Limits

_MOST_KEYS = 2000  # a file with more is data, and would crowd out the code
_TABLES = ("table", "table_array_element")
_KEY_PART = re.compile(rb""""((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s."']+)""")
_TOKEN = re.compile(
    rb'"""(?:[^\\]|\\.)*?"{3,5}|'
    rb"'''.*?'{3,5}|"
    rb'"(?:[^"\\\n]|\\.)*+"|'
    rb"'[^'\n]*'|#[^\n]*|,(?=(?:\s|#[^\n]*+)*+\})|[{}\n]",
    re.DOTALL,
)


def extract(path: str, source: bytes, limits: Limits) -> Facts:
    """A manifest, such as `Cargo.toml`, also has the declarations that its language reads in it."""
    builder, unparsed = Builder(path, source), list[tuple[int, int]]()
    if not is_generated(path, source):
        root, unparsed = _GRAMMAR.parse(source, limits.nesting)
        tables = (node for node in root.named_children if node.type in _TABLES)
        if sum(table.named_child_count for table in (root, *tables)) <= _MOST_KEYS:
            _define_keys(builder, root)
    facts = builder.finish(unparsed)
    for name in ENTRIES:
        if is_configuration(name, path):
            configured = language(name).extract(path, source, limits)
            facts.declarations += configured.declarations
            facts.diagnostics = configured.diagnostics
    return facts


def _define_keys(builder: Builder, within: Node) -> None:
    source = builder.source
    for node in within.named_children:
        if node.type == "ERROR":
            _define_keys(builder, node)
        if node.type not in ("pair", *_TABLES):
            continue
        key = node.named_children[0]
        parts = list(_KEY_PART.finditer(source, *key.byte_range))
        if not parts:
            continue
        *outer, name = (part[part.lastindex or 0].decode("utf-8", "replace") for part in parts)
        with builder.define(
            name[:200],
            "key",
            (node.start_byte, _end(node)),
            parts[-1].start(parts[-1].lastindex or 0),
            signature=source[node.start_byte : node.end_byte][:1000]
            .partition(b"\n")[0]
            .decode("utf-8", "replace"),
            doc=comment_above(source, node.start_byte, (b"#",)),
            qualifier=".".join(outer),
        ):
            if node.type in _TABLES:
                _define_keys(builder, node)


def _end(node: Node) -> int:
    """The grammar gives a table the comments before the next one too."""
    last = next(child for child in reversed(node.children) if child.type != "comment")
    return _end(last) if last.type == "pair" else last.end_byte


def _join_inline_tables(source: bytes) -> bytes:
    """The grammar predates TOML 1.1, whose inline tables have lines, comments and last commas."""
    joined, depth = bytearray(source), 0
    for token in _TOKEN.finditer(source):
        depth += {b"{": 1, b"}": -1}.get(token[0], 0)
        if depth > 0 and token[0][:1] in b"#,\n":
            joined[token.start() : token.end()] = b" " * len(token[0])
    return bytes(joined)


_NEWER_ESCAPES = blank(rb"(?<!\\)(\\)(?:e|x[0-9a-fA-F]{2})", filler=b"_")
_GRAMMAR = Grammar(tree_sitter_toml.language, [_join_inline_tables, _NEWER_ESCAPES])
