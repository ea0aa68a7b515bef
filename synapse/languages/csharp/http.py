"""The shapes of C#'s syntax, for routes and requests. The frameworks are in `libraries/`."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from synapse.languages.csharp.walker import CSharpWalker
from synapse.languages.http import shapes as s
from synapse.languages.http.places import ancestors
from synapse.languages.nodes import child_of, parts

_FUNCTIONS = frozenset(
    {
        "method_declaration",
        "constructor_declaration",
        "local_function_statement",
        "lambda_expression",
    }
)
_BLOCKS = frozenset({"block", "compilation_unit", "using_statement", "for_statement"})


class CSharpHttp(s.HttpSyntax):
    """An attribute counts as a call, with its named arguments as keywords."""

    language = "csharp"
    bare_fields = True
    walker: CSharpWalker

    def imports(self) -> Iterable[s.Import]:
        for node in self.root.named_children:
            if node.type == "using_directive":
                yield s.Import("*", self.walker.text(parts(node)[-1]))

    def shape(self, node: Node) -> s.Shape | None:
        read = _SHAPES.get(node.type)
        return read(self.walker, node) if read and not node.has_error else None


def _string(walker: CSharpWalker, node: Node) -> s.Shape:
    return s.Text([walker.text(node).lstrip("@").strip('"')])


def _interpolation(walker: CSharpWalker, node: Node) -> s.Shape:
    pieces: list[str | Node] = []
    for each in parts(node):
        if each.type == "interpolation":
            pieces += [part for part in parts(each) if part.type != "interpolation_brace"][:1]
        elif each.type == "string_content":
            pieces.append(walker.text(each).replace("{{", "{").replace("}}", "}"))
    return s.Text(pieces)


def _member(walker: CSharpWalker, node: Node) -> s.Shape | None:
    owner, name = node.child_by_field_name("expression"), node.child_by_field_name("name")
    if name and name.type == "generic_name":
        name = parts(name)[0]
    return s.Member(owner, name) if owner and name else None


def _call(walker: CSharpWalker, node: Node) -> s.Shape:
    listed = child_of(node, "argument_list") or child_of(node, "attribute_argument_list")
    arguments, keywords = [], {}
    for each in parts(listed):
        inner = parts(each)
        if inner and inner[0].type == "assignment_expression":
            inner = parts(inner[0])
        if len(inner) > 1:
            keywords[walker.text(inner[0])] = inner[-1]
        else:
            arguments += inner
    owner = node.parent.parent if node.type == "attribute" and node.parent else None
    if owner is None:
        return s.Invocation(parts(node)[0], arguments, keywords)
    lists = (each for each in parts(owner) if each.type == "attribute_list")
    beside = [attribute for each in lists for attribute in parts(each)]
    decorated = owner.child_by_field_name("name")
    return s.Invocation(parts(node)[0], arguments, keywords, decorated, beside)


def _items(walker: CSharpWalker, node: Node) -> s.Shape:
    return s.Items(parts(child_of(node, "initializer_expression") or node))


def _function(walker: CSharpWalker, node: Node) -> s.Shape:
    body = node.child_by_field_name("body")
    if body and body.type == "arrow_expression_clause":
        body = parts(body)[0]
    value = body if body and body.type != "block" else None
    return s.Function(node.child_by_field_name("returns"), value)


def _return(walker: CSharpWalker, node: Node) -> s.Shape | None:
    inner = parts(node)
    return s.Returned(inner[0]) if inner else None


def _declarator(walker: CSharpWalker, node: Node) -> s.Shape | None:
    name, *given = parts(node)
    whole = node.parent
    if whole is None or whole.parent is None:
        return None
    value, declared = given[-1] if given else None, whole.child_by_field_name("type")
    if whole.parent.type == "field_declaration":
        return s.Bindings([s.Binding(name, "field", value=value, type=declared)])
    scope = next((above for above in ancestors(node) if above.type in _BLOCKS), None)
    return s.Bindings([s.Binding(name, "variable", scope, value, declared)])


def _parameters(walker: CSharpWalker, node: Node) -> s.Shape | None:
    function, bindings = node.parent, []
    if function is None or function.type not in _FUNCTIONS:
        return None
    for position, each in enumerate(parts(node)):
        if name := each.child_by_field_name("name"):
            declared = each.child_by_field_name("type")
            binding = s.Binding(name, "parameter", function, None, declared, position)
            if walker.text(each).startswith("this "):
                binding = binding._replace(
                    extension=walker.text(function.child_by_field_name("name"))
                )
            bindings.append(binding)
    return s.Bindings(bindings)


def _same(walker: CSharpWalker, node: Node) -> s.Shape | None:
    inner = parts(node)
    return s.Same(inner[0]) if inner else None


_SHAPES: dict[str, Callable[[CSharpWalker, Node], s.Shape | None]] = {
    **dict.fromkeys(("string_literal", "verbatim_string_literal", "integer_literal"), _string),
    "interpolated_string_expression": _interpolation,
    "binary_expression": s.concatenation,
    "identifier": lambda walker, node: s.Word(walker.text(node)),
    "this": lambda walker, node: s.Own(),
    "member_access_expression": _member,
    **dict.fromkeys(("parenthesized_expression", "await_expression", "generic_name"), _same),
    **dict.fromkeys(("collection_element", "expression_element"), _same),
    **dict.fromkeys(("invocation_expression", "object_creation_expression", "attribute"), _call),
    **dict.fromkeys(("implicit_array_creation_expression", "collection_expression"), _items),
    **dict.fromkeys(_FUNCTIONS, _function),
    "return_statement": _return,
    "variable_declarator": _declarator,
    "parameter_list": _parameters,
}
