"""The namespaces, usings and types of C#."""

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import CALL, OUTSIDE, Expr, Special, TypeOf
from synapse.facts.file import EdgeKind
from synapse.languages.csharp.dialect import GLOBAL_USINGS
from synapse.languages.csharp.members import marks_of, read_generics, read_parameters
from synapse.languages.csharp.types import dotted
from synapse.languages.csharp.values import invoke
from synapse.languages.csharp.walker import CSharpWalker
from synapse.languages.nodes import child_of, operand, parts
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.definitions import declare_member, declare_type, define_symbol
from synapse.languages.nominal.forms import DottedName, Namespace, SuperOf

_KEYWORDS = frozenset({"struct", "interface", "enum"})


def on_namespace_declaration(walker: CSharpWalker, node: Node) -> None:
    with walker.keeping_namespace():
        on_file_scoped_namespace_declaration(walker, node)


def on_file_scoped_namespace_declaration(walker: CSharpWalker, node: Node) -> None:
    named = node.child_by_field_name("name")
    for name in dotted(walker, named).names if named else ():
        namespace = f"{walker.namespace}.{name}" if walker.namespace else name
        context = walker.unique(f"{walker.module}#{namespace}")
        walker.enter_namespace(context, namespace, outer=walker.context)
    for child in node.named_children:
        if child != named:
            walker.visit(child)


def on_using_directive(walker: CSharpWalker, node: Node) -> None:
    keywords = {child.type for child in node.children}
    alias, target = node.child_by_field_name("name"), operand(node) or node
    scope = walker.context
    if "global" in keywords:
        scope = GLOBAL_USINGS + walker.path
        walker.declare(GLOBAL_USINGS, walker.path, OUTSIDE)
    names, last = dotted(walker, target)
    is_absolute = names[0] == "global" and len(names) > 1
    if is_absolute:
        names = names[1:]
    if "static" in keywords:
        named = walker.type(target, refers=False)
        walker.declare(scope, v.STATIC, named)
        walker.link(EdgeKind.IMPORTS, named, last.start_byte)
    elif alias:
        if last.type == "identifier" and not target.type.endswith("_type"):
            context = walker.module if is_absolute else walker.context
            named = Special(DottedName(context, tuple(names)))
        else:
            named = TypeOf(walker.type(target, refers=False))
        walker.declare(scope, v.NESTED + walker.name(alias), named)
        walker.link(EdgeKind.IMPORTS, named, last.start_byte)
    else:
        around = [] if is_absolute or not walker.namespace else walker.namespace.split(".")
        spaces = [".".join(around[:depth] + names) for depth in range(len(around), -1, -1)]
        walker.declare(scope, v.OPENED, Special(Namespace(tuple(spaces))))


def on_class_declaration(walker: CSharpWalker, node: Node) -> None:
    marks = marks_of(walker, node)
    kind = next((child.type for child in node.children if child.type in _KEYWORDS), "class")
    with define_symbol(walker, node, kind, marks) as definition, walker.block():
        generics = read_generics(walker, node)
        listed = child_of(node, "base_list")
        bases = [v.builtin("Enum")] if kind == "enum" else _bases(walker, listed)
        name, is_partial = _with_arity(definition.name, generics), "partial" in marks.modifiers
        own = declare_type(walker, definition, name, generics, bases, is_partial=is_partial)
        with walker.members_of(own):
            fields = _primary_constructor(walker, node, listed)
            walker.children(node.child_by_field_name("body"))
            # These come last, so that a written member of the same name is found first.
            for index, (name, declared) in enumerate(fields.items()):
                for key in name, str(index):
                    declare_member(walker, v.FIELD + key, declared)


def on_delegate_declaration(walker: CSharpWalker, node: Node) -> None:
    with define_symbol(walker, node, "type", marks_of(walker, node)) as definition, walker.block():
        generics = read_generics(walker, node)
        own = declare_type(walker, definition, _with_arity(definition.name, generics), generics, ())
        function = read_parameters(walker, node.child_by_field_name("parameters")).function
        function = replace(function, returns=walker.type(node.child_by_field_name("type")))
        for name in CALL, "Invoke":
            walker.declare(own.scope, name, function)


on_struct_declaration = on_interface_declaration = on_class_declaration
on_enum_declaration = on_record_declaration = on_class_declaration


def _bases(walker: CSharpWalker, listed: Node | None) -> list[Expr]:
    bases = []
    for node in parts(listed):
        if node.type != "argument_list":
            named = node.child_by_field_name("type") or node
            bases.append(walker.type(named, refers=False))
            walker.link(EdgeKind.EXTENDS, bases[-1], dotted(walker, named).last.start_byte)
    return bases


def _primary_constructor(walker: CSharpWalker, node: Node, bases: Node | None) -> dict[str, Expr]:
    """Its parameters, which the members see as they see fields."""
    listed = child_of(node, "parameter_list")
    if listed is None:
        return {}
    with walker.block():
        fields, function = read_parameters(walker, listed)
        declare_member(walker, v.CONSTRUCTOR, function)
        holder = bases and (child_of(bases, "primary_constructor_base_type") or bases)
        if arguments := holder and child_of(holder, "argument_list"):
            callee = walker.method(v.CONSTRUCTOR, Special(SuperOf(walker.this)))
            invoke(walker, callee, arguments, arguments.start_byte)
    return fields


def _with_arity(name: str, generics: tuple[str, ...]) -> str:
    """`Box` and `Box<T>` are different types."""
    return f"{name}`{len(generics)}" if generics and name != v.ARRAY else name
