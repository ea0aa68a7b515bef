"""The constructs `@definition.*` and `@scope.extension`: symbols, and the types that have them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, UNKNOWN, Expr, Function, Of, Special, Type
from synapse.facts.file import EdgeKind
from synapse.facts.untyped import ITSELF
from synapse.languages.builder import OpenDefinition
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.dialect import BASES, COMPANION, OPTIONAL, STATIC, VARIADIC
from synapse.languages.declarative.forms import Overridden, TypeName
from synapse.languages.declarative.scopes import Owner, Routine, typed
from synapse.languages.declarative.walker import QueryWalker

_LONGEST_SIGNATURE = 1000


def define(
    walker: QueryWalker, construct: Construct, name: str, kind: str, qualifier: str = ""
) -> OpenDefinition:
    """Start the symbol of a construct. Its signature lies between its annotations and body."""
    node, named, body = construct.node, construct.one("name"), construct.one("body")
    name_start = named.start_byte if named else node.start_byte
    ends = (each.end_byte for each in construct.all("annotation") if each.end_byte <= name_start)
    start = max(ends, default=node.start_byte)
    end = min(body.start_byte if body else node.end_byte, start + _LONGEST_SIGNATURE)
    signature = walker.between(start, end).strip()
    tags = walker.tags(construct, name, kind)
    opened = walker.define(
        name,
        kind,
        node.byte_range,
        name_start,
        signature=(signature if body else signature.partition("\n")[0]).rstrip("=;{ \n"),
        doc=walker.doc(construct),
        tags=tags,
        qualifier=qualifier,
    )
    if "exported" in tags and not opened.definition.parent:
        walker.link(EdgeKind.EXPORTS, x.Scope("", opened.definition.id))
    return opened


def read_type(walker: QueryWalker, construct: Construct) -> Expr:
    """A class or the like. One without a name is no symbol, and its value is an instance."""
    *outer, name = walker.split(walker.word(construct))
    own, around = walker.reserve(), walker.owner
    if outer and walker.dialect.reopens:
        full_name = ".".join(filter(None, (walker.package, walker.prefix[:-1], *outer)))
        walker.declare(walker.dialect.reopened(full_name), name, own)
    elif name:
        walker.introduce(construct, name, own)
    with ExitStack() as stack:
        if name:
            kind = construct.kind.removeprefix("definition.")
            qualifier = ".".join(filter(None, outer))
            definition = stack.enter_context(define(walker, construct, name, kind, qualifier))
            symbol, scope = definition.id, definition.id
            if walker.dialect.reopens:
                full_name = f"{walker.package}.{definition.qualified_name}".lstrip(".")
                scope = walker.dialect.reopened(full_name)
                walker.declare(scope, ITSELF, own)
        else:
            symbol, scope = "", walker.unique_scope()
        stack.enter_context(walker.block())
        generics = bind_generics(walker, construct)
        bases = _bases(walker, construct)
        walker.fill(
            own, Type(scope, symbol, (*bases, OUTSIDE) if walker.is_stub else bases, generics)
        )
        owner = Owner(Of(own, tuple(walker.generics[each] for each in generics)), scope, name)
        for base in bases:
            if symbol:
                walker.link(EdgeKind.EXTENDS, base)
            if walker.dialect.reopens:
                walker.declare(scope, BASES, base)
        if around and construct.has("companion"):
            walker.add_member(around, COMPANION, owner.instance)
        with _members_of(walker, owner, symbol or scope):
            walker.implied_members(construct, owner)
            walker.children(construct.node)
            if symbol and walker.routine.parameters:
                walker.callables[definition.name_start] = construct, walker.routine
    return own if name else Of(own)


def read_extension(walker: QueryWalker, construct: Construct) -> None:
    """Members and bases for the type `@owner`, or without one for the type that is open."""
    with walker.block():
        bind_generics(walker, construct)
        owner = owner_of(walker, construct) or walker.owner
        if owner is None:
            return
        for base in _bases(walker, construct):
            walker.add_member(owner, COMPANION if construct.has("static") else BASES, base)
            walker.link(EdgeKind.EXTENDS, base, source=owner.instance)
        if not construct.has("owner"):
            return
        prefix = walker.prefix
        walker.prefix += f"{_qualifier(walker, construct)}."
        with _members_of(walker, owner, walker.unique_scope()):
            walker.children(construct.node)
        walker.prefix = prefix


def read_function(walker: QueryWalker, construct: Construct) -> Expr:
    """A function. It is a method in the body of a type, or if it has an `@owner`."""
    name, own = walker.word(construct), walker.reserve()
    is_static = construct.has("static")
    key = STATIC + name if is_static and walker.dialect.statics_apart else name
    is_member = construct.has("owner") or (walker.owner is not None and not walker.in_code)
    if not construct.has("owner"):
        walker.introduce(construct, key, own)
    kind = "method" if is_member and not construct.has("unnamed") else "function"
    opened = define(walker, construct, name, kind, _qualifier(walker, construct))
    with opened as definition, walker.block(), ExitStack() as stack:
        generics = bind_generics(walker, construct)
        owner = owner_of(walker, construct)
        if owner:
            walker.add_member(owner, key, own)
        if (home := owner or walker.owner) and (owner or is_static):
            stack.enter_context(walker.inside(home, definition.id, is_static=is_static))
        routine = Routine(definition.id)
        walker.callables[definition.name_start] = construct, routine
        with walker.running(routine, sees_locals=walker.dialect.functions_see_locals):
            function = read_routine(walker, construct)
        function = replace(function, generics=generics, getter=construct.has("getter"))
        walker.fill(own, function)
        if home and is_member:
            if not definition.parent or not home.scope:
                walker.link(EdgeKind.MEMBER_OF, home.instance)
            if name != walker.dialect.constructor and not is_static:
                walker.link(EdgeKind.OVERRIDES, Special(Overridden(home.instance, key, function)))
    return own


def read_routine(walker: QueryWalker, construct: Construct) -> Function:
    """The parameters, the result and the code of the function or lambda that is running."""
    routine = walker.routine
    declared = walker.declared_type(construct, "result")
    walker.children(construct.node)
    returned = x.either(*routine.returned, *map(walker.visit, construct.all("value")))
    labels = [
        each.label + (VARIADIC if each.is_variadic else OPTIONAL if each.is_optional else "")
        for each in routine.parameters
    ]
    return Function(
        routine.symbol,
        tuple(each.type for each in routine.parameters),
        returned if declared is UNKNOWN else declared,
        optional=sum(each.is_optional and not each.is_variadic for each in routine.parameters),
        variadic=any(each.is_variadic for each in routine.parameters),
        names=tuple(labels) if walker.dialect.overloads else (),
    )


def read_variable(walker: QueryWalker, construct: Construct) -> None:
    """A constant or a variable that is a symbol. In code it is a mere local."""
    name, own = walker.word(construct), walker.reserve()
    if walker.in_code and not construct.has("global"):
        declared = walker.declared_type(construct)
        walker.bind(name, walker.visit(construct.one("value")), declared)
        return
    kind = construct.kind.removeprefix("definition.")
    with define(walker, construct, name, kind) as definition:
        declared = walker.declared_type(construct)
        if construct.has("case") and walker.owner:
            declared = walker.owner.instance
        walker.fill(own, typed(declared, walker.visit(construct.one("value"))))
        walker.children(construct.node)
    walker.introduce(construct, name, own, definition.id)


def read_alias(walker: QueryWalker, construct: Construct) -> None:
    """Another name for the `@type`."""
    name, own = walker.word(construct), walker.reserve()
    walker.introduce(construct, name, own)
    with define(walker, construct, name, "type") as definition, walker.block():
        generics = bind_generics(walker, construct)
        walker.fill(own, x.Alias(walker.declared_type(construct), definition.id, generics))


def bind_generics(walker: QueryWalker, construct: Construct) -> tuple[str, ...]:
    """Each `@generic` is a name, or a `@bind.generic` with a `@name` and its bounds as `@type`."""
    names = list(walker.implied_generics(construct))
    for node in construct.all("generic"):
        bounded = walker.construct(node, "bind.generic")
        name = walker.word(bounded) if bounded else walker.take(node)
        walker.generics = {**walker.generics, name: x.Var(name)}
        if bounded:
            walker.generics[name] = x.Var(name, walker.declared_type(bounded))
        names.append(name)
    return tuple(names)


def owner_of(walker: QueryWalker, construct: Construct) -> Owner | None:
    """The type that the `@owner` of a construct names, or the value that it is."""
    node = construct.one("owner")
    if node is None:
        return None
    is_value = walker.construct(node, "value.name", "value.member", "value.self")
    instance = walker.visit(node) if is_value else walker.type(node)
    held = walker.held(instance)
    named = walker.held(held.type) if type(held) is Of else held
    if type(named) is Type:
        return Owner(instance if type(held) is Of else Of(instance), named.scope)
    form = x.form_of(named, TypeName)
    return Owner(instance, name=form.name if form else "")


@contextmanager
def _members_of(walker: QueryWalker, owner: Owner, key: str) -> Iterator[None]:
    routine, sees_locals = Routine(), walker.in_code and walker.dialect.functions_see_locals
    with walker.inside(owner, key), walker.running(routine, sees_locals=sees_locals):
        walker.in_code = False
        yield


def _bases(walker: QueryWalker, construct: Construct) -> tuple[Expr, ...]:
    """Mixins are searched before bases. Naming either is no reference: it has its own edge."""
    mixins: list[Node] = list(construct.all("mixin"))
    if walker.dialect.last_mixin_wins:
        mixins.reverse()
    bases = [walker.type(node, refers=False) for node in (*mixins, *construct.all("base"))]
    return tuple(base for base in bases if base is not UNKNOWN)


def _qualifier(walker: QueryWalker, construct: Construct) -> str:
    """The name of the `@owner`, without its type arguments."""
    node = construct.one("owner")
    if applied := walker.construct(node, "type.named"):
        node = applied.one("name") or node
    return ".".join(walker.split(walker.text(node).partition("<")[0].rstrip("?")))


READERS: dict[str, Handler] = {
    **{
        f"definition.{kind}": read_type
        for kind in ("class", "struct", "interface", "trait", "enum")
    },
    "definition.namespace": read_type,
    "definition.function": read_function,
    "definition.constant": read_variable,
    "definition.variable": read_variable,
    "definition.type": read_alias,
    "scope.extension": read_extension,
}
