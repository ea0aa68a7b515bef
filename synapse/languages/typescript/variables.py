"""`const`, `let`, `var` and `using`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Cast, Expr, either
from synapse.facts.untyped import FROM_OUTSIDE
from synapse.languages.builder import OpenDefinition
from synapse.languages.nodes import parts
from synapse.languages.typescript import jsdoc
from synapse.languages.typescript import names as n
from synapse.languages.typescript.assignments import assign
from synapse.languages.typescript.classes import read_class
from synapse.languages.typescript.functions import define_function
from synapse.languages.typescript.nodes import FUNCTIONS, assignment_chain, bound_names
from synapse.languages.typescript.objects import read_object, unwrapped
from synapse.languages.typescript.patterns import destructure
from synapse.languages.typescript.prototypes import owner_at
from synapse.languages.typescript.scopes import Binding, Frame, WrappedHandler
from synapse.languages.typescript.walker import ScriptWalker
from synapse.languages.typescript.wrappers import wrapped_handler

_REQUIRE = re.compile(rb"(?:require|await\s+import)\s*\(\s*[\"'`][^()]*\)[\w$.]*\Z")


class _Variable(NamedTuple):
    """One `pattern: annotation = value` of a declaration."""

    pattern: Node
    annotation: Node | None
    value: Node | None
    span: tuple[int, int]
    kind: str
    frame: Frame
    is_import: bool  # its value is a `require`
    is_symbol: bool


def on_lexical_declaration(walker: ScriptWalker, node: Node) -> None:
    """Variables are symbols in a module or a namespace; functions and classes are anywhere."""
    start = walker.take_start(node)
    frame = walker.function_frame() if node.type == "variable_declaration" else walker.frame
    kind = "constant" if walker.source.startswith(b"const", node.start_byte) else "variable"
    declarators = parts(node)
    for declarator in declarators:
        pattern = declarator.child_by_field_name("name")
        if pattern is None:
            continue
        span = (
            start if declarator is declarators[0] else declarator.start_byte,
            (node if declarator is declarators[-1] else declarator).end_byte,
        )
        targets, value = assignment_chain(declarator.child_by_field_name("value"))
        annotation = declarator.child_by_field_name("type") if walker.is_typed else None
        is_import = value is not None and bool(_REQUIRE.match(walker.source, *value.byte_range))
        is_symbol = bool(frame.exports) and frame is walker.frame and not is_import
        variable = _Variable(pattern, annotation, value, span, kind, frame, is_import, is_symbol)
        if pattern.type == "identifier":
            binding = _declare_name(walker, variable)
            for target in targets:
                assign(walker, target, binding.expr)
        else:
            _declare_pattern(walker, variable)


on_variable_declaration = on_using_declaration = on_lexical_declaration


def _declare_pattern(walker: ScriptWalker, variable: _Variable) -> None:
    def fill(name: Node, value: Expr) -> None:
        walker.add(walker.own(walker.text(name), frame=variable.frame), value)

    declared = walker.visit(variable.annotation)
    whole = walker.slot(_cast(declared, walker.value(variable.value, declared)))
    destructure(walker, variable.pattern, whole, fill)
    for name in bound_names(variable.pattern):
        binding = walker.own(walker.text(name), frame=variable.frame)
        binding.visible |= variable.is_import
        if variable.is_symbol:
            _define_variable(walker, name, variable.kind, name.byte_range, binding).close()


def _declare_name(walker: ScriptWalker, variable: _Variable) -> Binding:
    name, at, span = walker.text(variable.pattern), variable.pattern.start_byte, variable.span
    binding = walker.own(name, frame=variable.frame)
    inner, casts = unwrapped(walker, variable.value) if variable.value else (None, [])
    held: Expr
    if inner and inner.type in FUNCTIONS:
        declared = _declared_type(walker, variable, casts)
        function = define_function(walker, inner, name, "function", span, at, context=declared)
        binding.symbol, binding.visible = function.symbol if function else "", True
        held = function or UNKNOWN
    elif inner and inner.type == "class":
        _declared_type(walker, variable, casts)
        as_type = walker.own(n.TYPE + name, frame=variable.frame)
        held = read_class(walker, inner, name, span, at, as_type)
        binding.symbol, binding.members, binding.visible = as_type.symbol, as_type.members, True
    elif variable.is_symbol:
        defined = _define_variable(walker, variable.pattern, variable.kind, span, binding)
        with defined, walker.holding(binding):
            held = _read_data(walker, variable, binding, inner, casts)
    elif inner and (handler := wrapped_handler(walker, variable.pattern, inner)):
        walker.wrapped = WrappedHandler(handler, name, span, at, binding)
        _read_data(walker, variable, binding, inner, casts)
        binding.is_open, held = False, UNKNOWN  # it holds the handler by now
    else:
        held = _read_data(walker, variable, binding, inner, casts)
    walker.add(binding, held)
    return binding


def _read_data(
    walker: ScriptWalker,
    variable: _Variable,
    binding: Binding,
    inner: Node | None,
    casts: list[Node],
) -> Expr:
    """The value of a variable that is neither a function nor a class."""
    declared = _declared_type(walker, variable, casts)
    form = inner.type if inner else ""
    if inner and form == "object":
        held = read_object(walker, inner, declared, walker.text(variable.pattern))
        if variable.annotation:  # calls go to the type's methods, so none will name these
            for callback in walker.callbacks.pop(binding.expr, ()):
                walker.reference(callback, -1)
    else:
        held = walker.value(inner, declared)
    if not walker.is_typed:
        declared = jsdoc.documented(walker, variable.span[0]).get("@type", UNKNOWN)
    binding.is_open = declared is UNKNOWN and (
        held in (UNKNOWN, FROM_OUTSIDE) or form == "identifier"
    )
    binding.visible |= variable.is_import
    path = walker.text(inner) if form == "member_expression" else ""
    is_holder = path.endswith(".prototype") or path == "module.exports"
    if is_holder and (owner := owner_at(walker, path)):
        walker.aliases[binding] = owner
    is_satisfies = variable.value is not None and variable.value.type == "satisfies_expression"
    keeps_own_type = is_satisfies and bool(casts) and not variable.annotation
    return held if keeps_own_type else _cast(declared, held)


def _declared_type(walker: ScriptWalker, variable: _Variable, casts: list[Node]) -> Expr:
    types = [variable.annotation, *casts] if variable.annotation else casts
    return either(*map(walker.visit, types)) if types else UNKNOWN


def _define_variable(
    walker: ScriptWalker, name: Node, kind: str, span: tuple[int, int], binding: Binding
) -> OpenDefinition:
    start, end = span
    signature = walker.between(start, min(end, start + 300)).partition("\n")[0]
    text, at = walker.text(name), name.start_byte
    opened = walker.define_documented(text, kind, span, at, signature, scoping=False)
    binding.variable = binding.variable or opened.definition.id
    return opened


def _cast(declared: Expr, value: Expr) -> Expr:
    return value if declared is UNKNOWN else Cast(declared, value)
