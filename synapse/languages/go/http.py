"""The shapes of Go's syntax, for routes and requests. The frameworks are in `libraries/`."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from synapse.languages.go.walker import GoWalker
from synapse.languages.http import shapes as s
from synapse.languages.nodes import parts

_FUNCTIONS = frozenset({"function_declaration", "method_declaration", "func_literal"})
_NAMED_TYPES = frozenset({"type_identifier", "qualified_type"})


class GoHttp(s.HttpSyntax):
    """A composite literal counts as a call of its type, and its keys as fields."""

    language = "go"
    walker: GoWalker

    def imports(self) -> Iterable[s.Import]:
        return [s.Import(name, path) for name, path in self.walker.import_paths]

    def shape(self, node: Node) -> s.Shape | None:
        read = _SHAPES.get(node.type)
        return read(self.walker, node) if read and not node.has_error else None

    def route_span(self, call: Node, name: Node) -> tuple[int, int]:
        return name.start_byte, call.end_byte


def _string(walker: GoWalker, node: Node) -> s.Shape:
    return s.Text([walker.text(node)[1:-1]])


def _word(walker: GoWalker, node: Node) -> s.Shape:
    return s.Word(walker.text(node))


def _member(walker: GoWalker, node: Node) -> s.Shape:
    owner, name = parts(node)
    return s.Member(owner, name)


def _same(walker: GoWalker, node: Node) -> s.Shape:
    return s.Same(parts(node)[0])


def _call(walker: GoWalker, node: Node) -> s.Shape:
    callee, *_, arguments = parts(node)
    return s.Invocation(callee, parts(arguments))


def _literal(walker: GoWalker, node: Node) -> s.Shape:
    declared, body = parts(node)
    return s.Invocation(declared) if declared.type in _NAMED_TYPES else s.Items(parts(body))


def _function(walker: GoWalker, node: Node) -> s.Shape:
    result = node.child_by_field_name("result")
    if result and result.type == "parameter_list":
        result = next((each.child_by_field_name("type") for each in parts(result)), None)
    return s.Function(result)


def _return(walker: GoWalker, node: Node) -> s.Shape | None:
    results = [each for listed in parts(node) for each in parts(listed)]
    return s.Returned(results[0]) if results else None


def _short_declaration(walker: GoWalker, node: Node) -> s.Shape:
    names = parts(node.child_by_field_name("left"))
    given = parts(node.child_by_field_name("right"))
    pairs = _paired(names, given)
    return s.Bindings([s.Binding(name, "variable", node.parent, value) for name, value in pairs])


def _range(walker: GoWalker, node: Node) -> s.Shape:
    listed = node.child_by_field_name("right")
    pairs = zip(parts(node.child_by_field_name("left")), (None, listed), strict=False)
    return s.Bindings(
        [s.Binding(n, "variable", node.parent, value, each=True) for n, value in pairs]
    )


def _record(walker: GoWalker, node: Node) -> s.Shape:
    """An element of a list, whose type is left out."""
    pairs = (parts(each) for each in parts(node) if each.type == "keyed_element")
    return s.Fields({walker.text(key): value for key, value in pairs})


def _spec(walker: GoWalker, node: Node) -> s.Shape:
    scope = node.parent
    while scope and scope.type in ("var_spec_list", "var_declaration", "const_declaration"):
        scope = scope.parent
    pairs = _paired(_names(node), parts(node.child_by_field_name("value")))
    declared = node.child_by_field_name("type")
    return s.Bindings([s.Binding(n, "variable", scope, value, declared) for n, value in pairs])


def _assignment(walker: GoWalker, node: Node) -> s.Shape | None:
    given = parts(node.child_by_field_name("right"))
    if walker.text(node.child_by_field_name("operator")) != "=":
        if walker.source.startswith((b'"?', b'"&'), given[0].start_byte):
            return None  # a query changes no route
        given = []
    bindings = []
    for target, value in _paired(parts(node.child_by_field_name("left")), given):
        if target.type == "identifier":
            bindings.append(s.Binding(target, "assignment", value=value))
        elif target.type == "selector_expression":
            bindings.append(s.Binding(parts(target)[-1], "field", value=value))
    return s.Bindings(bindings)


def _parameters(walker: GoWalker, node: Node) -> s.Shape | None:
    listed = node.parent
    function = listed and listed.parent
    if not function or function.type not in _FUNCTIONS:
        return None
    declared = node.child_by_field_name("type")
    if listed == function.child_by_field_name("receiver"):
        return s.Bindings([s.Binding(name, "receiver", function) for name in _names(node)])
    if listed != function.child_by_field_name("parameters"):  # named results
        return s.Bindings([s.Binding(n, "variable", function, type=declared) for n in _names(node)])
    before = sum(len(_names(each)) for each in parts(listed) if each.end_byte <= node.start_byte)
    return s.Bindings(
        [
            s.Binding(name, "parameter", function, type=declared, position=position)
            for position, name in enumerate(_names(node), before)
        ]
    )


def _field(walker: GoWalker, node: Node) -> s.Shape:
    declared = node.child_by_field_name("type")
    return s.Bindings([s.Binding(name, "field", type=declared) for name in _names(node)])


def _keyed_element(walker: GoWalker, node: Node) -> s.Shape | None:
    key, value = parts(node)
    name = parts(key)[0]
    return (
        s.Bindings([s.Binding(name, "field", value=value)]) if name.type == "identifier" else None
    )


def _names(node: Node) -> list[Node]:
    return [name for name in node.children_by_field_name("name") if name.is_named]


def _paired(names: list[Node], given: list[Node]) -> list[tuple[Node, Node | None]]:
    """Of a call's several results, only the first is followed."""
    return [
        (name, given[place] if place < len(given) else None) for place, name in enumerate(names)
    ]


_SHAPES: dict[str, Callable[[GoWalker, Node], s.Shape | None]] = {
    "interpreted_string_literal": _string,
    "raw_string_literal": _string,
    "binary_expression": s.concatenation,
    "identifier": _word,
    "type_identifier": _word,
    "package_identifier": _word,
    "selector_expression": _member,
    "qualified_type": _member,
    "parenthesized_expression": _same,
    "unary_expression": _same,
    "pointer_type": _same,
    "type_assertion_expression": _same,
    "literal_element": _same,
    "call_expression": _call,
    "composite_literal": _literal,
    **dict.fromkeys(_FUNCTIONS, _function),
    "return_statement": _return,
    "short_var_declaration": _short_declaration,
    "range_clause": _range,
    "literal_value": _record,
    "var_spec": _spec,
    "const_spec": _spec,
    "assignment_statement": _assignment,
    "parameter_declaration": _parameters,
    "field_declaration": _field,
    "keyed_element": _keyed_element,
}
