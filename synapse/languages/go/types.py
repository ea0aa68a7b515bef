"""Go's types and signatures. The value of a type's node is an instance of the type."""

import re
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Alias,
    Attr,
    Expr,
    Function,
    Name,
    Of,
    Special,
    Tuple,
    Type,
    Var,
)
from synapse.languages.go import vocabulary as go
from synapse.languages.go.forms import Method
from synapse.languages.go.walker import GoWalker
from synapse.languages.nodes import parts

_SYNONYMS = {"byte": "uint8", "rune": "int32", "any": "interface{}"}
_QUALIFIER = re.compile(r"\w\w*\.(?=\w)|\s+|/\*.*?\*/")
_WORD = re.compile(r"\w+")


class Parameter(NamedTuple):
    """A parameter or a result. The `type` of a variadic one is that of each argument."""

    name: str
    type: Expr
    node: Node
    variadic: bool


class Requirements(NamedTuple):
    """What an interface asks for: the types that it embeds, and the keys of its own methods."""

    embedded: tuple[Expr, ...]
    keys: tuple[str, ...]


def on_type_identifier(walker: GoWalker, node: Node) -> Expr:
    name = walker.text(node)
    if name in walker.reserved and name not in walker.names:
        return OUTSIDE
    return named_type(walker, node)


def on_qualified_type(walker: GoWalker, node: Node) -> Expr:
    return named_type(walker, node)


on_generic_type = on_qualified_type


def on_pointer_type(walker: GoWalker, node: Node) -> Expr:
    inner = parts(node)
    return walker.visit(inner[0]) if inner else UNKNOWN


on_parenthesized_type = on_negated_type = on_pointer_type


def on_type_elem(walker: GoWalker, node: Node) -> Expr:
    terms = [walker.visit(term) for term in parts(node)]
    return terms[0] if len(terms) == 1 else OUTSIDE


on_type_constraint = on_type_elem


def on_slice_type(walker: GoWalker, node: Node) -> Expr:
    return Tuple((OUTSIDE, walker.visit(node.child_by_field_name("element"))))


on_implicit_length_array_type = on_slice_type


def on_array_type(walker: GoWalker, node: Node) -> Expr:
    walker.visit(node.child_by_field_name("length"))
    return on_slice_type(walker, node)


def on_map_type(walker: GoWalker, node: Node) -> Expr:
    field = node.child_by_field_name
    return Tuple((walker.visit(field("key")), walker.visit(field("value"))))


def on_channel_type(walker: GoWalker, node: Node) -> Expr:
    element = walker.visit(node.child_by_field_name("value"))
    if type(element) is Tuple:  # or channels of channels would double in size at each level
        element = walker.slot(element)
    return Tuple((element, element))


def on_function_type(walker: GoWalker, node: Node) -> Expr:
    return function(*signature(walker, node))


def on_struct_type(walker: GoWalker, node: Node) -> Expr:
    scope = _unnamed_scope(walker)
    return Of(Type(scope, "", declare_fields(walker, node, scope)))


def on_interface_type(walker: GoWalker, node: Node) -> Expr:
    if not node.named_child_count:
        return OUTSIDE
    scope = _unnamed_scope(walker)
    return Of(Type(scope, "", declare_requirements(walker, node, scope).embedded))


def named_type(walker: GoWalker, node: Node, *, referenced: bool = True) -> Expr:
    """`T`, `pkg.T` or `T[A]`. Unless `referenced`, the caller says how the name is used."""
    args: tuple[Expr, ...] = ()
    if node.type == "generic_type":
        args = tuple([walker.visit(each) for each in parts(node.named_children[-1])])
        node = node.named_children[0]
    if node.type == "qualified_type":
        qualifier, *_, node = node.named_children
        package = walker.text(qualifier)
        named: Expr = Attr(
            walker.imports.get(package) or Attr(walker.own, package), walker.text(node)
        )
        local = walker.imported_name(named)
    elif variable := walker.names.get(name := walker.text(node)):
        if type(named := variable.type) is not Name:
            return named.value if type(named) is Alias else named
        local = walker.slot(named)
    elif name in walker.reserved:
        return OUTSIDE
    else:
        named, local = Attr(walker.own, name), walker.global_name(name)
    if referenced:
        walker.reference(local, node.start_byte)
    return Of(named, args)


def type_name(node: Node) -> Node:
    """The `T` of `*pkg.T[A]`."""
    while inner := parts(node):
        node = inner[-1] if node.type == "qualified_type" else inner[0]
    return node


def signature(walker: GoWalker, node: Node) -> tuple[list[Parameter], list[Parameter]]:
    """The parameters and the results of anything that has them."""
    parameters = _parameters(walker, node.child_by_field_name("parameters"))
    result = node.child_by_field_name("result")
    if result is None or result.type == "parameter_list":
        return parameters, _parameters(walker, result)
    return parameters, [Parameter("", walker.visit(result), result, variadic=False)]


def function(
    params: list[Parameter],
    results: list[Parameter],
    symbol: str = "",
    generics: tuple[str, ...] = (),
) -> Function:
    """The function with this signature. Several results make a `Tuple`."""
    returns: Expr = UNKNOWN
    if len(results) == 1:
        returns = results[0].type
    elif results:
        returns = Tuple(tuple([result.type for result in results]))
    return Function(
        symbol,
        tuple([parameter.type for parameter in params]),
        returns,
        generics,
        variadic=bool(params) and params[-1].variadic,
    )


def method(
    walker: GoWalker, name: str, symbol: str, params: list[Parameter], results: list[Parameter]
) -> Method:
    """The method with this signature."""
    key = f"{name}/{len(params)}/{len(results)}"
    if not name[:1].isupper():  # only types of the same package can have it
        key += f"/{walker.package}"
    spellings = []
    for parameter in params + results:
        spelling = _spelling(walker, parameter.node)
        if go.ANY_TYPE in spelling:
            spelling = go.ANY_TYPE
        elif parameter.variadic:
            spelling = "..." + spelling
        spellings.append(spelling)
    return Method(key, tuple(spellings), function(params, results, symbol))


def bind_type_parameters(walker: GoWalker, node: Node | None, *, by_position: bool) -> list[Var]:
    """Bind the names of `[T Bound]`, in a scope that the caller has entered."""
    groups = [(group, group.children_by_field_name("name")) for group in parts(node)]
    names = [walker.text(name) for _, named in groups for name in named]
    labels = {name: str(place) if by_position else name for place, name in enumerate(names)}
    for name in names:
        walker.bind_type(name, Alias(Var(labels[name])))
    variables: list[Var] = []
    for group, named in reversed(groups):  # a bound may name a later one: `[S ~[]E, E Bound]`
        bound = walker.visit(group.child_by_field_name("type"))
        for name in map(walker.text, reversed(named)):
            variables.append(Var(labels[name], bound))
            walker.bind_type(name, Alias(variables[-1]))
    return variables[::-1]


def declare_fields(walker: GoWalker, node: Node, scope: str) -> tuple[Expr, ...]:
    """Declare the fields of a struct. Gives the embedded ones."""
    embedded = []
    for field in parts(node.named_children[-1]) if node.named_child_count else ():
        declared = field.child_by_field_name("type")
        if names := field.children_by_field_name("name"):
            value = walker.visit(declared)
            for name in names:
                walker.declare(scope, walker.text(name), value)
        elif declared:
            embedded.append(_embedded_type(walker, declared))
            walker.declare(scope, walker.text(type_name(declared)), embedded[-1])
    return tuple(embedded)


def declare_requirements(
    walker: GoWalker, node: Node, scope: str, *, as_symbols: bool = False
) -> Requirements:
    """Declare the methods of an interface."""
    embedded, keys = [], []
    for element in parts(node):
        if element.type == "method_elem":
            name = element.named_children[0]
            if as_symbols:
                with walker.define_documented(name, "method", element, walker.text(element)) as own:
                    required = method(
                        walker, walker.text(name), own.id, *signature(walker, element)
                    )
            else:
                required = method(walker, walker.text(name), "", *signature(walker, element))
            walker.declare(scope, walker.text(name), Special(required))
            keys.append(required.key)
        elif walker.text(element) != "any":
            embedded.append(_embedded_type(walker, element))
    return Requirements(tuple(embedded), tuple(keys))


def _embedded_type(walker: GoWalker, node: Node) -> Expr:
    value = walker.visit(node)
    if value is OUTSIDE and walker.text(node) == "error":
        return Of(Name(go.LIBRARY_SCOPE, "error_"))
    return value


def _parameters(walker: GoWalker, node: Node | None) -> list[Parameter]:
    found = []
    for group in node.named_children if node else ():
        if group.is_extra or not group.named_child_count:
            continue
        *names, declared = group.named_children
        value, variadic = walker.visit(declared), group.type != "parameter_declaration"
        for name in [walker.text(name) for name in names if not name.is_extra] or [""]:
            found.append(Parameter(name, value, declared, variadic))
    return found


def _spelling(walker: GoWalker, node: Node) -> str:
    """A type without its packages, the names of its parameters, or its spacing."""
    text = walker.text(node)
    if text.isidentifier():
        return _word_spelling(walker, text)
    kind, inner = node.type, parts(node)
    if kind.endswith("parameter_declaration") and inner:
        one = _spelling(walker, inner[-1])
        if kind.startswith("variadic"):
            one = "..." + one
        return ",".join([one] * max(len(inner) - 1, 1))
    if kind == "parameter_list":
        return ",".join(_spelling(walker, each) for each in inner)
    if "func" in text and inner:
        return f"{kind}({';'.join(_spelling(walker, each) for each in inner)})"
    return _QUALIFIER.sub("", _WORD.sub(lambda match: _word_spelling(walker, match[0]), text))


def _word_spelling(walker: GoWalker, word: str) -> str:
    variable = walker.names.get(word)
    if variable and type(variable.type) is Alias:
        return go.ANY_TYPE
    return _SYNONYMS.get(word, word)


def _unnamed_scope(walker: GoWalker) -> str:
    count = walker.unnamed_types[walker.place] = walker.unnamed_types.get(walker.place, 0) + 1
    return f"{walker.outline[walker.place].id}#{count}"
