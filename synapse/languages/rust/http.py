"""The shapes of Rust's syntax, for routes and requests. The frameworks are in `libraries/`."""

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node

from synapse.languages.http import shapes as s
from synapse.languages.http.tables import table_names
from synapse.languages.rust.walker import RustWalker, parts

_PLACEHOLDER = re.compile(r"(?<!\{)\{(\w*)[^{}]*\}")
_WRAPPERS = ("parenthesized_expression", "await_expression", "try_expression", "generic_function")


class RustHttp(s.HttpSyntax):
    """A path counts as members, and a function's last expression as its value."""

    language = "rust"
    walker: RustWalker

    def imports(self) -> Iterable[s.Import]:
        for crate in sorted(table_names(self.language)):  # a crate needs no import
            if f"{crate}::".encode() in self.walker.source:
                yield s.Import(crate, crate)
        for name, path in self.walker.imports.items():
            yield s.Import("*" if name.endswith("*") else name, "::".join(path))

    def shape(self, node: Node) -> s.Shape | None:
        read = _SHAPES.get(node.type)
        return read(self.walker, node) if read and not node.has_error else None


def _string(walker: RustWalker, node: Node) -> s.Shape:
    return s.Text(list(map(walker.text, parts(node))))


def _format(walker: RustWalker, node: Node) -> s.Shape | None:
    """Of the arguments of `format!`, which are bare tokens, only a lone name is followed."""
    name, tree = parts(node)
    tokens = parts(tree)
    if walker.text(name) != "format" or not tokens or tokens[0].type != "string_literal":
        return None
    lone = [each for each in tokens[1:] if walker.source[each.end_byte] in b",)\n"]
    given = iter(lone if len(lone) == len(tokens) - 1 else ())
    first, *rest = _PLACEHOLDER.split(walker.text(tokens[0])[1:-1])
    pieces: list[str | Node] = [first]
    for captured, literal in zip(rest[::2], rest[1::2], strict=True):
        pieces += tree if captured else next(given, tree), literal  # the tree means nothing
    return s.Text(pieces)


def _member(walker: RustWalker, node: Node) -> s.Shape | None:
    inner = parts(node)
    return s.Member(inner[0], inner[-1]) if len(inner) > 1 else None


def _call(walker: RustWalker, node: Node) -> s.Shape:
    callee, given = parts(node)
    return s.Invocation(callee, parts(given))


def _function(walker: RustWalker, node: Node) -> s.Shape:
    value = node.child_by_field_name("body")
    if value and value.type == "block":
        value = next(reversed(parts(value)), None)
    return s.Function(node.child_by_field_name("return_type"), value)


def _return(walker: RustWalker, node: Node) -> s.Shape | None:
    inner = parts(node)
    return s.Returned(inner[0]) if inner else None


def _declaration(walker: RustWalker, node: Node) -> s.Shape | None:
    name = node.child_by_field_name("pattern") or node.child_by_field_name("name")
    value, declared = node.child_by_field_name("value"), node.child_by_field_name("type")
    return s.Bindings([s.Binding(name, "variable", node.parent, value, declared)]) if name else None


def _assignment(walker: RustWalker, node: Node) -> s.Shape:
    target, value = parts(node)
    return s.Bindings([s.Binding(target, "assignment", value=value)])


def _parameters(walker: RustWalker, node: Node) -> s.Shape:
    listed = (each for each in parts(node) if each.type == "parameter")
    return s.Bindings(
        [
            s.Binding(name, "parameter", node.parent, None, each.child_by_field_name("type"), place)
            for place, each in enumerate(listed)
            if (name := each.child_by_field_name("pattern"))
        ]
    )


_SHAPES: dict[str, Callable[[RustWalker, Node], s.Shape | None]] = {
    **dict.fromkeys(("string_literal", "raw_string_literal"), _string),
    "macro_invocation": _format,
    "identifier": lambda walker, node: s.Word(walker.text(node)),
    "type_identifier": lambda walker, node: s.Word(walker.text(node)),
    "self": lambda walker, node: s.Own(),
    **dict.fromkeys(("field_expression", "scoped_identifier", "scoped_type_identifier"), _member),
    **dict.fromkeys((*_WRAPPERS, "generic_type"), lambda walker, node: s.Same(parts(node)[0])),
    "reference_expression": lambda walker, node: s.Same(parts(node)[-1]),
    "call_expression": _call,
    **dict.fromkeys(("function_item", "closure_expression"), _function),
    "return_expression": _return,
    **dict.fromkeys(("let_declaration", "const_item", "static_item"), _declaration),
    "assignment_expression": _assignment,
    "parameters": _parameters,
}
