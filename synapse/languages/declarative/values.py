"""The constructs `@value.*`: calls, and the expressions that lead to their receivers."""

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, UNPACKED, Attr, Call, Expr, Local
from synapse.languages.builder import Argument
from synapse.languages.declarative.bindings import last_value
from synapse.languages.declarative.captures import Construct, Handler, last_name_at
from synapse.languages.declarative.definitions import read_routine
from synapse.languages.declarative.dialect import ITEM, RESULT, TRAILING
from synapse.languages.declarative.forms import Narrowed
from synapse.languages.declarative.scopes import Routine, typed
from synapse.languages.declarative.walker import QueryWalker


def read_name(walker: QueryWalker, construct: Construct) -> Expr:
    """A name in code. With `local`, it can be nothing but a local."""
    name = walker.word(construct) or walker.text(construct.node).strip("`")
    if variable := walker.local(name):
        return variable.value
    if construct.has("local"):
        return UNKNOWN
    at = last_name_at(construct.node, walker.split(name))
    return walker.reference(walker.bare(name, is_called=False), at)


def read_member(walker: QueryWalker, construct: Construct) -> Expr:
    """The member `@name` of the `@receiver`, or without one of `self`."""
    member = Attr(_receiver(walker, construct), walker.word(construct))
    return walker.reference(member, (construct.one("name") or construct.node).start_byte)


def read_call(walker: QueryWalker, construct: Construct) -> Expr:
    """A call of the `@name`, perhaps of a `@receiver`, or else of the value of the `@callee`."""
    node = None if construct.has("name") else construct.one("callee")
    named = walker.construct(node, "value.name", "value.member") if node else construct
    if named is None:
        return call(walker, construct, walker.visit(node), (node or construct.node).start_byte)
    name = walker.word(named) or walker.take(node)
    if named.has("receiver") or named.kind == "value.member":
        callee: Expr = Attr(_receiver(walker, named), name)
    elif named.has("local"):
        callee = read_name(walker, named)
    else:
        callee = walker.bare(name, is_called=True)
    at = last_name_at(named.one("name") or named.node, walker.split(name))
    return call(
        walker, construct, callee, at if named.has("name") or node else named.node.start_byte
    )


def read_new(walker: QueryWalker, construct: Construct) -> Expr:
    """A construction of the `@type`."""
    node = construct.one("type")
    made = walker.type(node, refers=False)
    named = walker.construct(node, "type.named")
    name = (named.all("name")[-1] if named and "name" in named.parts else node) or construct.node
    at = last_name_at(name, walker.split(walker.text(name)))
    if type(made) is x.Of:
        return call(walker, construct, made.type, at, made.args)
    return x.Cast(made, call(walker, construct, x.TypeOf(made), at))


def call(
    walker: QueryWalker,
    construct: Construct,
    callee: Expr,
    at: int,
    type_args: tuple[Expr, ...] = (),
) -> Local:
    """A site at the offset `at`, with each `@argument`, `@trailing` lambda and `@generic` type."""
    own, walker.calls[at] = walker.reserve(), construct
    nodes = (*construct.all("argument"), *construct.all("trailing"))
    given = [_argument(walker, node, Argument(own, index)) for index, node in enumerate(nodes)]
    for index in range(len(construct.all("argument")), len(given)):
        given[index] = given[index][0] or TRAILING, given[index][1]
    type_args = type_args or tuple(map(walker.type, construct.all("generic")))
    if walker.dialect.overloads:
        labels, args = tuple(label for label, _ in given), tuple(value for _, value in given)
        return walker.call(
            Call(callee, args, (), type_args, labels if any(labels) else ()), at, own
        )
    args = tuple(value for label, value in given if not label)
    keywords = {label: value for label, value in given if label not in ("", UNPACKED, TRAILING)}
    spread = [UNPACKED] if any(label == UNPACKED for label, _ in given) else []
    names = (*keywords, *spread)
    return walker.call(Call(callee, args, tuple(keywords.values()), type_args, names), at, own)


def read_lambda(walker: QueryWalker, construct: Construct) -> Expr:
    """A function without a name. What it calls is called by the definition around it."""
    place = walker.places.get(construct.node.id)
    with walker.running(Routine(place=place)):
        for index, name in enumerate(walker.dialect.implicit_parameters):
            walker.bind(name, walker.passed(construct.node, index))
        return walker.slot(read_routine(walker, construct))


def read_return(walker: QueryWalker, construct: Construct) -> None:
    """Gives its value as that of the function around it, or else of the file."""
    value = last_value(walker, construct)
    if walker.in_code:
        walker.routine.returned.append(value)
    else:
        walker.declare(walker.module, RESULT, value)


def read_cast(walker: QueryWalker, construct: Construct) -> Expr:
    """The `@value` as the `@type`."""
    return typed(walker.declared_type(construct), walker.visit(construct.one("value")))


def read_test(walker: QueryWalker, construct: Construct) -> None:
    """A test of whether the `@value` is of the `@type`. A local then has that type too."""
    node, tested = construct.one("value"), walker.declared_type(construct)
    value, name = walker.visit(node), walker.text(node)
    variable = walker.local(name)
    if variable is None or tested is UNKNOWN:
        return
    earlier = x.form_of(walker.held(value), Narrowed)
    narrowed = walker.slot(x.Special(Narrowed(earlier.value if earlier else value, tested)))
    if construct.has("negated"):  # the block is for the other case, so this holds after it
        block = next(each for each in reversed(walker.blocks) if name in each)
        block[name] = variable._replace(value=narrowed)
    else:
        is_further_out = variable.is_narrowed or name not in walker.blocks[-1]
        walker.blocks[-1][name] = variable._replace(value=narrowed, is_narrowed=is_further_out)


def read_literal(walker: QueryWalker, construct: Construct) -> Expr:
    """An instance of the standard type that is set as `type`. It holds its first `@element`."""
    if "type" not in construct.settings:
        return x.OUTSIDE
    element = walker.visit(construct.one("element"))
    standard = x.Name(walker.dialect.prelude, construct.settings["type"])
    return x.Of(standard, () if element is UNKNOWN else (element,))


def read_item(walker: QueryWalker, construct: Construct) -> Expr:
    """What an index takes from the `@receiver`."""
    return x.Step(_receiver(walker, construct), ITEM)


def read_tuple(walker: QueryWalker, construct: Construct) -> Expr:
    """One of each `@element`. With only one, the brackets mean nothing."""
    items = tuple(map(walker.visit, construct.all("element")))
    return items[0] if len(items) == 1 else x.Tuple(items)


def read_ignored(walker: QueryWalker, construct: Construct) -> None:
    """What holds no code, though it may look so."""
    for child in construct.node.named_children:
        walker.take(child)


def _receiver(walker: QueryWalker, construct: Construct) -> Expr:
    node = construct.one("receiver")
    value = walker.visit(node) if node else walker.this
    return value if value is UNKNOWN or type(value) is x.Super else walker.slot(value)


def _argument(walker: QueryWalker, node: Node, place: Argument) -> tuple[str, Expr]:
    """The label and the value of an argument."""
    wrapper = walker.construct(node, "value.argument")
    if wrapper is None:
        walker.places[node.id] = place
        return "", walker.visit(node)
    label = UNPACKED if wrapper.has("spread") else walker.word(wrapper, "label")
    for inner in wrapper.all("value") or node.named_children[-1:]:
        walker.places[inner.id] = place
    return label, walker.visit(node)


READERS: dict[str, Handler] = {
    "value.name": read_name,
    "value.member": read_member,
    "value.call": read_call,
    "value.new": read_new,
    "value.argument": last_value,
    "value.lambda": read_lambda,
    "value.return": read_return,
    "value.self": lambda walker, construct: walker.this,
    "value.super": lambda walker, construct: x.Super(walker.own_instance()),
    "value.same": last_value,
    "value.cast": read_cast,
    "value.test": read_test,
    "value.literal": read_literal,
    "value.item": read_item,
    "value.tuple": read_tuple,
    "value.ignored": read_ignored,
}
