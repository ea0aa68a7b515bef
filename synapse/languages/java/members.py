"""Java's methods and fields, and what stands before and after their names."""

from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    Expr,
    Function,
)
from synapse.facts.file import Definition
from synapse.languages.java.types import dimensioned, dotted
from synapse.languages.java.walker import JavaWalker, WrittenField, WrittenMethod
from synapse.languages.nodes import child_of, parts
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

_OF_OBJECT = frozenset({"equals", "hashCode", "toString"})


class Parameters(NamedTuple):
    """The names and the types of a list of parameters, and whether the last one is variadic."""

    names: list[Node | None]
    types: list[Expr]
    variadic: bool


def marks_of(walker: JavaWalker, node: Node) -> Marks:
    """The modifiers and annotations of a definition."""
    first = node.child(0)
    modifiers: set[str] = set()
    annotations, end = [], node.start_byte
    for child in first.children if first and first.type == "modifiers" else ():
        if not child.is_named:
            modifiers.add(child.type)
            continue
        if not child.is_extra:
            named = child.child_by_field_name("name") or child
            annotations.append(Annotation(dotted(walker, named).names[-1], child))
        if not modifiers:
            end = child.end_byte
    return Marks(modifiers, annotations, end)


def read_generics(walker: JavaWalker, node: Node) -> tuple[str, ...]:
    """Bind the type parameters of a definition, and give their names."""
    bounds = {
        walker.text(child_of(each, "type_identifier")): parts(child_of(each, "type_bound"))
        for each in parts(node.child_by_field_name("type_parameters"))
    }
    return bind_type_parameters(walker, bounds)


def read_parameters(walker: JavaWalker, node: Node | None) -> Parameters:
    """Those of a method, or the components of a record."""
    names, types, variadic = [], [], False
    for param in parts(node):
        walker.children(child_of(param, "modifiers"))
        if param.type == "formal_parameter":
            names.append(param.child_by_field_name("name"))
            types.append(dimensioned(walker, walker.type(param.child_by_field_name("type")), param))
            variadic = False
        elif param.type == "spread_parameter":
            inner = [part for part in parts(param) if part.type != "modifiers"]
            names.append(inner[-1].child_by_field_name("name"))
            types.append(v.builtin(v.ARRAY, walker.type(inner[0])))
            variadic = True
    return Parameters(names, types, variadic)


def on_method_declaration(walker: JavaWalker, node: Node) -> None:
    marks = marks_of(walker, node)
    kind = "method" if walker.owner else "function"
    with define_symbol(walker, node, kind, marks) as definition, walker.block():
        generics = read_generics(walker, node)
        returns = dimensioned(walker, walker.type(node.child_by_field_name("type")), node)
        listed = read_parameters(walker, node.child_by_field_name("parameters"))
        for name, declared in zip(listed.names, listed.types, strict=True):
            walker.local(name, declared)
        params = spread(listed.types, listed.variadic)
        function = Function(definition.id, params, returns, generics, variadic=listed.variadic)
        for thrown in parts(child_of(node, "throws")):
            walker.type(thrown)
        _tag(walker, definition, function, marks.modifiers)
        _declare_method(walker, node, definition.name, function, marks)
        body = node.child_by_field_name("body") or node.child_by_field_name("value")
        read_body(walker, body, returns)


def on_field_declaration(walker: JavaWalker, node: Node) -> None:
    marks = marks_of(walker, node)
    read_annotations(walker, marks)
    declared = walker.type(node.child_by_field_name("type"))
    for each in node.children_by_field_name("declarator"):
        name, value = each.child_by_field_name("name"), each.child_by_field_name("value")
        field = WrittenField(
            walker.text(name),
            dimensioned(walker, declared, each),
            "static" in marks.modifiers,
            marks.annotations,
        )
        walker.fields.append(field)
        declare_field(walker, field.name, field.type, value, "private" in marks.modifiers)


def on_annotation(walker: JavaWalker, node: Node) -> None:
    names, at = dotted(walker, node.child_by_field_name("name") or node)
    if names != ["Override"]:
        walker.instance(names, (), at)
        walker.children(node.child_by_field_name("arguments"))


def on_element_value_pair(walker: JavaWalker, node: Node) -> None:
    walker.visit(node.child_by_field_name("value"))


on_marker_annotation = on_annotation
on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
on_annotation_type_element_declaration = on_method_declaration
on_constant_declaration = on_field_declaration


def _declare_method(
    walker: JavaWalker, node: Node, name: str, function: Function, marks: Marks
) -> None:
    modifiers = marks.modifiers
    if node.type == "compact_constructor_declaration":
        walker.written.append(WrittenMethod(v.CONSTRUCTOR, function, is_abstract=False))
    elif node.child_by_field_name("type") is None:
        declare_member(walker, v.CONSTRUCTOR, function)
        walker.written.append(WrittenMethod("", function, False, marks.annotations))
    elif walker.owner is None:
        walker.declare(walker.unnamed_class.scope, name, function)
    else:
        declare_member(walker, name, function, "private" in modifiers)
        is_abstract = node.child_by_field_name("body") is None and name not in _OF_OBJECT
        walker.written.append(WrittenMethod(name, function, is_abstract, marks.annotations))
        if modifiers.isdisjoint(("private", "static")):
            link_overridden(walker, name, function, "anywhere")


def _tag(
    walker: JavaWalker, definition: Definition, function: Function, modifiers: set[str]
) -> None:
    if function.returns != v.VOID or "private" in modifiers:
        return
    if definition.name == "main" and ("static" in modifiers or not function.params):
        definition.tags += ("entry",)
    elif definition.name.startswith("test") and not function.params and walker.owner:
        # JUnit 3 finds its tests by name, in classes that descend from `TestCase`.
        is_test_class = walker.owner.bases and "Test" in walker.outline[definition.parent].name
        if is_test_class and "public" in modifiers and "test" not in definition.tags:
            definition.tags += ("test",)
