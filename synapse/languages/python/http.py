"""The shapes of Python's syntax, for routes and requests. The frameworks are in `libraries/`."""

import re
from collections.abc import Callable, Iterable
from itertools import chain, zip_longest

from tree_sitter import Node

from synapse.facts.expressions import Expr, Import
from synapse.languages.http import shapes as s
from synapse.languages.http.places import ancestors
from synapse.languages.nodes import parts
from synapse.languages.python.walker import PythonWalker

_SCOPES = frozenset({"function_definition", "lambda", "class_definition"})
_PERCENT = re.compile(r"%(?:\(\w+\))?[-+#\d.]*[a-z]")
_MODULE_NAME = re.compile(r"\w+(?:\.\w+)*")


class PythonHttp(s.HttpSyntax):
    """Every assignment declares its name anew, in the function or the class around it."""

    language = "python"
    walker: PythonWalker

    def imports(self) -> Iterable[s.Import]:
        return [s.Import(name, origin) for name, origin in self.walker.imported.items()]

    def shape(self, node: Node) -> s.Shape | None:
        read = _SHAPES.get(node.type)
        return read(self.walker, node) if read and not node.has_error else None

    def module_named(self, text: str) -> Expr | None:
        return Import(self.walker.path, text) if _MODULE_NAME.fullmatch(text) else None


def _string(walker: PythonWalker, node: Node) -> s.Shape:
    inner = node.named_children[1:-1]
    return s.Text([parts(p)[0] if p.type == "interpolation" else walker.text(p) for p in inner])


def _concatenation(walker: PythonWalker, node: Node) -> s.Shape:
    return s.Text(parts(node))


def _operation(walker: PythonWalker, node: Node) -> s.Shape | None:
    left, right = parts(node)
    operator = walker.text(node.child_by_field_name("operator"))
    if operator == "or":
        return s.Otherwise(left, right)
    if operator == "+":
        return s.Text([left, right])
    if operator != "%" or left.type != "string":
        return None
    literals = _PERCENT.split("".join(map(walker.text, left.named_children[1:-1])))
    given = parts(right) if right.type == "tuple" else [right]
    gaps = (given + [right] * len(literals))[: len(literals) - 1]
    return s.Text(list(chain.from_iterable(zip_longest(literals, gaps, fillvalue=""))))


def _word(walker: PythonWalker, node: Node) -> s.Shape:
    return s.Word(walker.text(node))


def _member(walker: PythonWalker, node: Node) -> s.Shape:
    owner, name = parts(node)
    return s.Member(owner, name)


def _same(walker: PythonWalker, node: Node) -> s.Shape | None:
    inner = parts(node)
    return s.Same(inner[0]) if inner else None


def _call(walker: PythonWalker, node: Node) -> s.Shape:
    callee, listed = parts(node)
    arguments, keywords = [], {}
    for each in parts(listed) if listed.type == "argument_list" else ():
        if each.type == "keyword_argument":
            name, value = parts(each)
            keywords[walker.text(name)] = value
        elif each.type != "dictionary_splat":
            arguments.append(each)
    if walker.text(callee) == "str" and len(arguments) == 1:
        return s.Same(arguments[0])
    return s.Invocation(callee, arguments, keywords, _decorated_name(node))


def _decorated_name(call: Node) -> Node | None:
    decorator = call.parent
    whole = decorator.parent if decorator and decorator.type == "decorator" else None
    definition = whole and whole.child_by_field_name("definition")
    return definition and definition.child_by_field_name("name")


def _items(walker: PythonWalker, node: Node) -> s.Shape:
    return s.Items(parts(node))


def _dictionary(walker: PythonWalker, node: Node) -> s.Shape:
    pairs = (parts(each) for each in parts(node) if each.type == "pair")
    return s.Fields({walker.text(key)[1:-1]: value for key, value in pairs if key.type == "string"})


def _function(walker: PythonWalker, node: Node) -> s.Shape:
    if node.type == "lambda":
        return s.Function(value=node.child_by_field_name("body"))
    return s.Function(node.child_by_field_name("return_type"))


def _return(walker: PythonWalker, node: Node) -> s.Shape | None:
    inner = parts(node)
    return s.Returned(inner[0]) if inner else None


def _assignment(walker: PythonWalker, node: Node) -> s.Shape | None:
    target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if target is None:
        return None
    if node.type != "assignment":
        return _loop(target, value)
    return _bound(walker, target, value, node.child_by_field_name("type"))


def _loop(target: Node, listed: Node | None) -> s.Shape:
    whole = s.Binding(target, "variable", _scope_of(target), listed, each=True)
    if target.type == "identifier":
        return s.Bindings([whole])
    names = enumerate(parts(target))
    return s.Bindings([whole._replace(name=name, member=str(place)) for place, name in names])


def _scope_of(target: Node) -> Node | None:
    return next((above for above in ancestors(target) if above.type in _SCOPES), None)


def _augmented(walker: PythonWalker, node: Node) -> s.Shape | None:
    target, added = parts(node)
    if re.match(r"""f?["'][?&]""", walker.between(added.start_byte, added.start_byte + 3)):
        return None  # a query changes no route
    return _bound(walker, target, None, None)


def _with_as(walker: PythonWalker, node: Node) -> s.Shape | None:
    value, *_, alias = parts(node)
    targets = parts(alias)
    return _bound(walker, targets[0], value, None) if targets else None


def _bound(walker: PythonWalker, target: Node, value: Node | None, type: Node | None) -> s.Shape:
    if target.type == "attribute":
        owner, name = parts(target)
        is_own = walker.text(owner) in ("self", "cls")
        return s.Bindings([s.Binding(name, "field", value=value, type=type)] if is_own else [])
    scope = _scope_of(target)
    if target.type != "identifier":
        names = [name for name in parts(target) if name.type == "identifier"]
        is_unpacking = target.type.endswith(("_pattern", "pattern_list"))
        return s.Bindings([s.Binding(name, "variable", scope) for name in names if is_unpacking])
    if scope and scope.type == "class_definition":
        return s.Bindings([s.Binding(target, "field", value=value, type=type)])
    return s.Bindings([s.Binding(target, "variable", scope, value, type)])


def _parameters(walker: PythonWalker, node: Node) -> s.Shape:
    function, bindings = node.parent, []
    listed = [each for each in parts(node) if each.type != "positional_separator"]
    if listed and walker.text(listed[0]) in ("self", "cls"):
        bindings.append(s.Binding(listed.pop(0), "receiver", function))
    for position, each in enumerate(listed):
        name = each.named_child(0) if each.type.endswith("_parameter") else each
        if name and name.type == "identifier":
            declared = each.child_by_field_name("type")
            default = each.child_by_field_name("value")
            bindings.append(s.Binding(name, "parameter", function, default, declared, position))
    return s.Bindings(bindings)


_SHAPES: dict[str, Callable[[PythonWalker, Node], s.Shape | None]] = {
    "string": _string,
    "concatenated_string": _concatenation,
    "integer": lambda walker, node: s.Text([walker.text(node)]),
    **dict.fromkeys(("binary_operator", "boolean_operator"), _operation),
    "identifier": _word,
    "attribute": _member,
    **dict.fromkeys(("parenthesized_expression", "await", "type", "list_splat"), _same),
    "call": _call,
    **dict.fromkeys(("list", "tuple", "set", "expression_list"), _items),
    "dictionary": _dictionary,
    **dict.fromkeys(("function_definition", "lambda"), _function),
    **dict.fromkeys(("return_statement", "yield"), _return),
    **dict.fromkeys(("assignment", "for_statement", "for_in_clause"), _assignment),
    "augmented_assignment": _augmented,
    "as_pattern": _with_as,
    **dict.fromkeys(("parameters", "lambda_parameters"), _parameters),
}
