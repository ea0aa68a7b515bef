"""Functions of every form: their definitions, results and bodies."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Import,
    Special,
    Step,
    either,
)
from synapse.languages.builder import OpenDefinition, summary_line
from synapse.languages.nodes import has_token
from synapse.languages.typescript import jsdoc
from synapse.languages.typescript import names as n
from synapse.languages.typescript.annotations import type_parameters
from synapse.languages.typescript.forms import Record
from synapse.languages.typescript.hoisting import read_block
from synapse.languages.typescript.nodes import FUNCTIONS, arguments, first_operand, imported_by
from synapse.languages.typescript.parameters import Argument, Context, read_parameters
from synapse.languages.typescript.scopes import Binding, Overloads, Owner, Results, WrappedHandler
from synapse.languages.typescript.walker import ScriptWalker

_BINDS_THIS = "bind", "call", "apply"
_TAKES_THIS_LAST = frozenset(
    {"map", "flatMap", "forEach", "each", "filter", "some", "every", "from"}
    | {"find", "findIndex", "findLast", "findLastIndex"}
)


def define_function(
    walker: ScriptWalker,
    node: Node,
    name: str,
    kind: str,
    span: tuple[int, int],
    at: int,
    *,
    owner: Owner | None = None,
    context: Context = UNKNOWN,
    qualifier: str = "",
    decorators: tuple[Node, ...] = (),
    group: str = "",
) -> Function | None:
    """Read a function that is a symbol.

    Overload signatures of one `group` and the implementation after them are one symbol. Callers
    do not see the implementation's own signature, so that gives `None`.
    """
    if walker.in_template:
        return read_function(walker, node, owner=owner, context=context)
    body = node.child_by_field_name("body")
    qualified_name = walker.prefix + name
    continues = bool(group) and walker.overloads == (len(walker.outline), qualified_name, group)
    signature = walker.heading(node.start_byte if decorators else span[0], node, body)
    if continues:
        opened = _add_overload(walker, span, at, signature if body else "")
    else:
        opened = walker.define_documented(name, kind, span, at, signature, qualifier=qualifier)
    with opened as definition:
        if decorators:
            _read_decorators(walker, decorators)
        may_construct = owner is None and not walker.is_typed and name[:1].isupper()
        if may_construct:
            owner = Owner(Attr(Function(definition.id), "prototype"))
        function = read_function(walker, node, definition.id, owner, context, span[0])
        if may_construct and owner:
            walker.declare_members(definition.id, owner)
    walker.overloads = None if body else Overloads(len(walker.outline), qualified_name, group)
    return None if continues and body else function


def read_function(
    walker: ScriptWalker,
    node: Node,
    symbol: str = "",
    owner: Owner | None = None,
    context: Context = UNKNOWN,
    comment_at: int = -1,
) -> Function:
    """Read a function, a method, a signature or a function type."""
    kind, body = node.type, node.child_by_field_name("body")
    with walker.scope(is_function=True):
        if body and kind != "arrow_function":
            walker.this = owner.this if owner else _given_this(walker, node, context)
            walker.owner = owner
            if kind in FUNCTIONS and (name := node.child_by_field_name("name")):
                walker.frame.names[walker.text(name)] = Binding(Function(symbol))
        documented = jsdoc.documented(walker, comment_at) if comment_at >= 0 else {}
        generics = type_parameters(walker, node)
        types, optional, variadic = read_parameters(walker, node, context, documented, symbol)
        returns = _result(walker, node, body, context, documented.get("@return", UNKNOWN))
    return Function(symbol, types, returns, generics, optional, variadic)


def function_value(walker: ScriptWalker, node: Node, context: Context) -> Expr:
    """A function expression, which is a symbol only if it has a name, or is a wrapped handler."""
    if walker.wrapped and walker.wrapped.function == node:
        return _define_wrapped(walker, walker.wrapped, context)
    name = node.child_by_field_name("name")
    if name is None:
        return read_function(walker, node, context=context)
    text, at = walker.text(name), name.start_byte
    found = define_function(walker, node, text, "function", node.byte_range, at, context=context)
    if found:
        walker.reference(Function(found.symbol), -1)  # whoever hands it out depends on it
    return found or UNKNOWN


def on_arrow_function(walker: ScriptWalker, node: Node) -> Expr:
    """A function in the place of a value."""
    return function_value(walker, node, walker.take_expected())


on_function_expression = on_generator_function = on_arrow_function


def on_function_type(walker: ScriptWalker, node: Node) -> Expr:
    """`(this: Cart, count: number) => void`. The type of `this` is kept as a member."""
    function = read_function(walker, node)
    first = first_operand(node.child_by_field_name("parameters"))
    if first is None or walker.text(first.child_by_field_name("pattern")) != "this":
        return function
    this = walker.visit(first.child_by_field_name("type"))
    return either(function, Special(Record(("this",), (this,))))


on_constructor_type = on_function_type


def on_function_declaration(walker: ScriptWalker, node: Node) -> None:
    """`function name() {}`, or an overload signature."""
    name = node.child_by_field_name("name")
    text, span = walker.text(name), (walker.take_start(node), node.end_byte)
    binding = walker.own(text)
    at = (name or node).start_byte
    if function := define_function(walker, node, text, "function", span, at, group="function"):
        binding.symbol, binding.visible = function.symbol, True
        walker.add(binding, function)


on_generator_function_declaration = on_function_signature = on_function_declaration


def on_return_statement(walker: ScriptWalker, node: Node) -> None:
    """`return value`."""
    results = walker.results
    results.returned.append(walker.value(first_operand(node), results.expected))


def on_yield_expression(walker: ScriptWalker, node: Node) -> None:
    """`yield value` and `yield* values`."""
    value = walker.visit(first_operand(node))
    walker.results.yielded.append(Step(value, n.ITERATE) if has_token(node, "*") else value)


def _define_wrapped(walker: ScriptWalker, handler: WrappedHandler, context: Context) -> Expr:
    node, name, span, at, binding = handler
    function = define_function(walker, node, name, "function", span, at, context=context)
    if function is None:
        return UNKNOWN
    binding.symbol, binding.visible = function.symbol, True
    walker.add(binding, function)
    walker.reference(Function(function.symbol), -1)  # the wrapper may run it at any time
    return function


def _add_overload(
    walker: ScriptWalker, span: tuple[int, int], at: int, implementation: str
) -> OpenDefinition:
    """Extend the last definition. It is deprecated only if all of its signatures are."""
    opened = walker.reopen_last_function()
    definition = opened.definition
    definition.end = span[1]
    if "@deprecated" not in walker.comment_above(span[0]):
        definition.tags = tuple(tag for tag in definition.tags if tag != "deprecated")
    if implementation:
        definition.signature = summary_line(implementation)
        definition.name_start = at
    return opened


def _read_decorators(walker: ScriptWalker, decorators: tuple[Node, ...]) -> None:
    """They belong to the open function, but run in the code around it."""
    decorated, walker.caller = walker.caller, walker.outer_caller
    for decorator in decorators:
        walker.visit(decorator)
    walker.caller = decorated


def _given_this(walker: ScriptWalker, function: Node, context: Context) -> Expr:
    """What the function is bound to, else the `this` parameter of the type that is expected."""
    is_expression = function.type == "function_expression"
    if is_expression and (bound := _this_argument(walker, function)):
        return walker.this if bound.type == "this" else walker.lookup(walker.text(bound))
    if context is UNKNOWN or not walker.is_typed:
        return UNKNOWN
    return Attr(context.expected if isinstance(context, Argument) else context, "this")


def _this_argument(walker: ScriptWalker, function: Node) -> Node | None:
    """The `x` of `function () {}.bind(x)`, or of `items.map(function () {}, x)`."""
    around = function.parent
    while around is not None and around.type == "parenthesized_expression":
        around = around.parent
    call = around.parent if around else None
    if around is None or call is None or call.type != "call_expression":
        return None
    callee, args = call.child_by_field_name("function"), arguments(call)
    method = walker.text(callee.child_by_field_name("property")) if callee else ""
    if around == callee and method in _BINDS_THIS:
        given = args[:1]
    elif method in _TAKES_THIS_LAST and args[-2:-1] == [function]:
        given = args[-1:]
    else:
        return None
    return next((each for each in given if each.type in ("this", "identifier")), None)


def _result(
    walker: ScriptWalker, node: Node, body: Node | None, context: Context, documented: Expr
) -> Expr:
    """What a function returns: as annotated, else as documented or expected, else as inferred."""
    annotation = None
    if walker.is_typed:
        annotation = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    declared = walker.visit(annotation) if annotation else documented
    is_guard = annotation is not None and annotation.type == "type_predicate_annotation"
    if annotation and is_guard and not _guards_first(walker, annotation):
        declared = OUTSIDE
    if body is None:
        return declared
    expected = declared
    if declared is UNKNOWN and context is not UNKNOWN and not isinstance(context, Argument):
        expected = Call(context)
    inferred = _read_body(walker, node, body, expected)
    if annotation:
        return declared
    return inferred if expected is UNKNOWN else Cast(expected, inferred)


def _guards_first(walker: ScriptWalker, annotation: Node) -> bool:
    """Whether `x is T` speaks of the first parameter or, without any, of `this`."""
    predicate = first_operand(annotation)
    name = walker.text(predicate and predicate.child_by_field_name("name"))
    listed = annotation.parent and annotation.parent.child_by_field_name("parameters")
    first = walker.text(first_operand(listed)).partition(":")[0].rstrip("? ")
    return name == (first or "this")


def _read_body(walker: ScriptWalker, node: Node, body: Node, expected: Expr) -> Expr:
    """Gives the result that the body implies."""
    start = node.start_byte
    is_async = b"async" in walker.source[start : start + 40] and has_token(node, "async")
    if is_async and expected is not UNKNOWN:
        expected = Step(expected, n.AWAIT)
    results = walker.results = Results(expected)
    if body.type == "statement_block":
        read_block(walker, body.named_children)
    else:
        results.returned.append(walker.value(body, expected))
        _note_lazy_module(walker, body)
    if results.yielded:
        return n.library("Iterator", either(*results.yielded))
    result = either(*results.returned) if results.returned else UNKNOWN
    return n.library("Promise", Step(result, n.AWAIT)) if is_async else result


def _note_lazy_module(walker: ScriptWalker, body: Node) -> None:
    """Whoever is given `() => import("./Page")` takes the default export."""
    specifier = imported_by(body)
    if specifier is not None:
        module = Import(walker.path, walker.key(specifier))
        walker.reference(Attr(module, "default"), specifier.start_byte)
