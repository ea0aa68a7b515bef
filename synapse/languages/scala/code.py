"""Scala's calls, patterns and comprehensions."""

from tree_sitter import Node

from synapse.facts.expressions import (
    CALL,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Local,
    Of,
    Passed,
    Step,
)
from synapse.languages.builder import Argument
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.scopes import Routine, typed
from synapse.languages.jvm import definitions, values
from synapse.languages.jvm.forms import Callee
from synapse.languages.nodes import child_of, has_token, parts
from synapse.languages.nominal import vocabulary as v
from synapse.languages.scala.walker import ScalaWalker

_TESTS = frozenset({"==", "!=", "&&", "||", "<", ">", "<=", ">=", "eq", "ne"})
_ARITHMETIC = frozenset({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"})
_DECLARE_TESTS = "test", "it", "property", "scenario", "Scenario"
_HOLDERS = frozenset({"Some", "Right", "Success", "Seq", "List", "Vector", "Array"})


def read_call(walker: ScalaWalker, construct: Construct) -> Expr:
    """Type arguments belong to the call, and a list of implicit arguments is none."""
    callee = construct.one("callee")
    if construct.has("implicit"):
        return walker.visit(callee)
    is_constructor = walker.owner and walker.outline[walker.place].name == walker.owner.name
    if walker.in_code and is_constructor and walker.construct(callee, "value.self"):
        return values.read_chained(walker, construct)
    if applied := walker.construct(callee, "value.applied"):
        walker.take(callee)
        construct.parts |= applied.parts
    inner, title = walker.construct(callee, "value.call"), None
    if inner and walker.text(inner.one("callee")) in _DECLARE_TESTS:
        title = _title(inner.one("argument"))
    with values.as_test(walker, title, construct.one("argument"), construct.node.start_byte):
        return values.read_call(walker, construct)


def read_applied(walker: ScalaWalker, construct: Construct) -> Expr:
    """`f[T]`, with no brackets after it."""
    node, types = construct.one("callee"), tuple(map(walker.type, construct.all("generic")))
    if walker.construct(node, "value.super"):
        return types[0]
    value = walker.visit(node)
    if walker.text(node).endswith(".asInstanceOf"):
        return types[0]
    if walker.text(node).rpartition(".")[2][:1].isupper():  # an object, whose `apply` is meant
        callee = Callee(walker.sought(CALL, value), None, is_implied=True)
        value = walker.invoke(callee, (), (node or construct.node).start_byte)
    held = walker.held(value)
    if type(held) is Call and type(value) is Local:
        walker.fill(value, Call(held.callee, type_args=types))
    return value


def read_infix(walker: ScalaWalker, construct: Construct) -> Expr:
    """An operator that ends in a colon is a method of what follows it."""
    name, right = walker.word(construct), construct.all("argument")[0]
    if name in _TESTS or name in _ARITHMETIC:  # too common to be counted where they are not bound
        construct.settings["name"] = name
    if name.endswith(":"):
        construct.parts |= {"receiver": [right], "argument": construct.parts["receiver"]}
    elif right.type == "tuple_expression" and name != "->":
        walker.take(right)
        construct.parts["argument"] = parts(right)
    if name in _ARITHMETIC:
        construct.settings["arithmetic"] = ""
    title = _title(construct.one("receiver")) if name in ("in", ">>") else None
    with values.as_test(walker, title, right, construct.node.start_byte):
        result = values.read_call(walker, construct)
    return Cast(result, v.builtin("boolean")) if name in _TESTS else result


def read_item(walker: ScalaWalker, construct: Construct) -> None:
    """`a(i) = b` calls `update`."""
    if target := walker.construct(construct.one("target"), "value.call"):
        target.settings["name"] = "update"
        target.parts["receiver"] = target.parts.pop("callee")
        target.parts["argument"] = [*target.all("argument"), *construct.all("value")]


def read_new(walker: ScalaWalker, construct: Construct) -> Expr:
    """With a body or with mixins, it makes a class without a name."""
    first, *rest = parts(construct.node)
    bases = parts(first) if first.type == "compound_type" else [first]
    if bases[0].type == "applied_constructor_type":
        bases[0], *rest = *parts(bases[0]), *rest
    made = walker.type(bases[0], refers=False)
    given = next((each for each in rest if each.type == "arguments"), None)
    if type(made) is Of:
        own = walker.reserve()
        args = [walker.argument(n, Argument(own, i))[1] for i, n in enumerate(parts(given))]
        at = (bases[0].child_by_field_name("type") or bases[0]).end_byte - 1
        at = max(walker.source.rfind(b".", bases[0].start_byte, at) + 1, bases[0].start_byte)
        made = walker.call(Call(made.type, tuple(args), (), made.args), at, own)
    if len(bases) == 1 and not child_of(construct.node, "template_body"):
        return made
    listed = {"base": [each for each in bases if each.type != "template_body"]}
    return definitions.read_type(walker, Construct("definition.class", construct.node, listed))


def read_lambda(walker: ScalaWalker, construct: Construct) -> Expr:
    """Its parameters are what the function that it is passed to says."""
    patterns = construct.all("pattern")
    with walker.running(Routine()), walker.statements(construct.node):
        for index, pattern in enumerate(patterns):
            bind(walker, pattern, walker.passed(construct.node, index))
        results = [walker.visit(each) for each in parts(construct.node)]
    result = results[-1] if results else UNKNOWN
    is_block = construct.node.type == "colon_argument" and not patterns
    return result if is_block else walker.slot(Function("", (UNKNOWN,) * len(patterns), result))


def read_cases(walker: ScalaWalker, construct: Construct) -> Expr:
    """Cases without a `match` are a function."""
    first, second = walker.passed(construct.node, 0), walker.passed(construct.node, 1)
    pair = _tuple((Cast(Attr(first, "_1"), first), Cast(second, Attr(first, "_2"))))
    result = _cases(walker, construct.node, first, pair)
    return walker.slot(Function(returns=result, variadic=True))


def read_match(walker: ScalaWalker, construct: Construct) -> Expr:
    cases = construct.all("body")[0]
    walker.take(cases)
    return _cases(walker, cases, walker.visit(construct.one("value")))


def read_for(walker: ScalaWalker, construct: Construct) -> Expr:
    """Each generator is a call of `flatMap`, `map` or `foreach`, to which the rest is passed."""
    calls: list[tuple[Local, Expr, int]] = []
    with walker.running(Routine()):
        for each in parts(child_of(construct.node, "enumerators")):
            pattern, value = parts(each)[0], walker.visit(parts(each)[-1])
            if has_token(each, "<-"):
                calls.append((walker.reserve(), value, pattern.end_byte))
                value = Cast(Passed(calls[-1][0], 0, 0), Step(value, v.ITERATE))
            if pattern.type != "guard":
                bind(walker, pattern, value)
        result = walker.visit(construct.one("body"))
    name = "map" if construct.has("yields") else "foreach"
    for own, source, at in reversed(calls):
        callee = Callee(walker.sought(name, source), ("",), is_implied=True)
        result = walker.invoke(callee, [Function("", (UNKNOWN,), result)], at, own)
        name = "flatMap" if name == "map" else name
    return result


def read_pattern(walker: ScalaWalker, construct: Construct) -> None:
    bind(walker, construct.all("pattern")[0], walker.visit(construct.one("value")))


def bind(walker: ScalaWalker, pattern: Node, value: Expr) -> None:
    """Give the variables of a pattern their parts of `value`."""
    kind, inner, name = pattern.type, parts(pattern), walker.text(pattern)
    if kind == "stable_identifier" or (
        kind == "identifier" and not name[:1].islower() and not name.startswith("_")
    ):
        walker.use(walker.split(walker.take(pattern))[0], None, pattern.start_byte)
        return
    walker.take(pattern)
    if kind == "identifier":
        definitions.declare_value(walker, name, UNKNOWN, value)
    elif kind in ("typed_pattern", "binding") and inner:
        declared = pattern.child_by_field_name("type")
        if inner[0] != declared:
            bind(walker, inner[0], typed(walker.type(declared), value))
    elif kind == "capture_pattern":
        bind(walker, inner[0], typed(walker.type(inner[-1].child_by_field_name("type")), value))
        bind(walker, inner[-1], value)
    elif kind == "case_class_pattern":
        matched, holds = walker.type(inner[0]), walker.text(inner[0]) in _HOLDERS
        for position, each in enumerate(inner[1:]):
            bind(walker, each, Step(value, v.ITERATE) if holds else Attr(matched, str(position)))
    elif kind == "infix_pattern":
        is_list = walker.text(inner[1]) in ("::", "+:")
        bind(walker, inner[0], Step(value, v.ITERATE) if is_list else UNKNOWN)
        bind(walker, inner[-1], value if is_list else UNKNOWN)
    else:
        is_tuple = kind == "tuple_pattern" and len(inner) > 1
        for position, each in enumerate(inner, 1):
            bind(walker, each, Attr(walker.slot(value), f"_{position}") if is_tuple else value)


def _cases(walker: ScalaWalker, node: Node, subject: Expr, pair: Expr | None = None) -> Expr:
    """`pair` is the subject of a pattern of two, which may stand for two parameters."""
    clauses = [each for each in parts(node) if each.type == "case_clause"]
    for clause in clauses:
        with walker.running(Routine()), walker.statements(clause):
            pattern = parts(clause)[0]
            is_pair = pattern.type == "tuple_pattern" and len(parts(pattern)) == 2
            bind(walker, pattern, pair if pair and is_pair else subject)
            walker.children(clause)
    return values.common(walker, [parts(each)[-1] for each in clauses])


def _title(node: Node | None) -> Node | None:
    """The string that a node is, or ends in, as `it should "add"` does."""
    node = node and (node.child_by_field_name("right") or node)
    return node if node and node.type == "string" else None


def _tuple(items: tuple[Expr, ...]) -> Expr:
    names = tuple(f"_{position + 1}" for position in range(len(items)))
    return items[0] if len(items) == 1 else v.record(names, items)


READERS: dict[str, Handler] = {
    "bind.pattern": read_pattern,
    "bind.item": read_item,
    "value.call": read_call,
    "value.applied": read_applied,
    "value.infix": read_infix,
    "value.new": read_new,
    "value.lambda": read_lambda,
    "value.cases": read_cases,
    "value.match": read_match,
    "value.for": read_for,
    "value.placeholder": ScalaWalker.placeholder,
    "value.tuple": lambda walker, c: _tuple(tuple(map(walker.visit, c.all("element")))),
    "type.tuple": lambda walker, c: _tuple(tuple(map(walker.type, c.all("argument")))),
    "type.singleton": lambda walker, c: walker.visit(c.node.named_children[0]),
}
