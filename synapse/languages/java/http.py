"""The shapes of Java's syntax, for routes and requests. The frameworks are in `libraries/`."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from synapse.facts.expressions import Expr
from synapse.languages.http import shapes as s
from synapse.languages.http.places import ancestors
from synapse.languages.java.walker import JavaWalker
from synapse.languages.nodes import parts

_FUNCTIONS = frozenset({"method_declaration", "constructor_declaration", "lambda_expression"})


class JavaHttp(s.HttpSyntax):
    """An annotation counts as a call, with its elements as keywords."""

    language = "java"
    bare_fields = True
    walker: JavaWalker

    def imports(self) -> Iterable[s.Import]:
        for node in self.root.named_children:
            if node.type == "import_declaration":
                origin = self.walker.text(node).rstrip("; ").rpartition(" ")[2]
                yield s.Import(origin.rpartition(".")[2], origin)

    def types_lending(self, name: str) -> list[Expr]:
        paths = (each.origin.split(".")[:-1] for each in self.imports() if each.name in (name, "*"))
        module = self.walker.module
        return [
            self.walker.named(path, module) for path in paths if path and path[-1][:1].isupper()
        ]

    def shape(self, node: Node) -> s.Shape | None:
        read = _SHAPES.get(node.type)
        return read(self.walker, node) if read and not node.has_error else None


def _member(walker: JavaWalker, node: Node) -> s.Shape:
    owner, *_, name = parts(node)
    return s.Member(owner, name)


def _call(walker: JavaWalker, node: Node) -> s.Shape | None:
    owner = node.child_by_field_name("object")
    name = node.child_by_field_name("name") or node.child_by_field_name("type")
    if name is None:
        return None
    given = parts(node.child_by_field_name("arguments"))
    return s.Invocation(s.Member(owner, name) if owner else name, given)


def _annotation(walker: JavaWalker, node: Node) -> s.Shape | None:
    name, *listed = parts(node)
    arguments, keywords = [], {}
    for each in parts(listed[0]) if listed else ():
        if each.type == "element_value_pair":
            key, value = parts(each)
            keywords[walker.text(key)] = value
        else:
            arguments.append(each)
    owner = node.parent and node.parent.parent
    decorated = owner and owner.child_by_field_name("name")
    return s.Invocation(name, arguments, keywords, decorated) if decorated else None


def _function(walker: JavaWalker, node: Node) -> s.Shape:
    body = node.child_by_field_name("body")
    is_expression = node.type == "lambda_expression" and body is not None and body.type != "block"
    return s.Function(node.child_by_field_name("type"), body if is_expression else None)


def _return(walker: JavaWalker, node: Node) -> s.Shape | None:
    inner = parts(node)
    return s.Returned(inner[0]) if inner else None


def _declarator(walker: JavaWalker, node: Node) -> s.Shape | None:
    whole, name, value = node.parent, parts(node)[0], node.child_by_field_name("value")
    if whole is None:
        return None
    declared = whole.child_by_field_name("type")
    if whole.type == "local_variable_declaration":
        return s.Bindings([s.Binding(name, "variable", whole.parent, value, declared)])
    return s.Bindings([s.Binding(name, "field", value=value, type=declared)])


def _assignment(walker: JavaWalker, node: Node) -> s.Shape | None:
    target, value = parts(node)
    if walker.text(node.child_by_field_name("operator")) != "=":
        return None
    if target.type == "field_access":
        return s.Bindings([s.Binding(parts(target)[-1], "field", value=value)])
    return s.Bindings([s.Binding(target, "assignment", value=value)])


def _parameters(walker: JavaWalker, node: Node) -> s.Shape:
    function = next((above for above in ancestors(node) if above.type in _FUNCTIONS), None)
    return s.Bindings(
        [
            s.Binding(name, "parameter", function, None, each.child_by_field_name("type"), position)
            for position, each in enumerate(parts(node))
            if function and (name := each.child_by_field_name("name"))
        ]
    )


_SHAPES: dict[str, Callable[[JavaWalker, Node], s.Shape | None]] = {
    "string_literal": lambda walker, node: s.Text([walker.text(node).strip('"')]),
    "decimal_integer_literal": lambda walker, node: s.Text([walker.text(node).rstrip("lL")]),
    "binary_expression": s.concatenation,
    "identifier": lambda walker, node: s.Word(walker.text(node)),
    "type_identifier": lambda walker, node: s.Word(walker.text(node)),
    "this": lambda walker, node: s.Own(),
    "field_access": _member,
    "parenthesized_expression": lambda walker, node: s.Same(parts(node)[0]),
    "element_value_array_initializer": lambda walker, node: s.Items(parts(node)),
    **dict.fromkeys(("method_invocation", "object_creation_expression"), _call),
    **dict.fromkeys(("annotation", "marker_annotation"), _annotation),
    **dict.fromkeys(_FUNCTIONS, _function),
    "return_statement": _return,
    "variable_declarator": _declarator,
    "assignment_expression": _assignment,
    "formal_parameters": _parameters,
}
