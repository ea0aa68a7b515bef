"""Classes: their bases, their members, and the fields that their methods assign."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Cast,
    Expr,
    Function,
    Local,
    Of,
    Special,
    Tuple,
    Type,
    Var,
    either,
)
from synapse.facts.file import PRELUDE, EdgeKind
from synapse.languages.python.annotations import annotation
from synapse.languages.python.definitions import (
    TYPE_VARIABLE,
    decorator_names,
    open_definition,
    supersede,
    type_parameters,
    visit_decorators,
)
from synapse.languages.python.forms import TypedKeys
from synapse.languages.python.narrowing import dotted
from synapse.languages.python.vocabulary import FIELDS, KEYS
from synapse.languages.python.walker import ClassBody, Frame, PythonWalker

_ENUMERATION = re.compile(r"\b(?:Int|Str)?(?:Enum|Flag)\b")


def on_class_definition(
    walker: PythonWalker, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()
) -> None:
    """`whole` is the definition with its decorators. Methods are read after the class is bound."""
    whole, superclasses = whole or node, node.child_by_field_name("superclasses")
    marks, listed = decorator_names(walker, decorators), walker.text(superclasses)
    with open_definition(walker, node, "class", whole.start_byte, marks) as definition:
        visit_decorators(walker, decorators)
        generic = type_parameters(walker, node)
        with walker.inside(generic or walker.frame):
            bases, inherited = _bases(walker, superclasses)
            frame = Frame(walker.closure(), definition.id)
        frame.is_enumeration = bool(_ENUMERATION.search(listed))
        generics = tuple(generic.names) if generic else ()
        own = Type(definition.id, definition.id, bases, generics or inherited)
        instance = Of(walker.slot(own), tuple(map(Var, own.generics)))
        owner = ClassBody(instance, bool(bases), definition.name)
        with walker.inside_class(owner), walker.inside(frame):
            walker.children(node.child_by_field_name("body"))
    supersede(walker, definition.name, whole)
    walker.bind(definition.name, own)

    _read_methods(walker, owner, frame)
    _declare_fields(walker, owner, frame)
    if "TypedDict" in listed:
        walker.declare(own.scope, KEYS, Special(TypedKeys()))
    if "NamedTuple" in listed:
        walker.declare(own.scope, FIELDS, Tuple(tuple(frame.declared.values())))


def _bases(walker: PythonWalker, listed: Node | None) -> tuple[tuple[Expr, ...], tuple[str, ...]]:
    """The bases of a class, and the type variables that they make its parameters."""
    bases: list[Expr] = []
    generics: list[str] = []
    for node in listed.named_children if listed else ():
        if node.type not in ("identifier", "attribute", "subscript"):
            walker.visit(node)
            if node.type == "call":
                bases.append(OUTSIDE)
            continue
        named, *arguments = node.named_children if node.type == "subscript" else [node]
        variables = [walker.text(argument) for argument in arguments]
        if walker.last_name(named) in ("Generic", "Protocol"):
            generics = variables + generics
        elif walker.text(node) != "object":
            generics += TYPE_VARIABLE.findall(" ".join(variables))
            bases.append(annotation(walker, node) if variables else Of(dotted(walker, node)))
            last_name = named.child_by_field_name("attribute") or named
            walker.link(EdgeKind.EXTENDS, dotted(walker, named), last_name.start_byte)
    if not bases and walker.path.startswith(PRELUDE):
        bases.append(OUTSIDE)  # for the members that a stub leaves out
    return tuple(bases), tuple(dict.fromkeys(generics))


def _read_methods(walker: PythonWalker, owner: ClassBody, body: Frame) -> None:
    owner.members = {
        name
        for name, held in body.names.items()
        if type(held) is Local and type(walker.slots[held.index]) in (Function, Type)
    }
    with walker.inside_class(owner):
        for read in owner.methods:
            read()


def _declare_fields(walker: PythonWalker, owner: ClassBody, body: Frame) -> None:
    """Declare what methods assign to `self`, unless the class body annotates the name."""
    for name, values in owner.fields.items():
        if body.declared.get(name, UNKNOWN) is UNKNOWN:
            value, declared = either(*values), owner.field_types.get(name)
            walker.declare(body.scope, name, Cast(declared, value) if declared else value)
