"""How Kotlin and Scala read `@value.*`, where the tier's own reading differs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import CALL, UNKNOWN, Call, Cast, Either, Expr, Special
from synapse.languages.builder import Argument
from synapse.languages.declarative.bindings import last_value
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.jvm.forms import TRAILING, Callee
from synapse.languages.jvm.walker import JvmWalker
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import Arithmetic, Common


def read_name(walker: JvmWalker, construct: Construct) -> Expr:
    """A local, or whatever else a bare name means here."""
    name = walker.text(construct.node).strip("`")
    if name in _LITERALS:
        return _LITERALS[name]
    variable = walker.local(name)
    return variable.value if variable else walker.use(name, None, construct.node.start_byte)


def read_member(walker: JvmWalker, construct: Construct) -> Expr:
    """The member `@name` of the `@receiver`."""
    receiver, name = walker.visit(construct.one("receiver")), walker.word(construct)
    return walker.use(name, receiver, (construct.one("name") or construct.node).start_byte)


def read_call(walker: JvmWalker, construct: Construct) -> Expr:
    """As in the tier. A name that is set, and not written, is that of an operator's method."""
    node = construct.one("callee")
    named = walker.construct(node, "value.name", "value.member") if node else construct
    if named is None or (node and named.kind == "value.name" and _holds_callee(walker, node)):
        callee = Callee(walker.sought(CALL, walker.visit(node)), (), is_implied=True)
        return call(walker, construct, callee, (node or construct.node).start_byte)
    written = named.one("receiver")
    receiver = walker.visit(written) if written else None
    name = walker.word(named) or walker.take(node)
    variable = walker.local(name)
    callee = Callee(
        walker.sought(name, receiver),
        (),
        variable.value if variable else None,
        is_implied="name" in named.settings,
        on_super=walker.construct(written, "value.super") is not None,
        is_hidden_by_values=walker.values_hide_functions,
    )
    return call(walker, construct, callee, (named.one("name") or named.node).start_byte)


def read_chained(walker: JvmWalker, construct: Construct) -> Expr:
    """`@value.chained`: one constructor's call of another, of the `base` or of its own type."""
    owner = walker.bases[0] if construct.has("base") and walker.bases else walker.this
    callee = Callee(walker.sought(v.CONSTRUCTOR, owner), (), is_implied=True)
    return call(walker, construct, callee, construct.node.start_byte)


def call(walker: JvmWalker, construct: Construct, callee: Callee, at: int) -> Expr:
    """A site at the offset `at`, with each `@argument`, `@trailing` lambda and `@generic` type."""
    own, plain = walker.reserve(), construct.all("argument")
    if not callee.is_implied:
        walker.calls[at] = construct
    nodes = (*plain, *construct.all("trailing"))
    given = [walker.argument(node, Argument(own, place)) for place, node in enumerate(nodes)]
    labels = [label if place < len(plain) else TRAILING for place, (label, _) in enumerate(given)]
    callee = replace(callee, labels=tuple(labels))
    args = tuple(value for _, value in given)
    types = tuple(map(walker.type, construct.all("generic")))
    result = walker.call(Call(Special(callee), args, (), types), at, own)
    if construct.has("reified") and len(types) == 1:
        return walker.slot(Cast(result, types[0]))
    if construct.has("arithmetic") and callee.named.receiver:
        return walker.slot(Cast(result, Special(Arithmetic((callee.named.receiver, *args)))))
    return result


@contextmanager
def as_test(walker: JvmWalker, title: Node | None, body: Node | None, start: int) -> Iterator[None]:
    """In a file of tests, a call with a title and a body is a function of that name."""
    if title is None or body is None or not walker.is_test:
        yield
        return
    name, span = " ".join(walker.text(title).strip('"').split()), (start, body.end_byte)
    signature = walker.between(start, body.start_byte)
    with walker.define(
        name, "function", span, title.start_byte + 1, signature=signature, tags=["test"]
    ):
        yield


def read_argument(walker: JvmWalker, construct: Construct) -> None:
    """An argument of what is no call, such as an annotation. Its label names no value."""
    walker.word(construct, "label")


def read_block(walker: JvmWalker, construct: Construct) -> Expr:
    """Code with locals and definitions of its own. Its value is that of its last statement."""
    with walker.statements(construct.node):
        return last_value(walker, construct)


def read_choice(walker: JvmWalker, construct: Construct) -> Expr:
    """`@value.same`, which has the type that holds each `@value`."""
    with walker.block():
        last = last_value(walker, construct)
    return common(walker, construct.all("value")) if construct.has("value") else last


def common(walker: JvmWalker, branches: Sequence[Node]) -> Expr:
    """The value of one of several branches."""
    values = dict.fromkeys(map(walker.visit, branches))
    known = tuple(each for each in values if each not in (UNKNOWN, v.NULL))[:_MOST_BRANCHES]
    if len(known) < 2:
        return known[0] if known else UNKNOWN
    return walker.slot(Cast(Special(Common(known)), Either(known)))


def read_self(walker: JvmWalker, construct: Construct) -> Expr:
    """`this`, or that which its `@label` names."""
    label = walker.word(construct, "label")
    if label:
        return walker.labelled.get(label, UNKNOWN)
    narrowed = walker.local("this")
    return narrowed.value if narrowed else walker.this


def read_super(walker: JvmWalker, construct: Construct) -> Expr:
    """The base that its `@type` names, or else the first that has the member."""
    walker.word(construct, "label")
    if construct.has("type"):
        return walker.declared_type(construct)
    return Either((*walker.bases, v.builtin("Object")))


def read_literal(walker: JvmWalker, construct: Construct) -> Expr:
    """An instance of the `type` that is set, by Java's name for it."""
    return v.builtin(construct.settings["type"])


def _holds_callee(walker: JvmWalker, node: Node) -> bool:
    """Whether a name is a local's, where those hide functions."""
    return walker.values_hide_functions and walker.local(walker.text(node)) is not None


_MOST_BRANCHES = 8
_LITERALS = {"null": v.NULL, "true": v.builtin("boolean"), "false": v.builtin("boolean")}

READERS: dict[str, Handler] = {
    "scope.block": read_block,
    "value.name": read_name,
    "value.member": read_member,
    "value.call": read_call,
    "value.argument": read_argument,
    "value.chained": read_chained,
    "value.same": read_choice,
    "value.self": read_self,
    "value.super": read_super,
    "value.literal": read_literal,
}
