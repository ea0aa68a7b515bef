"""The shapes of PHP's texts and arrays, for routes and requests."""

from tree_sitter import Node

from synapse.languages.declarative.http import QueryHttp
from synapse.languages.http import shapes as s
from synapse.languages.http.reader import Reader
from synapse.languages.nodes import parts
from synapse.languages.php.laravel import LaravelRoutes

_WRITTEN_OUT = "string_content", "escape_sequence"


class PhpHttp(QueryHttp):
    """Requests are in `libraries/any.toml`."""

    language = "php"

    def literal(self, node: Node) -> s.Shape | None:
        text = self.walker.text
        if node.type in ("string", "encapsed_string"):
            return s.Text([text(n) if n.type in _WRITTEN_OUT else n for n in node.named_children])
        if node.type == "binary_expression" and text(node.child_by_field_name("operator")) == ".":
            return s.Text(parts(node))
        if node.type != "array_creation_expression":
            return None
        elements = [pieces for element in parts(node) if (pieces := parts(element))]
        if all(len(pieces) == 1 for pieces in elements):
            return s.Items([pieces[0] for pieces in elements])
        return s.Fields({text(p[0]).strip("'\""): p[-1] for p in elements if len(p) > 1})

    def untabled_routes(self, reader: Reader) -> None:
        if any(word in self.walker.source for word in (b"Route::", b"$router", b"withRouting")):
            LaravelRoutes(reader, self.walker).read()
