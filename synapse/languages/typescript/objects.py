"""Object literals."""

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    STAR,
    UNKNOWN,
    Attr,
    Cast,
    Expr,
    Function,
    Local,
    Name,
    Of,
    Special,
    Type,
    either,
)
from synapse.languages.nodes import has_token, parts
from synapse.languages.typescript.forms import HandedOut, Record
from synapse.languages.typescript.functions import define_function
from synapse.languages.typescript.nodes import CASTS, FUNCTIONS, first_operand
from synapse.languages.typescript.providers import note_provider
from synapse.languages.typescript.scopes import Owner
from synapse.languages.typescript.walker import ScriptWalker

_MOST_INLINE = 4  # values of a returned literal


def on_object(walker: ScriptWalker, node: Node) -> Expr:
    """An object literal without a name."""
    return read_object(walker, node, walker.take_expected())


def read_object(
    walker: ScriptWalker,
    node: Node,
    expected: Expr = UNKNOWN,
    name: str = "",
    into: Owner | None = None,
    this: Expr = UNKNOWN,
) -> Expr:
    """An object literal, which may have a `name` or give its members to another owner.

    `this`, if it turns out to be known, is that of its methods and of those of nested literals.
    """
    literal = _Literal(walker, expected, into or Owner(UNKNOWN, name), into is None, this)
    for part in parts(node):
        literal.read(part)
    if "provide" in literal.owner.members:
        note_provider(walker, node, literal.owner)
    if into is None:
        return literal.finish(node)
    if into is walker.commonjs:
        for spread in literal.spreads:
            walker.declare(walker.path, STAR, spread)
    return into.this


def unwrapped(walker: ScriptWalker, node: Node) -> tuple[Node, list[Node]]:
    """A function, class or object inside casts or `Object.freeze`, and the casts' types."""
    inner, types = node, []
    while inner.type in CASTS and (pieces := parts(inner)):
        inner = pieces[0]
        types += pieces[1:]
    is_frozen = walker.source.startswith(b"Object.freeze({", inner.start_byte)
    if is_frozen and walker.text(inner.child_by_field_name("function")) == "Object.freeze":
        inner = first_operand(inner.child_by_field_name("arguments")) or inner
    kind = inner.type
    return (inner, types) if kind in FUNCTIONS or kind in ("object", "class") else (node, [])


class _Literal:
    """One literal while it is read. Unless it `is_new`, it only adds members to its owner."""

    __slots__ = ("expected", "is_new", "itself", "owner", "spreads", "this", "walker")

    def __init__(
        self, walker: ScriptWalker, expected: Expr, owner: Owner, is_new: bool, this: Expr
    ) -> None:
        self.walker, self.expected, self.owner, self.is_new = walker, expected, owner, is_new
        self.this = this
        self.spreads: list[Expr] = []
        self.itself: Local | None = None  # the finished object, once a method needs it as `this`

    def read(self, part: Node) -> None:
        walker, kind = self.walker, part.type
        if kind == "spread_element":
            self.spreads.append(walker.visit(first_operand(part)))
        elif kind == "shorthand_property_identifier":
            self.owner.add(walker.text(part), walker.visit(part))
        else:
            key = part.child_by_field_name("key" if kind == "pair" else "name")
            held = part.child_by_field_name("value") if kind == "pair" else part
            if key is None or held is None:
                walker.children(part)
            else:
                self._member(part, key, held)

    def finish(self, node: Node) -> Expr:
        """An object with methods or a name gets a scope; plain data stays one expression."""
        walker, owner, spreads = self.walker, self.owner, self.spreads
        if self.itself is None:
            last = {key: values[-1] for key, values in owner.members.items() if key}
            known = {key: value for key, value in last.items() if value is not UNKNOWN}
            if not spreads and all(value is OUTSIDE for value in known.values()):
                return UNKNOWN
            if spreads or not owner.qualifier or walker.caller:
                if len(known) > _MOST_INLINE and _is_returned(node):
                    known = _declared_apart(walker, known)
                return Special(Record(tuple(known), tuple(known.values()), tuple(spreads)))
        scope = walker.anonymous_scope()
        walker.declare_members(scope, owner)
        made = Of(Type(scope, bases=tuple(reversed(spreads))))
        if self.itself is not None:
            walker.fill(self.itself, made)
        return made

    def _member(self, part: Node, key: Node, held: Node) -> None:
        walker, owner = self.walker, self.owner
        if key.type == "computed_property_name":
            walker.children(key)
        name = walker.key(key)
        wanted: Expr = UNKNOWN if self.expected is UNKNOWN else Attr(self.expected, name)
        if held.type in CASTS:
            bare, casts = unwrapped(walker, held)
            if bare.type in FUNCTIONS:
                held, wanted = bare, either(*map(walker.visit, casts), wanted)
        if part.type == "method_definition" or held.type in FUNCTIONS:
            self._method(part, key, held, wanted)
        elif held.type == "object":
            nested = read_object(walker, held, wanted, self._nested_name(name), this=self.this)
            owner.add(name, nested)
        else:
            owner.add(name, walker.value(held, wanted))

    def _nested_name(self, key: str) -> str:
        if self.owner.qualifier:
            return f"{self.owner.qualifier}.{key}"
        return "" if self.is_new else key

    def _method(self, part: Node, key: Node, node: Node, wanted: Expr) -> None:
        walker, owner = self.walker, self.owner
        if self.itself is None and self.is_new:
            owner.this = self.itself = walker.reserve()
            if self.expected is not UNKNOWN and owner.qualifier:
                owner.this = Cast(self.expected, self.itself)
            elif self.this is not UNKNOWN:
                owner.this = Cast(self.this, self.itself)
        name = walker.key(key)
        function = define_function(
            walker,
            node,
            name,
            "function" if owner is walker.commonjs else "method",
            part.byte_range,
            key.start_byte,
            owner=owner,
            context=wanted,
            qualifier=owner.qualifier,
        )
        has_modifier = part is node and key.start_byte > part.start_byte
        if function is None or (has_modifier and has_token(part, "set")):
            return
        if self.is_new:
            self._hand_out(name, Function(function.symbol))
        is_getter = has_modifier and has_token(part, "get")
        owner.add(name, replace(function, getter=True) if is_getter else function)

    def _hand_out(self, name: str, callback: Function) -> None:
        """Code depends on the callbacks that it gives away: the graph may never see them run."""
        walker, holder = self.walker, self.walker.holder
        if walker.caller or (holder is UNKNOWN and not self.owner.qualifier):
            walker.reference(callback, -1)
        elif self.owner.qualifier and not walker.is_in_function():
            walker.callbacks.setdefault(holder, []).append(callback)  # its users name its methods
        else:
            walker.reference(Special(HandedOut(callback, name, holder)), -1)


def _is_returned(literal: Node) -> bool:
    around = literal.parent
    while around is not None and around.type in CASTS:
        around = around.parent
    return around is not None and around.type in ("return_statement", "arrow_function")


def _declared_apart(walker: ScriptWalker, values: dict[str, Expr]) -> dict[str, Expr]:
    """A declaration is cut off at some size, which the many results of a hook would exceed."""
    scope = walker.anonymous_scope()
    for key, value in values.items():
        walker.declare(scope, key, value)
    return {key: Name(scope, key) for key in values}
