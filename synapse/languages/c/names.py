"""What a name means at a place in a file: a local, a macro of the file, or a lookup."""

from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Scope, Special
from synapse.facts.file import PRELUDE
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.walker import CWalker


class Qualifier(NamedTuple):
    """The `Box` of a definition `Box::area`: its name as written, and what that means."""

    name: str
    place: Expr


def look_up(walker: CWalker, mode: str, name: str, *, later_macros: bool = False) -> Expr:
    """What a bare name that is no local variable means here."""
    if name in walker.types:
        return walker.types[name]
    if name in walker.macros and (mode == c.CALLEE or name not in walker.function_like):
        if macro := walker.macros[name]:
            return macro
        later_macros = True
    lookup = forms.Lookup(mode, walker.path, walker.namespace, name, walker.places, later_macros)
    return _under_conditions(walker, lookup)


def qualified(walker: CWalker, owner: Expr, name: str, mode: str) -> Expr:
    """What `owner::name` means here."""
    return _under_conditions(walker, forms.Within(owner, mode, walker.path, name))


def publish(
    walker: CWalker,
    name: str,
    kind: str,
    value: Expr,
    *,
    symbol: str = "",
    signature: str = "",
    declared_only: bool = False,
    static: bool = False,
    mutable: bool = False,
    members: str = "",
    qualifier: Qualifier | None = None,
) -> None:
    """Declare `name` among a class's `members`, where its `qualifier` says, or right here."""
    owner: Expr
    if members or walker.path.startswith(PRELUDE):
        scope, key, owner = members or c.STD, name, UNKNOWN
    elif qualifier:
        scope, key, owner = c.NAMED + name, qualifier.name, qualifier.place
    else:
        scope, key = c.NAMED + name, c.last_part(walker.namespace)
        owner = Scope(c.NAMESPACE + walker.namespace)
    internal = static or walker.internal
    entry = forms.Entry(
        kind, walker.path, value, symbol, owner, signature, declared_only, internal, mutable
    )
    walker.declare(scope, key, Special(entry))


def specialise(
    walker: CWalker, name: str, kind: str, primary: Expr, arguments: tuple[Expr, ...], value: Expr
) -> None:
    """Declare a specialisation of the template `primary`, which is a function or a record."""
    form = forms.Specialisation(primary, arguments, value)
    walker.declare(c.SPECIALISED + name, kind, Special(form))


def spelled(walker: CWalker, node: Node) -> str:
    """The name of one part of a path, without template arguments or needless spaces."""
    kind = node.type
    if kind.startswith("template_") or kind == "dependent_name":
        return spelled(walker, node.named_children[0]) if node.named_child_count else ""
    if kind == "operator_cast":
        return " ".join(walker.text(node).rpartition("(")[0].split())
    if kind == "operator_name":
        symbol = "".join(walker.text(node)[len("operator") :].split())
        return f"operator {symbol}" if symbol[:1].isalpha() else f"operator{symbol}"
    return "".join(walker.text(node).split()) if kind == "destructor_name" else walker.text(node)


def path_of(node: Node) -> list[Node | None]:
    """The parts of `a::b::c`. A leading `::` gives `None`."""
    parts: list[Node | None] = []
    while node.type == "qualified_identifier":
        parts.append(node.child_by_field_name("scope"))
        inner = node.child_by_field_name("name")
        if inner is None:
            break
        node = inner
    return [*parts, node]


def last_of(node: Node) -> Node:
    """The `c` of `a::b::c`."""
    return path_of(node)[-1] or node


def _under_conditions(walker: CWalker, lookup: forms.Lookup | forms.Within) -> Expr:
    return Special(forms.Under(walker.conditions, lookup) if walker.conditions else lookup)
