"""How Kotlin and Scala read `@definition.*` and `@bind.*`, where the tier's own reading differs.

Beyond the tier's parts, a type may be a `singleton` or a `record`, whose parameters are its parts,
and may have the members of a `@self` type, and another name for `@this`. A function may be a
`constructor`, or say that it `overrides` one, whose defaults it then has.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from msgspec.structs import replace

from synapse.facts.expressions import CALL, UNKNOWN, Cast, Expr, Function, Of, Special, Type
from synapse.facts.file import EdgeKind
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.definitions import bind_generics, define
from synapse.languages.declarative.scopes import Owner, Parameter, Routine
from synapse.languages.java.dialect import JAVA
from synapse.languages.jvm.forms import COMPANION, CONSTRUCTED, EXTENSION, PROPERTIES, SPREAD
from synapse.languages.jvm.walker import JvmRoutine, JvmWalker
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import Overridden


def read_type(walker: JvmWalker, construct: Construct) -> Expr:
    """A class or the like. One without a name is no symbol, and its value is an instance."""
    name, kind = walker.word(construct), construct.kind.removeprefix("definition.")
    with ExitStack() as stack:
        symbol = stack.enter_context(define(walker, construct, name, kind)).id if name else ""
        stack.enter_context(walker.block())
        for annotation in construct.all("annotation"):
            walker.visit(annotation)
        generics = bind_generics(walker, construct)
        bases = [walker.type(node, refers=False) for node in construct.all("base")]
        for base in bases if symbol else ():
            walker.link(EdgeKind.EXTENDS, base)
        if walker.dialect.last_mixin_wins:
            bases.reverse()
        if construct.has("case"):
            bases.append(walker.this)
        bases += map(walker.type, construct.all("self"))
        home = f"{symbol or walker.unique_scope()}{PROPERTIES}"
        home = f"{JAVA.library}|" if walker.is_core_stub else home
        own = Type(home + name, symbol, tuple(map(walker.inlined, bases)), generics)
        _introduce(walker, construct, name, own)
        routine = JvmRoutine()
        with members_of(walker, own, name, routine):
            if construct.has("this"):
                walker.hold(v.FIELD + walker.word(construct, "this"), walker.this)
            walker.children(construct.node)
            if construct.has("constructed"):
                walker.hold(CONSTRUCTED, UNKNOWN)
            if kind == "class" and name and not construct.has("singleton"):
                walker.hold(v.CONSTRUCTOR, replace(function_of(routine, UNKNOWN), getter=False))
            if construct.has("record"):
                _add_record_members(walker, routine)
            walker.add_generated(construct, own, routine)
    return Of(own)


@contextmanager
def members_of(walker: JvmWalker, own: Type, name: str, routine: Routine) -> Iterator[None]:
    """The parameters and the body of a type."""
    around = walker.owner, walker.this, walker.bases, walker.labelled, walker.receivers
    this = Of(own, tuple(walker.generics[each] for each in own.generics))
    walker.owner, walker.this, walker.bases = Owner(this, own.scope, name), this, own.bases
    walker.labelled = {**walker.labelled, name: this}
    walker.receivers = [*walker.receivers, this] if walker.receivers else []
    with walker.holding(own, this), walker.running(routine, sees_locals=walker.in_code):
        walker.in_code = False
        yield
    walker.owner, walker.this, walker.bases, walker.labelled, walker.receivers = around


def read_function(walker: JvmWalker, construct: Construct) -> None:
    """A function, a method or a constructor. With an `@owner` it is an extension of that type."""
    name, owner = walker.word(construct), construct.one("owner")
    is_member = walker.owner is not None and not walker.in_code
    if construct.has("constructor") and walker.owner:
        name = walker.owner.name
    is_method = (is_member or owner is not None) and not construct.has("unnamed")
    kind = construct.settings.get("kind", "method" if is_method else "function")
    qualifier = walker.text(owner).partition("<")[0].partition("[")[0].rstrip("?")
    qualifier = qualifier if qualifier.replace(".", "").isidentifier() else ""
    with define(walker, construct, name, kind, qualifier) as definition, ExitStack() as stack:
        routine = JvmRoutine(definition.id)
        stack.enter_context(walker.block())
        for annotation in construct.all("annotation"):
            walker.visit(annotation)
        generics = bind_generics(walker, construct)
        stack.enter_context(walker.running(routine))
        receiver = walker.type(owner)
        if construct.has("receiver"):  # the name that the receiver goes by
            walker.bind(walker.word(construct, "receiver"), receiver)
        elif owner:
            stack.enter_context(walker.receiving(receiver, receiver, name))
        declared = walker.declared_type(construct, "result")
        for node in construct.node.named_children:
            if walker.construct(node, "bind.list"):
                walker.visit(node)
        value = walker.expecting(construct.one("value"), declared)
        walker.children(construct.node)
        if routine.ends:  # a call is judged by its first list
            first = Routine(parameters=routine.parameters[: routine.ends[0]])
            walker.callables[definition.name_start] = construct, first
        result = Cast(value, v.ANY) if declared is UNKNOWN else declared
        function = replace(function_of(routine, result), generics=generics)
        if construct.has("overrides"):  # it has the defaults of what it overrides
            function = replace(function, optional=len(function.params))
        if is_member and walker.bases and not owner and not construct.has("constructor"):
            overridden = Overridden(walker.this, name, function, "anywhere")
            walker.link(EdgeKind.OVERRIDES, Special(overridden))
    if construct.has("constructor"):
        walker.hold(v.CONSTRUCTOR, function)
    elif not construct.has("unnamed"):
        declare_function(walker, construct, name, function, receiver if owner else None)


def declare_function(
    walker: JvmWalker, construct: Construct, name: str, function: Function, receiver: Expr | None
) -> None:
    """Give the holder a method, a getter or an extension."""
    mark = v.FIELD if function.getter else ""
    if receiver:
        params, names = (receiver, *function.params), ("", *function.names)
        function = replace(function, params=params, names=names, getter=False)
        mark = EXTENSION + mark
    walker.hold(mark + name, function, is_private=construct.has("private"))
    if name == walker.invoker:
        walker.hold(mark + CALL, function)


def function_of(routine: JvmRoutine, result: Expr) -> Function:
    """Each further list of parameters is a function that the one before gives."""
    starts = [0, *routine.ends]
    lists = [routine.parameters[a:b] for a, b in zip(starts, routine.ends, strict=False)]
    for later in reversed(lists[1:]):
        result = _function("", later, result)
    return replace(_function(routine.symbol, lists[0] if lists else (), result), getter=not lists)


def read_property(walker: JvmWalker, construct: Construct) -> None:
    """A local in code and a field in a type. At the top, or with an `@accessor`, it is a symbol."""
    name = walker.word(construct)
    is_top = walker.holder.symbol == walker.module
    if not walker.in_code and (is_top or construct.has("accessor") or construct.has("owner")):
        is_computed = construct.has("accessor")
        kind = "variable" if construct.has("variable") else "constant"
        construct.settings["kind"] = "method" if is_computed and not is_top else kind
        if is_computed and is_top:
            construct.settings["kind"] = "method" if construct.has("owner") else "function"
        return read_function(walker, construct)
    declared = walker.declared_type(construct, "result")
    prefix = walker.prefix
    walker.prefix += "" if walker.in_code else f"{name}."
    value = walker.expecting(construct.one("value"), declared)
    walker.prefix = prefix
    return declare_value(walker, name, declared, value)


def declare_value(walker: JvmWalker, name: str, declared: Expr, value: Expr) -> None:
    """Bind a local, or give the holder a field."""
    if walker.in_code:
        walker.bind(name, value, declared)
        return
    walker.hold(v.FIELD + name, Cast(value if declared is UNKNOWN else declared, v.ANY))
    if walker.local(name):  # a parameter or a local that the field hides
        walker.bind(name, Special(walker.sought(name, walker.this)))


def read_parameters(walker: JvmWalker, construct: Construct) -> None:
    """`@bind.list`. The arguments for one that is `implicit` are not written."""
    routine = walker.routine
    start = len(routine.parameters)
    walker.children(construct.node)
    if construct.has("implicit"):
        del routine.parameters[start:]
    elif isinstance(routine, JvmRoutine):
        routine.ends.append(len(routine.parameters))


def read_parameter(walker: JvmWalker, construct: Construct) -> None:
    """A parameter of a function or a type. With `field`, it is a field too."""
    name, declared = walker.word(construct), walker.declared_type(construct)
    walker.routine.parameters.append(Parameter(name, declared, construct))
    walker.expecting(construct.one("default"), declared)
    value = v.builtin(v.ARRAY, declared) if construct.has("variadic") else declared
    if construct.has("field"):
        declare_value(walker, name, value, UNKNOWN)
    else:
        walker.bind(name, value)


def _introduce(walker: JvmWalker, construct: Construct, name: str, own: Type) -> None:
    if construct.has("companion"):
        walker.hold(COMPANION, Of(own))
        walker.hold(v.STATIC, Of(own))
    if construct.has("singleton") and (called := name or walker.word(construct, "alias")):
        walker.declare_object(called, own)
    elif name:
        walker.declare_type(name, own)


def _function(symbol: str, parameters: Sequence[Parameter], result: Expr) -> Function:
    return Function(
        symbol,
        tuple(each.type for each in parameters),
        result,
        optional=sum(each.is_optional and not each.is_variadic for each in parameters),
        variadic=any(each.is_variadic for each in parameters),
        names=tuple(SPREAD if each.is_variadic else each.label for each in parameters),
    )


def _add_record_members(walker: JvmWalker, routine: JvmRoutine) -> None:
    parts = routine.parameters[: next(iter(routine.ends), 0)]
    for position, part in enumerate(parts):
        walker.hold(v.FIELD + str(position), part.type)
    walker.hold("copy", replace(_function("", parts, walker.this), optional=len(parts)))


READERS: dict[str, Handler] = {
    **{f"definition.{kind}": read_type for kind in ("class", "interface", "trait", "enum")},
    "definition.function": read_function,
    "definition.property": read_property,
    "bind.list": read_parameters,
    "bind.parameter": read_parameter,
}
