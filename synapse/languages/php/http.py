"""The shapes of PHP's texts and arrays, for routes and requests."""

from tree_sitter import Node

from synapse.languages.declarative.http import QueryHttp
from synapse.languages.http import shapes as s
from synapse.languages.http.reader import Reader
from synapse.languages.php.laravel import LaravelRoutes
from synapse.languages.signatures import items

_WRITTEN_OUT = "string_content", "escape_sequence"


class PhpHttp(QueryHttp):
    """Requests are in `libraries/any.toml`."""

    language = "php"

    def literal(self, node: Node) -> s.Shape | None:
        text = self.walker.text
        if node.type in ("string", "encapsed_string"):
            return s.Text([text(n) if n.type in _WRITTEN_OUT else n for n in node.named_children])
        if node.type == "binary_expression" and text(node.child_by_field_name("operator")) == ".":
            return s.Text(items(node))
        if node.type != "array_creation_expression":
            return None
        elements = [parts for element in items(node) if (parts := items(element))]
        if all(len(parts) == 1 for parts in elements):
            return s.Items([parts[0] for parts in elements])
        return s.Fields({text(p[0]).strip("'\""): p[-1] for p in elements if len(p) > 1})

    def untabled_routes(self, reader: Reader) -> None:
        if any(word in self.walker.source for word in (b"Route::", b"$router", b"withRouting")):
            LaravelRoutes(reader, self.walker).read()
