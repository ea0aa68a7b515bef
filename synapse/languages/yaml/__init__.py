"""YAML: a symbol for each key, two levels deep."""

from collections.abc import Iterator

import tree_sitter_yaml
from tree_sitter import Node

from synapse.facts.language import Rules
from synapse.languages.grammar import Grammar, blank
from synapse.languages.walker import Syntax, TreeLanguage, Walker

_LEVELS = 2
_PAIRS = frozenset({"block_mapping_pair", "flow_pair"})
_AROUND_PAIRS = frozenset(
    {"document", "block_node", "flow_node", "block_mapping", "flow_mapping", "ERROR"}
)


class YamlWalker(Walker):
    def walk(self, root: Node) -> None:
        self._keys(root, _LEVELS)

    def _keys(self, node: Node, levels: int) -> None:
        for pair in _pairs(node):
            key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
            name = " ".join(self.text(key).split()).strip("'\"")
            if key and name and name != "<<":
                span = pair.start_byte, self._end(pair)
                self.open(name[:200], "key", span, key.start_byte, signature=self.header(pair))
                if value and levels > 1:
                    self._keys(value, levels - 1)
                self.close()

    def _end(self, pair: Node) -> int:
        """The grammar gives a pair the comments that lead up to the next key."""
        lines = self.source[pair.start_byte : pair.end_byte].split(b"\n")
        while len(lines) > 1 and lines[-1].lstrip()[:1] in (b"", b"#"):
            lines.pop()
        return pair.start_byte + len(b"\n".join(lines))


def _pairs(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type in _PAIRS:
            yield child
        elif child.type in _AROUND_PAIRS:
            yield from _pairs(child)


# Helm and Jinja templates are YAML once their tags are gone.
_GRAMMAR = Grammar(tree_sitter_yaml.language, [blank(rb"(?<!\$)(\{\{.*?\}\}|\{%.*?%\})")])

LANGUAGES = {"yaml": TreeLanguage("yaml", Syntax(_GRAMMAR, YamlWalker), YamlWalker, Rules())}
