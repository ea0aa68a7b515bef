"""Global variables, fields and initialisers."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Call, Expr, Scope, Special
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.asides import open_symbol
from synapse.languages.c.names import last_of, path_of, publish, spelled
from synapse.languages.c.types import (
    RECORDS,
    Declarator,
    innermost,
    named,
    named_by_path,
    read_declarator,
    type_of,
)
from synapse.languages.c.values import construct, read_arguments
from synapse.languages.c.walker import CWalker


def declare_field(walker: CWalker, declarator: Node, base: Expr, words: list[bytes]) -> None:
    """A field of the class whose body is being read. It is no symbol."""
    found = read_declarator(walker, declarator, base)
    walker.visit(found.value)
    if found.name:
        mutable = b"mutable" in words or b"static" in words or found.shape.endswith("&")
        name = walker.text(found.name)
        publish(walker, name, c.VARIABLE, found.type, members=walker.members, mutable=mutable)


def define_global(
    walker: CWalker, node: Node, declarator: Node, words: list[bytes], base: Expr | None
) -> None:
    """A variable of a namespace. `words` are its specifiers; `base` is its type, if read yet."""
    written = node.child_by_field_name("type")
    span = walker.take_template(node).start, node.end_byte
    name = innermost(declarator)[0]
    if name is None or name.is_missing or name.type == "structured_binding_declarator":
        walker.visit(declarator)
        return
    if b"extern" in words and declarator.type != "init_declarator":
        found = read_declarator(walker, declarator, base or type_of(walker, written))
        publish(walker, walker.text(name), c.VARIABLE, found.type, declared_only=True)
        return
    *scopes, last = path_of(name)
    last = last or name
    if base or len(node.children_by_field_name("declarator")) > 1:
        span = declarator.byte_range
    value = declarator.child_by_field_name("value")
    with open_symbol(
        walker,
        spelled(walker, last),
        "constant" if b"const" in words or b"constexpr" in words else "variable",
        span,
        last.start_byte,
        (declarator.named_children[0] if value else declarator).end_byte,
        qualifier=".".join(spelled(walker, scope) for scope in scopes if scope),
    ) as definition:
        base = base or type_of(walker, written)
        found = read_declarator(walker, declarator, base)
        with walker.block():
            if scopes:
                walker.places = (named_by_path(walker, scopes, c.TYPE)[0], *walker.places)
            held = initialise(walker, found, written)
        if not scopes:
            declared = Special(forms.Deduced(held)) if base is UNKNOWN else found.type
            static = b"static" in words
            publish(
                walker, definition.name, c.VARIABLE, declared, symbol=definition.id, static=static
            )
            if not static:
                export(walker, definition)


def export(walker: CWalker, definition: Definition) -> None:
    """Mark a definition as one that other files can link to."""
    if not walker.internal:
        definition.tags += ("exported",)
        walker.link(EdgeKind.EXPORTS, Scope("", definition.id))


def initialise(walker: CWalker, found: Declarator, written: Node | None) -> Expr:
    """Read what a variable is given, which may be a construction, and give that value."""
    value = found.value
    if written is None or found.shape:
        return walker.visit(value)
    if value is None:
        if walker.has_constructors and written.type not in RECORDS:
            construct(walker, found.type, (), last_of(written).start_byte)
        return UNKNOWN
    braced = value.type == "initializer_list" and _last_mark(walker, value) != b"="
    if value.type != "argument_list" and not braced:
        return walker.visit(value)
    given = read_arguments(walker, value)
    construct(walker, found.type, given, last_of(written).start_byte)
    return given[0] if given and found.type is UNKNOWN else UNKNOWN


def _last_mark(walker: CWalker, node: Node) -> bytes:
    return walker.plain[max(0, node.start_byte - 200) : node.start_byte].rstrip()[-1:]


def misread_arguments(walker: CWalker, function: Node, statement: Node) -> tuple[Expr, ...] | None:
    """The arguments of `T x(a, b())`, which the grammar takes for a prototype."""
    listed = function.child_by_field_name("parameters")
    parameters = listed.named_children if listed else []
    if not parameters or c.is_c(walker.path) or walker.text(statement).startswith("extern"):
        return None
    given = [_misread(walker, parameter) for parameter in parameters]
    return None if None in given else tuple(value for value in given if value)


def _misread(walker: CWalker, parameter: Node) -> Expr | None:
    name = parameter.child_by_field_name("type")
    if name is None or name.type not in ("type_identifier", "qualified_identifier"):
        return UNKNOWN if name and name.type == "template_type" else None
    rest = parameter.child_by_field_name("declarator")
    variable = walker.variables.get(walker.text(name))
    if rest is None or rest.type != "abstract_function_declarator":
        value = variable.value if variable else named(walker, name, c.VALUE)[0]
        return UNKNOWN if rest else value
    listed = rest.child_by_field_name("parameters")
    given = [_misread(walker, each) or UNKNOWN for each in listed.named_children] if listed else []
    callee = variable.value if variable else named(walker, name, c.CALLEE, refer=False)[0]
    return walker.call(Call(callee, tuple(given)), last_of(name).start_byte)
