"""The constructs `@type.*`. A type that is a plain or a qualified name needs no capture."""

from synapse.facts.expressions import UNKNOWN, Expr, Function, Name, Of, Tuple
from synapse.languages.declarative.captures import Construct, Handler, last_name_at
from synapse.languages.declarative.walker import QueryWalker


def read_named(walker: QueryWalker, construct: Construct) -> Expr:
    """The `@name`, or several that make a qualified one, with each `@argument`."""
    args = tuple(map(walker.type, construct.all("argument")))
    if standard := construct.settings.get("type"):
        return Of(Name(walker.dialect.prelude, standard), args)
    names = construct.all("name") or [construct.node]
    parts = [part for name in names for part in walker.split(walker.take(name))]
    at = -1 if construct.has("silent") else last_name_at(names[-1], parts)
    return walker.instance(parts, args, at)


def read_function(walker: QueryWalker, construct: Construct) -> Expr:
    """The type of a function that takes a `@receiver` and each `@argument`, to the `@result`."""
    params = tuple(map(walker.type, (*construct.all("receiver"), *construct.all("argument"))))
    result = walker.declared_type(construct, "result")
    return Function(params=params, returns=result, explicit_receiver=construct.has("receiver"))


def read_tuple(walker: QueryWalker, construct: Construct) -> Expr:
    """One of each `@argument`. With only one, the brackets mean nothing."""
    items = tuple(map(walker.type, construct.all("argument")))
    return items[0] if len(items) == 1 else Tuple(items)


def read_self(walker: QueryWalker, construct: Construct) -> Expr:
    """The type of the receiver."""
    return walker.own_instance()


READERS: dict[str, Handler] = {
    "type.named": read_named,
    "type.function": read_function,
    "type.tuple": read_tuple,
    "type.self": read_self,
    "type.unknown": lambda walker, construct: UNKNOWN,
}
