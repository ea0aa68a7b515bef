"""The keys of a YAML file. Most of its tree is never entered, so it needs no walker."""

from collections.abc import Iterator

import tree_sitter_yaml
from msgspec import Struct
from tree_sitter import Node

from synapse.facts.expressions import Special
from synapse.facts.file import Facts
from synapse.languages.builder import Builder
from synapse.languages.grammar import Grammar, blank
from synapse.languages.outline import Outline
from synapse.languages.yaml.forms import Listed
from synapse.languages.yaml.pieces import Piece, pieces
from synapse.model.settings import Limits

# Helm and Jinja templates are YAML once their tags are gone.
_GRAMMAR = Grammar(tree_sitter_yaml.language, [blank(rb"(?<!\$)(\{\{.*?\}\}|\{%.*?%\})")])
_LEVELS = 2
_PAIRS = frozenset({"block_mapping_pair", "flow_pair"})
_AROUND_PAIRS = frozenset(
    {"document", "block_node", "flow_node", "block_mapping", "flow_mapping", "ERROR"}
)
_AROUND_ITEMS = frozenset(
    {"block_node", "flow_node", "block_sequence", "flow_sequence", "block_sequence_item"}
)
_SCALARS = frozenset({"plain_scalar", "single_quote_scalar", "double_quote_scalar"})


def extract(path: str, source: bytes, limits: Limits) -> Facts:
    """A symbol for each key of each document."""
    keys: dict[int, _Key] = {}
    unparsed = []
    for piece in pieces(source):
        root, lost = _GRAMMAR.parse(piece.text, limits.nesting)
        _gather(keys, piece, root, _LEVELS)
        unparsed += [piece.in_source(*span) for span in lost]
    builder = Builder(path, source)
    _define(builder, keys)
    for key in keys.values():
        if key.listed:  # a setting, perhaps
            builder.declare(path, key.name, Special(Listed(tuple(key.listed))))
    return builder.finish(unparsed)


LANGUAGES = {"yaml": Outline(extract)}


class _Key(Struct):
    name: str
    name_start: int
    signature: str
    end: int = 0
    listed: list[str] = []  # the plain items of its list
    nested: dict[int, "_Key"] = {}  # by where each starts


def _gather(keys: dict[int, _Key], piece: Piece, node: Node, levels: int) -> None:
    """Add the keys under `node`. One that an earlier piece began is continued."""
    for pair in _pairs(node):
        key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        name = " ".join(_text(piece, *key.byte_range).split()).strip("'\"") if key else ""
        if not key or not name or name == "<<":
            continue
        start, end = piece.in_source(pair.start_byte, _end(pair, piece.text))
        name_start, _ = piece.in_source(*key.byte_range)
        header = _text(piece, pair.start_byte, min(pair.end_byte, pair.start_byte + 1000))
        found = keys.setdefault(start, _Key(name[:200], name_start, header.partition("\n")[0]))
        found.end = max(found.end, end)
        if value and levels > 1:
            _gather(found.nested, piece, value, levels - 1)
            found.listed += _listed(piece, value)


def _listed(piece: Piece, node: Node, in_list: bool = False) -> Iterator[str]:
    for child in node.named_children:
        if child.type in _AROUND_ITEMS:
            yield from _listed(piece, child, in_list or child.type.endswith("_sequence"))
        elif in_list and child.type in _SCALARS:
            yield _text(piece, *child.byte_range).strip("'\"")


def _define(builder: Builder, keys: dict[int, _Key]) -> None:
    for start, key in keys.items():
        span = start, key.end
        with builder.define(key.name, "key", span, key.name_start, signature=key.signature):
            _define(builder, key.nested)


def _text(piece: Piece, start: int, end: int) -> str:
    return piece.text[start:end].decode("utf-8", "replace")


def _end(pair: Node, source: bytes) -> int:
    """Where a pair's value ends. The grammar gives it the comments before the next key too."""
    lines = source[pair.start_byte : pair.end_byte].split(b"\n")
    while len(lines) > 1 and lines[-1].lstrip()[:1] in (b"", b"#"):
        lines.pop()
    return pair.start_byte + len(b"\n".join(lines))


def _pairs(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type in _PAIRS:
            yield child
        elif child.type in _AROUND_PAIRS:
            yield from _pairs(child)
