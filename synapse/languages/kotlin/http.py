"""The shapes of Kotlin's texts and annotations, for routes and requests."""

import re
from collections.abc import Iterable
from functools import cached_property

from tree_sitter import Node

from synapse.languages.declarative.captures import Construct, enclosing
from synapse.languages.declarative.http import QueryHttp
from synapse.languages.http import shapes as s
from synapse.languages.http.reader import Reader
from synapse.languages.kotlin.ktor import KtorRoutes
from synapse.languages.nodes import child_of, parts
from synapse.routing.urls import GAP

_TEMPLATE = re.compile(r"(?<!\\)\$\w+")


class KotlinHttp(QueryHttp):
    """The libraries are Java's, and so are their tables."""

    language = "java"
    bare_fields = True

    def imports(self) -> Iterable[s.Import]:
        for node in self.root.named_children:
            if found := self.walker.construct(node, "import.name"):
                path = self.walker.word(found, "path")
                name = self.walker.word(found, "alias") or path.rpartition(".")[2]
                yield s.Import("*" if found.has("all") else name, path)

    def literal(self, node: Node) -> s.Shape | None:
        text = self.walker.text
        if node.type == "string_literal":
            return s.Text(self._pieces(node))
        if node.type == "binary_expression" and (joined := s.concatenation(self.walker, node)):
            return joined
        if node.type == "navigation_expression" and (name := text(parts(node)[-1])).isupper():
            is_own = any(each.name == text(parts(node)[0]) for each in self.walker.outline)
            value = self._constant(name) if is_own else None
            return s.Same(value) if value else None
        if node.type == "collection_literal":
            return s.Items(parts(node))
        if node.type == "user_type" and node.named_children:
            return s.Same(node.named_children[0])
        if node.type == "annotation" or self.walker.construct(node, "value.annotation"):
            return self._annotation(node)
        found = self.walker.construct(node, "definition.property")
        return self._property(found) if found else None

    def untabled_routes(self, reader: Reader) -> None:
        if b"io.ktor." in self.walker.source:
            KtorRoutes(reader, self.walker).read()

    def _pieces(self, node: Node) -> list[str | Node]:
        """The grammar leaves `$name` as text, so its value is that of a binding of that name."""
        pieces: list[str | Node] = []
        start = node.start_byte + 1
        for inner in [*(n for n in parts(node) if n.type == "interpolation"), None]:
            end = inner.start_byte if inner else node.end_byte - 1
            written = self.walker.between(start, end)
            literals, names = _TEMPLATE.split(written), _TEMPLATE.findall(written)
            for literal, name in zip(literals, names, strict=False):
                pieces += literal, self._constant(name[1:]) or GAP
            pieces += literals[-1], *parts(inner)
            start = inner.end_byte if inner else end
        return pieces

    def _constant(self, name: str) -> Node | None:
        """The value of the file's only variable of this name."""
        named = self._variables.get(name, ())
        return named[0].one("value") if len(named) == 1 else None

    @cached_property
    def _variables(self) -> dict[str, list[Construct]]:
        found: dict[str, list[Construct]] = {}
        for each in self.walker.constructs.values():
            if each.kind in ("definition.property", "bind.parameter"):
                found.setdefault(self.walker.text(each.one("name")), []).append(each)
        return found

    def _annotation(self, node: Node) -> s.Shape | None:
        call = child_of(node, "constructor_invocation") or node
        name = parts(call)[0] if parts(call) else call
        owner = enclosing(self.walker.constructs, node)
        while node.type != "annotation" and self.walker.construct(node, "value.annotation"):
            node = node.next_named_sibling or self.root
            owner = self.walker.constructs.get(node.id)
        arguments, keywords = [], {}
        for each in parts(child_of(call, "value_arguments")):
            *label, value = parts(each)
            if label:
                keywords[self.walker.text(label[0])] = value
            else:
                arguments.append(value)
        decorated = owner and owner.one("name")
        name = parts(name)[-1] if name.type == "user_type" else name
        return s.Invocation(name, arguments, keywords, decorated) if decorated else None

    def _property(self, found: Construct) -> s.Shape:
        name, around = found.all("name")[0], enclosing(self.walker.constructs, found.node)
        value, declared = found.one("value"), found.one("result")
        if around and around.kind.startswith("definition."):
            return s.Bindings([s.Binding(name, "field", value=value, type=declared)])
        return s.Bindings([s.Binding(name, "variable", found.node.parent, value, declared)])
