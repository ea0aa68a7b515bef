"""Java's imports and types, with the members that the compiler adds."""

from collections.abc import Sequence

from tree_sitter import Node

from synapse.facts.expressions import CALL, Expr, Function, Of, Special, Type
from synapse.facts.file import EdgeKind
from synapse.languages.java.generated import add_generated_members, note_import
from synapse.languages.java.members import marks_of, read_generics, read_parameters
from synapse.languages.java.types import dotted
from synapse.languages.java.walker import JavaWalker
from synapse.languages.nodes import child_of, has_token, parts
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import read_body
from synapse.languages.nominal.definitions import (
    Annotation,
    declare_member,
    declare_type,
    define_symbol,
    spread,
)
from synapse.languages.nominal.forms import DottedName, Namespace

_KINDS = {
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}


def anonymous_class(walker: JavaWalker, base: Expr, body: Node) -> Expr:
    """Read an anonymous class, and give its instance."""
    own = Type(walker.unique(walker.outline[walker.place].id) + "|", bases=(base,))
    _read_members(walker, own, body)
    return Of(own)


def on_package_declaration(walker: JavaWalker, node: Node) -> None:
    """It was read first, and a module declaration names nothing that calls."""


def on_import_declaration(walker: JavaWalker, node: Node) -> None:
    names, at = dotted(walker, node)
    note_import(walker, names)
    is_static = has_token(node, "static")
    whole: Expr = Special(DottedName(walker.module, tuple(names)))
    if child_of(node, "asterisk"):
        if is_static or names[-1][:1].isupper():
            walker.declare(walker.context, v.STATIC, Of(walker.named(names, walker.module)))
        else:
            walker.declare(walker.context, v.OPENED, Special(Namespace((".".join(names),))))
    elif is_static and len(names) > 1:
        whole = walker.named(names[:-1], walker.module)
        walker.declare(walker.context, v.STATIC + names[-1], Of(whole))
    else:
        walker.declare(walker.context, v.NESTED + names[-1], whole)
    walker.link(EdgeKind.IMPORTS, whole, at)


def on_class_declaration(walker: JavaWalker, node: Node) -> None:
    is_local = walker.owner is None and walker.place > 0
    kind, marks = _KINDS.get(node.type, "class"), marks_of(walker, node)
    with define_symbol(walker, node, kind, marks) as definition, walker.block():
        generics = read_generics(walker, node)
        own = declare_type(walker, definition, definition.name, generics, _bases(walker, node))
        if is_local:
            walker.bind(v.NESTED + definition.name, own)
        body, components = node.child_by_field_name("body"), node.child_by_field_name("parameters")
        _read_members(walker, own, body, components, marks.annotations)
    if is_local:  # for the rest of the block around it
        walker.bind(v.NESTED + definition.name, own)


def on_enum_constant(walker: JavaWalker, node: Node) -> None:
    name = walker.text(node.child_by_field_name("name"))
    declare_member(walker, v.FIELD + name, walker.this)
    with walker.initialising(name):
        walker.children(node.child_by_field_name("arguments"))
        if body := node.child_by_field_name("body"):
            anonymous_class(walker, walker.this, body)


on_module_declaration = on_package_declaration
on_interface_declaration = on_annotation_type_declaration = on_class_declaration
on_enum_declaration = on_record_declaration = on_class_declaration


def _bases(walker: JavaWalker, node: Node) -> list[Expr]:
    bases = [v.builtin("Enum")] if node.type == "enum_declaration" else []
    for clause in node.named_children:
        if clause.type in ("superclass", "super_interfaces", "extends_interfaces"):
            for base in parts(child_of(clause, "type_list") or clause):
                bases.append(walker.type(base, refers=False))
                walker.link(EdgeKind.EXTENDS, bases[-1], dotted(walker, base).at)
    return bases


def _read_members(
    walker: JavaWalker,
    own: Type,
    body: Node | None,
    components: Node | None = None,
    annotations: Sequence[Annotation] = (),
) -> None:
    with walker.members_of(own):
        for member in parts(body):
            if member.type in ("block", "static_initializer"):
                read_body(walker, member)
            else:
                walker.visit(member)
        if components:
            _add_record_members(walker, components)
        if walker.generators and own.symbol:
            add_generated_members(walker, own, annotations)
        abstract = [method.function for method in walker.written if method.is_abstract]
        if len(abstract) == 1 and v.is_interface(own):  # so a lambda can stand for it
            declare_member(walker, CALL, abstract[0])
        if own.bases[:1] == (v.builtin("Enum"),):
            declare_member(walker, "values", Function(returns=v.builtin(v.ARRAY, walker.this)))
            value_of = Function(params=(walker.string,), returns=walker.this)
            declare_member(walker, "valueOf", value_of)


def _add_record_members(walker: JavaWalker, components: Node) -> None:
    """The canonical constructor, and a field and an accessor for each component."""
    written = {m.name: m.function.symbol for m in walker.written if not m.function.params}
    listed = read_parameters(walker, components)
    params = spread(listed.types, listed.variadic)
    canonical = Function(written.get(v.CONSTRUCTOR, ""), params, variadic=listed.variadic)
    declare_member(walker, v.CONSTRUCTOR, canonical)
    for index, (node, declared) in enumerate(zip(listed.names, listed.types, strict=True)):
        name = walker.text(node)
        declare_member(walker, v.FIELD + name, declared)
        declare_member(walker, v.FIELD + str(index), declared)  # for record patterns
        if name not in written:
            declare_member(walker, name, Function(returns=declared))
