"""The methods, properties and fields of C#, and its local functions."""

from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import (
    Expr,
    Function,
    Special,
    Step,
)
from synapse.facts.file import EdgeKind
from synapse.languages.csharp.dialect import EXTENSIONS
from synapse.languages.csharp.patterns import declarators
from synapse.languages.csharp.types import dotted
from synapse.languages.csharp.values import invoke
from synapse.languages.csharp.walker import CSharpWalker
from synapse.languages.nodes import child_of, has_token, operand, parts
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import read_body
from synapse.languages.nominal.definitions import (
    Annotation,
    Marks,
    bind_type_parameters,
    declare_field,
    declare_member,
    define_symbol,
    link_overridden,
    read_annotations,
    spread,
)
from synapse.languages.nominal.forms import (
    Overridden,
)

_VISIBLE = frozenset({"public", "protected", "internal"})


class Parameters(NamedTuple):
    """The types of parameters by their names, and a function that takes them."""

    types: dict[str, Expr]
    function: Function


def marks_of(walker: CSharpWalker, node: Node) -> Marks:
    """The modifiers and attributes of a definition."""
    attributes: list[Annotation] = []
    modifiers, end = set(), node.start_byte
    for child in node.named_children:
        if child.type == "modifier":
            modifiers.add(walker.text(child))
        elif child.type == "attribute_list":
            listed = (each for each in child.named_children if each.type == "attribute")
            attributes += (Annotation(_attribute_name(walker, each), each) for each in listed)
            end = child.end_byte
        elif not child.is_extra:
            break
    return Marks(modifiers, attributes, end)


def read_generics(walker: CSharpWalker, node: Node) -> tuple[str, ...]:
    """Bind the type parameters of a definition, and give their names."""
    listed = child_of(node, "type_parameter_list")
    if listed is None:
        return ()
    bounds: dict[str, list[Node]] = {}
    for parameter in parts(listed):
        bounds[walker.name(parameter.child_by_field_name("name"))] = []
    for clause in node.named_children:
        if clause.type == "type_parameter_constraints_clause":
            types = (constraint.child_by_field_name("type") for constraint in parts(clause))
            bounds.get(walker.name(clause.named_child(0)), []).extend(filter(None, types))
    return bind_type_parameters(walker, bounds)


def read_parameters(walker: CSharpWalker, node: Node | None) -> Parameters:
    """Bind the parameters in a list."""
    listed = [each for each in parts(node) if each.type == "parameter"]
    # The grammar leaves the type and name of a `params` parameter loose in the list.
    if node and node.child_by_field_name("type"):
        listed.append(node)
    types: dict[str, Expr] = {}
    optional = 0
    for param in listed:
        name = param.child_by_field_name("name")
        declared = walker.type(param.child_by_field_name("type"))
        if param != node and param.child_count > 2:
            walker.children(child_of(param, "attribute_list"))
            if (default := operand(param)) != name:
                optional += 1
                walker.visit(default)
        key = walker.name(name)
        types[str(len(types)) if key in types else key] = declared
        walker.local(name, declared)
    variadic = node in listed
    params = spread(list(types.values()), variadic)
    function = Function(params=params, optional=optional, variadic=variadic, names=tuple(types))
    return Parameters(types, function)


def on_method_declaration(walker: CSharpWalker, node: Node) -> None:
    marks = marks_of(walker, node)
    key, name = _names(walker, node)
    kind = "method" if walker.owner else "function"
    with define_symbol(walker, node, kind, marks, name) as definition, walker.block():
        if name == "Main" and "static" in marks.modifiers:
            definition.tags += ("entry",)
        generics = read_generics(walker, node)
        result = node.child_by_field_name("returns") or node.child_by_field_name("type")
        returns = walker.type(result)
        listed = node.child_by_field_name("parameters")
        function = replace(
            read_parameters(walker, listed).function,
            symbol=definition.id,
            returns=returns,
            generics=generics,
            getter=listed is None,
        )
        if slot := walker.hoisted.get(node.start_byte):
            walker.fill(slot, function)
        elif key is not None:
            _declare(walker, node, key, function, marks.modifiers)
        _bodies(walker, node, Step(returns, v.AWAIT) if "async" in marks.modifiers else returns)


def on_constructor_initializer(walker: CSharpWalker, node: Node) -> None:
    owner = next((child for child in node.children if child.type in ("this", "base")), node)
    if owner != node:
        callee = walker.method(v.CONSTRUCTOR, walker.visit(owner))
        invoke(walker, callee, child_of(node, "argument_list"), owner.start_byte)


def on_field_declaration(walker: CSharpWalker, node: Node) -> None:
    marks, variables = marks_of(walker, node), child_of(node, "variable_declaration") or node
    read_annotations(walker, marks)
    declared = walker.type(variables.child_by_field_name("type"))
    for name, initial in declarators(variables):
        declare_field(
            walker, walker.name(name), declared, initial, _is_private(walker, marks.modifiers)
        )


def on_enum_member_declaration(walker: CSharpWalker, node: Node) -> None:
    walker.children(child_of(node, "attribute_list"))
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    declare_field(walker, walker.name(name), walker.this, value, is_private=False)


def on_extension_declaration(walker: CSharpWalker, node: Node) -> None:
    receiver = child_of(node, "receiver_parameter") or node
    with walker.block():
        generics = read_generics(walker, node)
        extended = walker.type(receiver.child_by_field_name("type"))
        walker.local(receiver.child_by_field_name("name"), extended)
        with walker.extending(Function(params=(extended,), generics=generics)):
            walker.children(child_of(node, "extension_body"))


def on_attribute(walker: CSharpWalker, node: Node) -> None:
    (*outer, name), last = dotted(walker, node.child_by_field_name("name") or node)
    name, mark, arity = name.partition("`")
    whole = f"{name.removesuffix('Attribute')}Attribute{mark}{arity}"
    walker.instance([*outer, whole], (), last.start_byte)
    for argument in parts(child_of(node, "attribute_argument_list")):
        walker.visit(operand(argument))


on_constructor_declaration = on_destructor_declaration = on_method_declaration
on_operator_declaration = on_conversion_operator_declaration = on_method_declaration
on_property_declaration = on_indexer_declaration = on_event_declaration = on_method_declaration
on_local_function_statement = on_method_declaration
on_event_field_declaration = on_field_declaration


def _attribute_name(walker: CSharpWalker, node: Node) -> str:
    name = dotted(walker, node.child_by_field_name("name") or node).names[-1]
    return name.partition("`")[0].removesuffix("Attribute")


def _names(walker: CSharpWalker, node: Node) -> tuple[str | None, str]:
    """What a member is declared as, if code can name it, and the name of its symbol."""
    kind, name = node.type, walker.name(node.child_by_field_name("name"))
    if kind in ("property_declaration", "event_declaration"):
        return v.FIELD + name, name
    if kind == "constructor_declaration":
        return v.CONSTRUCTOR, name
    if kind == "destructor_declaration":
        return None, "~" + name
    if kind == "indexer_declaration":
        return v.INDEXER, "this[]"
    if kind == "operator_declaration":
        return None, "operator " + walker.text(node.child_by_field_name("operator"))
    if kind == "conversion_operator_declaration":
        is_implicit = has_token(node, "implicit")
        to = "".join(walker.text(node.child_by_field_name("type")).partition("<")[0].split())
        return v.CONVERSION if is_implicit else None, "operator " + to.rpartition(".")[2]
    return name, name


def _declare(
    walker: CSharpWalker, node: Node, key: str, function: Function, modifiers: set[str]
) -> None:
    name = key.removeprefix(v.FIELD)
    if interface := child_of(node, "explicit_interface_specifier"):
        overridden = Overridden(walker.type(operand(interface)), name, function, "from-owner")
        walker.link(EdgeKind.OVERRIDES, Special(overridden))
    elif key in (v.CONSTRUCTOR, v.CONVERSION):
        if key == v.CONVERSION or "static" not in modifiers:
            declare_member(walker, key, function)
    elif "partial" not in modifiers or _has_code(node):
        declare_member(walker, key, function, _is_private(walker, modifiers))
        if "override" in modifiers:
            link_overridden(walker, name, function, "classes")
        elif "public" in modifiers and walker.owner and not v.is_interface(walker.owner):
            link_overridden(walker, name, function, "interfaces")
        if node.type == "method_declaration":
            _extend(walker, name, function, node.child_by_field_name("parameters"))


def _extend(walker: CSharpWalker, name: str, function: Function, listed: Node | None) -> None:
    """Declare a method as an extension too, if it is one."""
    first = listed and child_of(listed, "parameter")
    if block := walker.extended:
        params, generics = block.params + function.params, block.generics + function.generics
        function = replace(function, params=params, generics=generics, names=("", *function.names))
    elif not (first and "this" in marks_of(walker, first).modifiers):
        return
    if walker.owner:
        for home in walker.namespace, walker.owner.scope:
            walker.declare(EXTENSIONS + name, home, function)


def _bodies(walker: CSharpWalker, node: Node, returns: Expr) -> None:
    walker.visit(child_of(node, "constructor_initializer"))
    if accessors := node.child_by_field_name("accessors"):
        walker.bind("value", walker.slot(returns))
        for accessor in parts(accessors):
            read_body(walker, accessor.child_by_field_name("body"), returns)
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    read_body(walker, body, returns)


def _is_private(walker: CSharpWalker, modifiers: set[str]) -> bool:
    if "private" in modifiers:
        return "protected" not in modifiers
    is_public = walker.is_stub or (walker.owner and v.is_interface(walker.owner))
    return not is_public and modifiers.isdisjoint(_VISIBLE)


def _has_code(node: Node) -> bool:
    """Whether a partial member is the part that implements it."""
    accessors = parts(node.child_by_field_name("accessors"))
    bodies = [each.child_by_field_name("body") for each in (node, *accessors)]
    return any(bodies) or node.child_by_field_name("value") is not None
