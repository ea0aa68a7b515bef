"""Functions and methods: their signatures, their overloads, and what their bodies return."""

import re
from collections.abc import Sequence, Set
from functools import partial

from msgspec import Struct
from tree_sitter import Node

from synapse.facts.expressions import (
    CALL,
    SELF,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Given,
    Local,
    Special,
    Step,
    TypeOf,
    Var,
    either,
)
from synapse.facts.file import EdgeKind
from synapse.languages.python.annotations import annotation
from synapse.languages.python.definitions import (
    TYPE_VARIABLE,
    decorator_names,
    open_definition,
    supersede,
    type_parameters,
    visit_decorators,
)
from synapse.languages.python.forms import FixtureValue
from synapse.languages.python.injection import declare_fixture, parametrized, request_fixture
from synapse.languages.python.vocabulary import ITERATE, builtin
from synapse.languages.python.walker import Frame, FunctionBody, Position, PythonWalker

_GETTERS = frozenset(
    {"property", "cached_property", "classproperty", "abstractproperty", "hybrid_property"}
)
_ON_CLASS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_CONTEXT_MANAGERS = frozenset({"contextmanager", "asynccontextmanager"})
_NO_PARAMETERS = frozenset({"comment", "keyword_separator", "positional_separator"})
_DEFINING = re.compile(rb"(?:def|class|type)[\s\\]+[\w\x80-\xff]+[\s\\]*[(\[:=]|import\b")


class _Signature(Struct, frozen=True):
    function: Function
    frame: Frame  # with the parameters bound
    inferred: Local | None  # the slot for the result, if the body has to say what that is


class _Parameters(Struct, frozen=True):
    types: tuple[Expr, ...]  # without the receiver; `*args` and `**kwargs` count as one, the last
    optional: int
    variadic: bool


def on_function_definition(
    walker: PythonWalker, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()
) -> None:
    """`whole` is the definition with its decorators. Overloads share their function's symbol."""
    name, whole = walker.text(node.child_by_field_name("name")), whole or node
    marks = decorator_names(walker, decorators)
    if "overload" in marks and _is_followed(walker, whole, name):
        walker.overloads.setdefault(walker.prefix + name, []).append(whole)
        return
    stubs = walker.overloads.pop(walker.prefix + name, [])
    class_scope = walker.frame.scope if walker.frame else ""
    kind = "method" if class_scope else "function"
    start = (stubs[0] if stubs else whole).start_byte
    with open_definition(walker, node, kind, start, marks) as definition:
        visit_decorators(walker, decorators)
        if walker.outline_only and not _may_define(walker, node.child_by_field_name("body")):
            return
        if class_scope and walker.owner.inherits:
            walker.link(EdgeKind.OVERRIDES, Attr(walker.owner.instance, name))
        receiver = _receiver(walker, name, marks) if class_scope else None
        overloads = [
            _signature(walker, stub.named_children[-1], definition.id, marks, receiver).function
            for stub in stubs
        ]
        signature = _signature(walker, node, definition.id, marks, receiver)
        if "fixture" in marks or "test" in definition.tags:
            _bind_fixtures(walker, node, signature.frame, decorators)
        position = Position(walker.place, walker.caller, walker.prefix)

    if "fixture" in marks:
        declare_fixture(walker, name, signature.function, decorators)
    if not marks & {"setter", "deleter"} and name != "_":
        supersede(walker, name, whole)
        for function in overloads or [signature.function]:
            walker.bind(name, function)
            if class_scope and name == "__call__":
                walker.declare(class_scope, CALL, function)

    if walker.deferred is None:
        _read_body(walker, node, signature, position)
    else:  # the body runs after the code around it, and sees names that are bound further down
        walker.deferred.append(partial(_read_body, walker, node, signature, position))


def on_return_statement(walker: PythonWalker, node: Node) -> None:
    """Notes one of the function's results."""
    walker.function.returned += [walker.visit(child) for child in node.named_children]


def on_yield(walker: PythonWalker, node: Node) -> None:
    """Notes one of the generator's items."""
    value = either(*(walker.visit(child) for child in node.named_children))
    delegates = node.child_count > 1 and node.child(1).type == "from"
    walker.function.yielded.append(Step(value, ITERATE) if delegates else value)


def _receiver(walker: PythonWalker, name: str, marks: Set[str]) -> Expr | None:
    """What a method's first parameter holds."""
    if "staticmethod" in marks:
        return None
    instance = Var(SELF, walker.owner.instance)
    takes_class = "classmethod" in marks or "classproperty" in marks or name in _ON_CLASS
    return TypeOf(instance) if takes_class else instance


def _signature(
    walker: PythonWalker, node: Node, symbol: str, marks: Set[str], receiver: Expr | None
) -> _Signature:
    generic = type_parameters(walker, node)
    listed, annotated = (
        node.child_by_field_name("parameters"),
        node.child_by_field_name("return_type"),
    )
    with walker.inside(generic or walker.frame):
        frame = Frame(walker.closure())
        if generic:
            frame.names |= generic.names
        parameters = _bind_parameters(walker, listed, frame, receiver)
        inferred = None if annotated else walker.reserve()
        returns = inferred or annotation(walker, annotated)
    if marks & _CONTEXT_MANAGERS:
        returns = builtin("ContextManager", Step(returns, ITERATE))
    generics = tuple(generic.names) if generic else ()
    if annotated and not generics and (returned := TYPE_VARIABLE.findall(walker.text(annotated))):
        generics = tuple(sorted(set(returned) & set(TYPE_VARIABLE.findall(walker.text(listed)))))
    function = Function(
        symbol,
        parameters.types,
        returns,
        generics,
        parameters.optional,
        parameters.variadic,
        getter=bool(marks & _GETTERS),
        explicit_receiver=type(receiver) is Var,
    )
    return _Signature(function, frame, inferred)


def _bind_parameters(
    walker: PythonWalker, listed: Node | None, frame: Frame, receiver: Expr | None
) -> _Parameters:
    types: list[Expr] = []
    optional, variadic = 0, False
    symbol, by_position = walker.outline[walker.place].id, True
    for parameter in listed.named_children if listed else ():
        if (kind := parameter.type) in _NO_PARAMETERS:
            by_position = by_position and kind != "keyword_separator"
            continue
        declared: Expr = UNKNOWN
        usual: Expr | None = None
        target = parameter
        if kind.endswith("_parameter"):
            target = parameter.named_child(0)
            declared = annotation(walker, parameter.child_by_field_name("type"))
            usual = _default(walker, parameter)
        name = walker.text(target)
        if name.startswith("**"):
            variadic, frame.names[name[2:]] = True, builtin("dict", UNKNOWN, declared)
        elif name.startswith("*"):
            variadic, frame.names[name[1:]] = True, builtin("tuple", declared)
        elif receiver is not None and not frame.receiver:
            frame.receiver, frame.names[name] = name, walker.slot(receiver)
        else:
            given = Given(symbol, len(types) if by_position and not variadic else -1, name)
            _bind_parameter(walker, frame, given, declared, usual or UNKNOWN)
            types.append(declared)
            if usual is not None:
                optional += 1
    return _Parameters((*types, UNKNOWN) if variadic else tuple(types), optional, variadic)


def _bind_parameter(
    walker: PythonWalker, frame: Frame, given: Given, declared: Expr, usual: Expr
) -> None:
    """An annotation says all, but for that of a callable, which does not say which it is."""
    if declared is not UNKNOWN:
        frame.declared[given.name] = declared
    if declared is UNKNOWN and usual is UNKNOWN:
        held = walker.reserve(given)
        walker.without_type.add(held.index)
    elif declared is UNKNOWN or type(declared) is Function:
        held = walker.slot(either(usual if declared is UNKNOWN else declared, given))
    else:
        held = walker.slot(declared)
    frame.names[given.name] = held


def _bind_fixtures(
    walker: PythonWalker, node: Node, frame: Frame, decorators: Sequence[Node]
) -> None:
    """Each parameter of a test or a fixture that nothing else fills names a fixture."""
    filled = parametrized(walker, decorators) | {frame.receiver}
    listed = node.child_by_field_name("parameters")
    for parameter in listed.named_children if listed else ():
        target = parameter.named_child(0) if parameter.type == "typed_parameter" else parameter
        if target.type == "identifier" and (name := walker.text(target)) not in filled:
            value = Special(FixtureValue(request_fixture(walker, name, target.start_byte)))
            declared = frame.declared.get(name)
            frame.names[name] = walker.slot(Cast(declared, value) if declared else value)


def _default(walker: PythonWalker, parameter: Node) -> Expr | None:
    """What a default says of its parameter, if there is one. Only a call is taken as typical."""
    default = parameter.child_by_field_name("value")
    if default is None:
        return None
    if default.type == "none":
        return UNKNOWN
    with walker.called_from_outside():
        value = walker.visit(default)
    if default.type in ("identifier", "attribute"):  # as if a call had passed it
        own, name = Function(walker.outline[walker.place].id), walker.text(parameter.named_child(0))
        walker.implied_calls.append(Call(own, keywords=(value,), names=(name,)))
    return value if default.type == "call" else UNKNOWN


def _read_body(walker: PythonWalker, node: Node, signature: _Signature, position: Position) -> None:
    frame, inferred = signature.frame, signature.inferred
    body = FunctionBody(frame.names.get(frame.receiver, walker.function.receiver))
    with walker.inside_function(body, frame, position):
        block = node.child_by_field_name("body")
        for statement in block.named_children if block else ():
            if not walker.outline_only or _may_define(walker, statement):
                walker.visit(statement)
        if inferred and body.yielded:
            walker.fill(inferred, builtin("Iterator", either(*body.yielded)))
        elif inferred:
            walker.fill(inferred, either(*body.returned))
        for read in body.nested:
            read()


def _may_define(walker: PythonWalker, code: Node | None) -> bool:
    """Whether code in a function may hold a symbol, or an import that tells what one is."""
    return bool(code and _DEFINING.search(walker.source, code.start_byte, code.end_byte))


def _is_followed(walker: PythonWalker, stub: Node, name: str) -> bool:
    """Whether another definition of the name comes next. The last stub of a `.pyi` has none."""
    after = stub.next_named_sibling
    while after and after.type == "comment":
        after = after.next_named_sibling
    if after is None:  # under `if TYPE_CHECKING:`, the implementation follows the block
        guard = stub.parent and stub.parent.parent
        is_implemented = walker.source.find(f"def {name}(".encode(), stub.end_byte) >= 0
        return bool(guard and guard.type == "if_statement") and is_implemented
    function = after.child_by_field_name("definition") or after
    return walker.text(function.child_by_field_name("name")) == name
