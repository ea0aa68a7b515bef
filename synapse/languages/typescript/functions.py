"""Functions of every form: their signatures, parameters and bodies."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Item,
    Local,
    Of,
    Passed,
    Positional,
    Step,
    Var,
    either,
)
from synapse.languages.typescript import names as n
from synapse.languages.typescript.comments import Comments
from synapse.languages.typescript.scopes import Binding, Frame, first_operand, operands
from synapse.languages.walker import Syntax

FUNCTIONS: Final = frozenset({"arrow_function", "function_expression", "generator_function"})


class Argument(NamedTuple):
    """A place in a call."""

    call: Local
    position: int
    callee: Expr

    @property
    def expected(self) -> Expr:
        return parameter_of(self.callee, self.position)


# What the code around a function says of its parameters: a function type, or a place in a call.
Context = Expr | Argument


@dataclass(slots=True, eq=False)
class Owner:
    """A class, a prototype or an object, while its members are collected."""

    this: Expr
    qualifier: str = ""
    members: dict[str, list[Expr]] = field(default_factory=dict)
    assigned: dict[str, list[Expr]] = field(default_factory=dict)  # to `this.name`
    base: Expr = UNKNOWN

    def add(self, name: str, value: Expr) -> None:
        self.members.setdefault(name, []).append(value)


class Functions(Comments):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.owner: Owner | None = None  # of `this`
        self.returned: list[Expr] = []
        self.yielded: list[Expr] = []
        self.expected_result: Expr = UNKNOWN
        self._awaiting: tuple[int, str, str] | None = None  # overloads without a body so far

    def value(self, node: Node | None, expected: Expr) -> Expr:
        """`visit`, where the code around says what type is expected."""
        raise NotImplementedError

    def statements(self, block: Node) -> None:
        statements = block.named_children
        self.hoist(statements)
        for statement in statements:
            self.visit(statement)

    def named_function(
        self,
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
        """Define a function. Signatures of one `group` fold into the definition that follows them,
        whose own signature no caller sees: that one gives `None`."""
        body = node.child_by_field_name("body")
        key = len(self.outline), self.prefix + name, group
        continues = bool(group) and self._awaiting == key
        start = node.start_byte if decorators else span[0]
        if continues:
            definition = self.outline[-1]
            definition.end = span[1]
            self._reopen_last()
            if "@deprecated" not in self.comment_above(span[0]):
                definition.tags = tuple(tag for tag in definition.tags if tag != "deprecated")
            if body:
                definition.signature = " ".join(self.heading(start, node, body).split())[:240]
                definition.name_start = at
        else:
            signature = self.heading(start, node, body)
            definition = self.begin(name, kind, span, at, signature, qualifier)
        if decorators:
            inner, self.caller = self.caller, self.outer_caller  # they run in the code around
            for decorator in decorators:
                self.visit(decorator)
            self.caller = inner
        if owner is None and not self.is_typed and name[:1].isupper():  # maybe a constructor
            owner = Owner(Attr(Function(definition.id), "prototype"))
            function = self.function(node, definition.id, owner, context, span[0])
            self.declare_members(definition.id, owner)
        else:
            function = self.function(node, definition.id, owner, context, span[0])
        self.close()
        self._awaiting = None if body else (len(self.outline), *key[1:])
        return None if continues and body else function

    def function(
        self,
        node: Node,
        symbol: str = "",
        owner: Owner | None = None,
        context: Context = UNKNOWN,
        comment_at: int = -1,
    ) -> Function:
        """Read a function, a method, a signature or a function type."""
        frame, this, outer_owner, in_scope = self.frame, self.this, self.owner, self.generics
        self.frame = Frame(frame, is_function=True)
        kind = node.type
        body = node.child_by_field_name("body")
        if body and kind != "arrow_function":
            self.this, self.owner = owner.this if owner else self._given_this(context), owner
            if kind in FUNCTIONS and (name := node.child_by_field_name("name")):
                self.frame.names[self.text(name)] = Binding(Function(symbol))
        documented = self.documented(comment_at) if comment_at >= 0 else {}
        generics = self.type_parameters(node)
        params, optional, variadic = self._parameters(node, context, documented)
        annotated = self.is_typed and (
            node.child_by_field_name("return_type") or node.child_by_field_name("type")
        )
        returns = self.visit(annotated) if annotated else documented.get("@return", UNKNOWN)
        if annotated and annotated.type == "type_predicate_annotation":
            returns = returns if self._guards_first(annotated) else OUTSIDE
        if body:
            expected = returns
            if returns is UNKNOWN and not isinstance(context, Argument) and context is not UNKNOWN:
                expected = Call(context)
            inferred = self._body(node, body, expected)
            if not annotated:
                returns = inferred if expected is UNKNOWN else Cast(expected, inferred)
        self.frame, self.this, self.owner, self.generics = frame, this, outer_owner, in_scope
        return Function(symbol, params, returns, generics, optional, variadic)

    def function_value(self, node: Node, context: Context = UNKNOWN) -> Expr:
        """A function expression that nothing but itself gives a name."""
        name = node.child_by_field_name("name")
        if name is None:
            return self.function(node, context=context)
        text, span = self.text(name), node.byte_range
        found = self.named_function(node, text, "function", span, name.start_byte, context=context)
        return found or UNKNOWN

    on_arrow_function = on_function_expression = on_generator_function = function_value

    def on_function_type(self, node: Node) -> Expr:
        function = self.function(node)
        first = first_operand(node.child_by_field_name("parameters"))
        if first is None or self.text(first.child_by_field_name("pattern")) != "this":
            return function
        this = self.visit(first.child_by_field_name("type"))
        return either(function, Positional(n.RECORD, ("this",), (this,)))

    on_constructor_type = on_function_type

    def on_function_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        text, span = self.text(name), (self.take_start(node), node.end_byte)
        binding = self.own(text)
        at = (name or node).start_byte
        if function := self.named_function(node, text, "function", span, at, group="function"):
            binding.symbol, binding.visible = function.symbol, True
            self.add(binding, function)

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def on_return_statement(self, node: Node) -> None:
        self.returned.append(self.value(first_operand(node), self.expected_result))

    def on_yield_expression(self, node: Node) -> None:
        value = self.visit(first_operand(node))
        delegates = node.child_count > 2 and node.child(1).type == "*"
        self.yielded.append(Step(value, n.ITERATE) if delegates else value)

    def destructure(
        self, pattern: Node | None, value: Expr, bind: Callable[[Node, Expr], None]
    ) -> None:
        """Hand each identifier of a pattern to `bind`, with its part of `value`."""
        if pattern is None:
            return
        kind = pattern.type
        if kind == "identifier" or kind == "shorthand_property_identifier_pattern":
            bind(pattern, value)
        elif kind == "object_pattern":
            for part in operands(pattern):
                key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
                if key.type == "computed_property_name":
                    self.visit(key)
                whole = part.type == "rest_pattern" or value is UNKNOWN or value is OUTSIDE
                inner = value if whole else Attr(value, self.key(key))
                self.destructure(part.child_by_field_name("value") or part, inner, bind)
        elif kind == "array_pattern":
            index = 0
            for part in pattern.children:
                index += part.type == ","
                if part.is_named and not part.is_extra:
                    whole = part.type == "rest_pattern" or value is UNKNOWN
                    self.destructure(part, value if whole else Item(value, index), bind)
        elif kind == "rest_pattern":
            self.destructure(first_operand(pattern), value, bind)
        elif kind.endswith("assignment_pattern"):
            value = self._defaulted(value, pattern.child_by_field_name("right"))
            self.destructure(pattern.child_by_field_name("left"), value, bind)
        else:
            self.visit(pattern)

    def bind_node(self, name: Node, value: Expr) -> None:
        self.bind(self.text(name), value)

    def declare_members(self, scope: str, owner: Owner, prefix: str = "") -> None:
        for name, values in owner.members.items():
            for value in values:
                self.declare(scope, prefix + name, value)
        for name, values in owner.assigned.items():
            if name not in owner.members and (value := either(*values)) is not UNKNOWN:
                self.declare(scope, prefix + name, value)

    def _given_this(self, context: Context) -> Expr:
        """The `this` parameter of the function type that is expected."""
        if context is UNKNOWN or not self.is_typed:
            return UNKNOWN
        return Attr(context.expected if isinstance(context, Argument) else context, "this")

    def _reopen_last(self) -> None:
        self._open.append((self.place, self.caller, self.prefix))
        self.place = self.caller = len(self.outline) - 1
        self.prefix = self.outline[-1].qualified_name + "."

    def _parameters(
        self, node: Node, context: Context, documented: dict[str, Expr]
    ) -> tuple[tuple[Expr, ...], int, bool]:
        listed = node.child_by_field_name("parameters")
        single = None if listed else node.child_by_field_name("parameter")
        params: list[Expr] = []
        optional, variadic = 0, False
        has_body = not node.type.endswith(("_type", "_signature"))
        for parameter in [single] if single else operands(listed):
            pattern, default = parameter, None
            declared: Expr = UNKNOWN
            kind = parameter.type
            if kind.endswith("_parameter"):
                pattern = parameter.child_by_field_name("pattern") or parameter
                declared = self.visit(parameter.child_by_field_name("type"))
                default = parameter.child_by_field_name("value")
                if pattern.type == "this":
                    self.this = self.this if declared is UNKNOWN else declared
                    continue
            elif kind == "assignment_pattern":
                pattern = parameter.child_by_field_name("left") or parameter
                default = parameter.child_by_field_name("right")
            if documented:
                declared = documented.get(self.text(pattern), UNKNOWN)
            optional += default is not None or kind == "optional_parameter"
            variadic = pattern.type == "rest_pattern"
            held = _expected(context, len(params)) if declared is UNKNOWN else declared
            if variadic:
                params.append(_element(declared))
                held = n.library("Array") if declared is UNKNOWN else declared
            else:
                params.append(declared)
            if not has_body:
                continue
            held = self._defaulted(held, default)
            self.destructure(pattern, held, self.bind_node)
            if pattern.start_byte > parameter.start_byte:
                self._modifiers(parameter, pattern, held)
        return tuple(params), optional, variadic

    def _modifiers(self, parameter: Node, pattern: Node, held: Expr) -> None:
        """Decorators, and the modifiers that make a constructor's parameter a property."""
        for child in parameter.children:
            if child.type == "decorator":
                self.visit(child)
            elif self.owner and (child.type == "readonly" or child.type.endswith("_modifier")):
                self.owner.members[self.text(pattern)] = [held]

    def _defaulted(self, value: Expr, default: Node | None) -> Expr:
        """A default says what type a value has, but not which function a caller passes."""
        if default is None:
            return value
        fallback = self.value(default, value)
        return Cast(value, fallback) if default.type == "new_expression" else value

    def _guards_first(self, annotation: Node) -> bool:
        predicate = first_operand(annotation)
        name = self.text(predicate and predicate.child_by_field_name("name"))
        listed = annotation.parent and annotation.parent.child_by_field_name("parameters")
        return (self.text(first_operand(listed)).partition(":")[0].rstrip("? ") or "this") == name

    def _body(self, node: Node, body: Node, declared: Expr) -> Expr:
        """Read a function's body. Gives the result that it implies."""
        around = self.returned, self.yielded, self.expected_result
        self.returned, self.yielded = [], []
        is_async = b"async" in self.source[node.start_byte : node.start_byte + 40] and any(
            child.type == "async" for child in node.children
        )
        awaits = is_async and declared is not UNKNOWN
        self.expected_result = Step(declared, n.AWAIT) if awaits else declared
        if body.type == "statement_block":
            self.statements(body)
        else:
            self.returned.append(self.value(body, self.expected_result))
        result = either(*self.returned) if self.returned else UNKNOWN
        if self.yielded:
            result = n.library("Iterator", either(*self.yielded))
        elif is_async:
            result = n.library("Promise", Step(result, n.AWAIT))
        self.returned, self.yielded, self.expected_result = around
        return result


def as_getter(function: Function) -> Function:
    return replace(function, getter=True)


def parameter_of(function: Expr, index: int) -> Expr:
    return UNKNOWN if function is UNKNOWN else Positional(n.PARAMETER, (str(index),), (function,))


def _expected(context: Context, index: int) -> Expr:
    if isinstance(context, Argument):
        return Passed(context.call, context.position, index)
    return parameter_of(context, index)


def _element(declared: Expr) -> Expr:
    """The type of each argument that a rest parameter takes."""
    if type(declared) is Of and len(declared.args) == 1:
        return declared.args[0]
    return UNKNOWN if type(declared) is Var else declared
