"""The keys of a YAML file."""

from collections.abc import Iterator

from tree_sitter import Node

from synapse.languages.walker import Walker

_LEVELS = 2
_PAIRS = frozenset({"block_mapping_pair", "flow_pair"})
_AROUND_PAIRS = frozenset(
    {"document", "block_node", "flow_node", "block_mapping", "flow_mapping", "ERROR"}
)


class YamlWalker(Walker):
    """Needs no state of its own, and no handlers: most of a file's tree is never entered."""

    def walk(self, root: Node) -> None:
        """Define the keys of each document."""
        _define_keys(self, root, _LEVELS)


def _define_keys(walker: YamlWalker, node: Node, levels: int) -> None:
    for pair in _pairs(node):
        key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        name = " ".join(walker.text(key).split()).strip("'\"")
        if key and name and name != "<<":
            span, signature = (pair.start_byte, _end(pair, walker.source)), walker.header(pair)
            with walker.define(name[:200], "key", span, key.start_byte, signature=signature):
                if value and levels > 1:
                    _define_keys(walker, value, levels - 1)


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
