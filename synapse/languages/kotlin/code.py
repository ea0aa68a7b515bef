"""The constructs of Kotlin's own, and those that the grammar puts together wrongly."""

import re
from functools import partial

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Call,
    Cast,
    Expr,
    Function,
    Special,
    Step,
)
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.scopes import Routine
from synapse.languages.java.dialect import JAVA
from synapse.languages.jvm import definitions, values
from synapse.languages.jvm.forms import Callee, FunctionName
from synapse.languages.jvm.walker import JvmWalker
from synapse.languages.kotlin import casts
from synapse.languages.nodes import child_of, parts
from synapse.languages.nominal import vocabulary as v


def read_file(walker: JvmWalker, construct: Construct) -> None:
    """Gives each declaration the annotations that `grammar.py` made statements of."""
    annotations: list[Node] = []
    for node in parts(construct.node):
        if _AT.search(walker.source, max(node.start_byte - 12, 0), node.start_byte):
            walker.constructs[node.id] = Construct("value.annotation", node)
            annotations.append(node)
            continue
        defined, place = walker.constructs.get(node.id), len(walker.outline)
        if defined and annotations:
            defined.parts.setdefault("annotation", []).extend(annotations)
        walker.visit(node)
        if annotations and place < len(walker.outline):
            walker.outline[place].start = walker.source.rfind(b"@", 0, annotations[0].start_byte)
        annotations = []


def read_annotation(walker: JvmWalker, construct: Construct) -> None:
    node = construct.node
    named = parts(node)[0] if node.type == "call_expression" else node
    walker.instance(walker.split(walker.take(named)), at=named.start_byte)


def read_import(walker: JvmWalker, construct: Construct) -> None:
    path = walker.split(walker.word(construct, "path"))
    if construct.has("all"):
        walker.import_all(path, walker.module, ".".join(path))
    else:
        alias = walker.word(construct, "alias") or path[-1]
        walker.import_name(
            path, alias, walker.module, construct.all("path")[0].end_byte - len(path[-1])
        )


def read_case(walker: JvmWalker, construct: Construct) -> None:
    """An entry of an enumeration. With a body, it has a class of its own."""
    name, prefix = walker.word(construct), walker.prefix
    walker.hold(v.FIELD + name, walker.this)
    if construct.has("body"):
        walker.prefix += f"{name}."
        definitions.read_type(
            walker, Construct("definition.class", construct.node, {}, {"case": ""})
        )
        walker.prefix = prefix


def read_call(walker: JvmWalker, construct: Construct) -> Expr:
    """`f(a) { }` comes as a call of a call, and `a + f<T>()` as one of a sum."""
    callee = construct.one("callee")
    inner = walker.construct(callee, "value.call")
    if callee and inner and callee.type == "call_expression" and not inner.has("trailing"):
        if construct.has("trailing") and not child_of(construct.node, "value_arguments"):
            inner.parts["trailing"] = construct.parts["trailing"]
            return walker.visit(callee)
    elif callee and callee.type in _OPERATIONS and callee.children[-1].is_named:
        walker.visit(callee.children[0])
        walker.take(callee)
        construct.parts["callee"] = callee.children[-1:]
        read_call(walker, construct)
        return UNKNOWN
    title = callee if callee and callee.type == "string_literal" else None
    if walker.text(callee) in _TESTS and (first := construct.one("argument")):
        title = child_of(first, "string_literal")
    if _called_name(walker, construct) in _GIVE_THEIR_TYPE:
        construct.settings["reified"] = ""
    with values.as_test(walker, title, construct.one("trailing"), construct.node.start_byte):
        return values.read_call(walker, construct)


def read_delegate(walker: JvmWalker, construct: Construct) -> Expr:
    """After `by`, a property has what `getValue` gives, or the type that `inject<T>()` names."""
    node = parts(construct.node)[-1]
    delegate, call = walker.visit(node), walker.construct(node, "value.call")
    getter = Callee(walker.sought("getValue", delegate), ("", ""), is_implied=True)
    named = delegate if call and call.has("reified") else UNKNOWN
    return walker.slot(Cast(Call(Special(getter), (UNKNOWN, UNKNOWN)), named))


def read_item(walker: JvmWalker, construct: Construct) -> None:
    """`a[i] = b` calls `set`."""
    if target := walker.construct(construct.one("target"), "value.call"):
        target.settings["name"] = "set"
        target.parts["argument"] = [*target.all("argument"), *construct.all("value")]


def read_lambda(walker: JvmWalker, construct: Construct) -> Expr:
    """Its parameters and its receiver are what the function that it is passed to says."""
    patterns = construct.all("pattern")
    passed = partial(walker.passed, construct.node)
    with (
        walker.running(Routine()),
        walker.receiving(passed(-1), Cast(passed(-1), walker.this), _label(walker, construct)),
        walker.statements(construct.node),
    ):
        for index, pattern in enumerate(patterns):
            casts.bind(walker, pattern, passed(index))
        if not patterns:
            outer = walker.local("it")
            takes_none = outer and _label(walker, construct) in _WITHOUT_PARAMETER
            walker.bind("it", outer.value if outer and takes_none else passed(0))
        results = [walker.visit(each) for each in parts(construct.node)]
    result = results[-1] if results else UNKNOWN
    return walker.slot(Function("", (UNKNOWN,) * len(patterns), result, variadic=not patterns))


def read_reference(walker: JvmWalker, construct: Construct) -> Expr:
    """`Cart::add`, `::add` or `Cart::class`."""
    node, name = construct.one("receiver"), walker.word(construct)
    at, receiver = construct.all("name")[0].start_byte, walker.visit(node)
    if name == "class":
        return v.builtin("KClass")
    walker.reference(Special(FunctionName(walker.sought(name, receiver if node else None))), at)
    return Function(variadic=True)


def read_nullable(walker: JvmWalker, construct: Construct) -> Expr:
    """A primitive that may be null is boxed."""
    inner = parts(construct.node)[-1]
    box = JAVA.boxes.get(walker.java_names.get(walker.text(inner), ""))
    plain = walker.type(inner)
    return v.builtin(box) if box else plain


def read_pattern(walker: JvmWalker, construct: Construct) -> None:
    casts.bind(walker, construct.all("pattern")[0], walker.visit(construct.one("value")))


def read_loop(walker: JvmWalker, construct: Construct) -> None:
    with walker.block():
        each = Step(walker.visit(construct.one("value")), v.ITERATE)
        casts.bind(walker, construct.all("pattern")[0], each)
        walker.children(construct.node)


def read_code(walker: JvmWalker, construct: Construct) -> None:
    """Code with locals of its own, of which the `@name` is one."""
    with walker.running(Routine()):
        walker.bind(walker.word(construct), walker.declared_type(construct))
        walker.children(construct.node)


def _called_name(walker: JvmWalker, call: Construct) -> str:
    callee = call.one("callee")
    member = walker.construct(callee, "value.member")
    return walker.text(member.one("name") if member else callee)


def _label(walker: JvmWalker, construct: Construct) -> str:
    """The name of the function that a lambda follows."""
    start = construct.node.start_byte
    called = _CALLED.search(walker.source, max(start - 80, 0), start)
    return called[1].decode() if called else ""


_OPERATIONS = "binary_expression", "infix_expression", "unary_expression"
_TESTS = "test", "it", "should", "then", "Then", "scenario", "expect"  # of Kotest
# The functions of common libraries whose result has the type that is written after their name.
_REIFIED = """inject get koinInject koinViewModel instance viewModel viewModels activityViewModels
    hiltViewModel notNull receive receiveNullable body principal resolve decodeFromString readValue
    getBean mock mockk spyk assertIs assertThrows assertFailsWith shouldThrow"""
_GIVE_THEIR_TYPE = frozenset(_REIFIED.split())
_AT = re.compile(rb"@(?:\w+:)?\Z")
_CALLED = re.compile(rb"\b(\w+)(?:@|\([^()]*\))?\s*\Z")
_WITHOUT_PARAMETER = frozenset({"apply", "run", "with", "buildString", "buildList", "lazy"})

READERS: dict[str, Handler] = {
    **definitions.READERS,
    **values.READERS,
    **casts.READERS,
    "import.name": read_import,
    "definition.case": read_case,
    "bind.pattern": read_pattern,
    "bind.item": read_item,
    "scope.code": read_code,
    "scope.file": read_file,
    "value.annotation": read_annotation,
    "scope.loop": read_loop,
    "value.call": read_call,
    "value.delegate": read_delegate,
    "value.lambda": read_lambda,
    "value.reference": read_reference,
    "type.nullable": read_nullable,
}
