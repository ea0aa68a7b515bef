"""Expressions that call nothing: names, members, casts and literals."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    SELF,
    UNKNOWN,
    Attr,
    Cast,
    Expr,
    Item,
    Name,
    Of,
    Step,
    Super,
    Tuple,
    TypeOf,
    Var,
    either,
)
from synapse.languages.nodes import parts
from synapse.languages.typescript import names as n
from synapse.languages.typescript.annotations import type_arguments
from synapse.languages.typescript.nodes import first_operand, imported_by
from synapse.languages.typescript.walker import ScriptWalker

_OPERATIONS = frozenset({"binary_expression", "unary_expression", "await_expression"})
_OF_PROMISES = "then", "catch", "finally"
_LONGEST_TUPLE = 6


def read_callee(walker: ScriptWalker, node: Node | None) -> tuple[Expr, int]:
    """What is called or extended, without a reference to it, and where its name starts."""
    if node is None:
        return UNKNOWN, 0
    kind = node.type
    if kind == "identifier":
        return walker.lookup(walker.text(node)), node.start_byte
    if kind == "member_expression":
        return _member(walker, node)
    if kind == "non_null_expression":
        operand, _ = last_operand(walker, first_operand(node))
        return read_callee(walker, operand)
    if kind == "parenthesized_expression" and node.named_child_count == 1:
        return read_callee(walker, node.named_child(0))
    if kind == "super":
        return walker.owner.base if walker.owner else UNKNOWN, node.start_byte
    return walker.visit(node), node.start_byte


def last_operand(walker: ScriptWalker, node: Node | None) -> tuple[Node | None, bool]:
    """The grammar reads `a - b!` as `(a - b)!`, and `await f<T>()` as `(await f)<T>()`.

    Gives the operand that the suffix belongs to, and whether an `await` stands before it.
    """
    awaits = False
    while node is not None and node.type in _OPERATIONS:
        awaits = node.type == "await_expression"
        walker.visit(node.child_by_field_name("left"))
        node = node.child_by_field_name("right") or first_operand(node)
    return node, awaits


def on_identifier(walker: ScriptWalker, node: Node) -> Expr:
    """A name that is read. Who passes on a whole object hands out its methods."""
    value = walker.use(walker.text(node), node.start_byte)
    callbacks = walker.callbacks.get(value) if walker.callbacks and type(value) is Name else None
    if callbacks and node.parent is not None and node.parent.type != "member_expression":
        for callback in callbacks:
            walker.reference(callback, -1)
    return value


on_shorthand_property_identifier = on_identifier


def on_this(walker: ScriptWalker, node: Node) -> Expr:
    """`this`."""
    return walker.this


def on_super(walker: ScriptWalker, node: Node) -> Expr:
    """`super`: the base class in a static member, else `this` as its bases see it."""
    this = walker.this
    if type(this) is TypeOf and walker.owner:
        return walker.owner.base
    return Super(this.bound if type(this) is Var and this.name == SELF else this)


def on_string(walker: ScriptWalker, node: Node) -> Expr:
    """A literal of a built-in type."""
    return OUTSIDE


on_number = on_regex = on_true = on_false = on_string


def on_template_string(walker: ScriptWalker, node: Node) -> Expr:
    """A string with expressions in it."""
    walker.children(node)
    return OUTSIDE


def on_comment(walker: ScriptWalker, node: Node) -> None:
    """Syntax in which nothing can become an edge."""


on_jsx_closing_element = on_jsx_text = on_break_statement = on_continue_statement = on_comment


def on_parenthesized_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`(value)` hands on the type that is expected of it."""
    expected = walker.take_expected()
    if expected is UNKNOWN:
        return on_sequence_expression(walker, node)
    return walker.value(first_operand(node), expected)


def on_sequence_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`a, b` has the value of its last operand."""
    value: Expr = UNKNOWN
    for child in parts(node):
        value = walker.visit(child)
    return value


on_jsx_expression = on_sequence_expression


def on_non_null_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`value!`."""
    inner, awaits = last_operand(walker, first_operand(node))
    value = walker.visit(inner)
    return Step(value, n.AWAIT) if awaits else value


def on_instantiation_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`make<Cart>`, without a call."""
    type_arguments(walker, node)
    return walker.visit(first_operand(node))


def on_await_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`await value`."""
    value = walker.visit(first_operand(node))
    return value if value is UNKNOWN else Step(value, n.AWAIT)


def on_as_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`value as Cart`."""
    pieces = parts(node)
    declared = walker.visit(pieces[1]) if len(pieces) > 1 else UNKNOWN
    value = walker.value(first_operand(node), declared)
    return value if declared is UNKNOWN else Cast(declared, value)


def on_satisfies_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`value satisfies Cart` is checked against the type, but keeps its own."""
    value = on_as_expression(walker, node)
    return value.value if type(value) is Cast else value


def on_type_assertion(walker: ScriptWalker, node: Node) -> Expr:
    """`<Cart>value`."""
    pieces = parts(node)
    if len(pieces) != 2:
        return UNKNOWN
    brackets, value = pieces
    declared = walker.visit(first_operand(brackets))
    return Cast(declared, walker.value(value, declared))


def on_array(walker: ScriptWalker, node: Node) -> Expr:
    """`[a, b]`: a tuple if it is short, else an array of whatever it holds."""
    expected = walker.take_expected()
    each = expected if expected is UNKNOWN else Step(expected, n.ITERATE)
    items: list[Expr] = []
    spread = False
    for child in parts(node):
        if child.type == "spread_element":
            spread = True
            items.append(Step(walker.visit(first_operand(child)), n.ITERATE))
        else:
            items.append(walker.value(child, each))
    if spread or not 1 < len(items) <= _LONGEST_TUPLE or not _may_be_tuple(node):
        return n.library("Array", either(*items))
    return Tuple(tuple(items))


def on_subscript_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`base[index]`."""
    base = walker.visit(node.child_by_field_name("object"))
    index = node.child_by_field_name("index")
    walker.visit(index)
    if base is UNKNOWN or index is None:
        return UNKNOWN
    base, kind, text = walker.slot(base), index.type, walker.text(index)
    if kind == "string":
        return Attr(base, text[1:-1])
    if kind == "number" and text.isdecimal() and len(text) < 4:
        return Cast(Item(base, int(text)), Step(base, n.INDEX))
    if kind == "identifier" or text.startswith("Symbol."):  # maybe a computed member's name
        return Cast(Step(base, n.INDEX), Attr(base, f"[{text}]"))
    return Step(base, n.INDEX)


def on_member_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`base.name`, which is read and not called."""
    member, at = _member(walker, node)
    if type(member) is Attr:
        member = UNKNOWN if member.base is UNKNOWN else walker.reference(member, at)
    narrowed = walker.find(walker.text(node)) if walker.narrows_members else None
    return narrowed.expr if narrowed else member


def _member(walker: ScriptWalker, node: Node) -> tuple[Expr, int]:
    holder, name = node.child_by_field_name("object"), node.child_by_field_name("property")
    base, text, at = walker.visit(holder), walker.text(name), (name or node).start_byte
    if base is OUTSIDE:
        if text == "exports" and walker.text(holder) == "module":
            return walker.commonjs.this, at
        if walker.text(holder) in n.GLOBAL_OBJECTS:
            return Cast(walker.global_name(text), OUTSIDE), at
        return OUTSIDE, at
    if type(base) is Of and holder and text not in _OF_PROMISES and imported_by(holder):
        # The grammar gives the type `import("x").Cart` as an expression.
        return Of(walker.reference(Attr(base.args[0], n.TYPE + text), at)), at
    if text == "constructor":
        return TypeOf(base), at
    return Attr(base, text), at


def _may_be_tuple(array: Node) -> bool:
    """An argument stays an array, so that generic functions can tell the type of its items."""
    return array.parent is not None and array.parent.type != "arguments"
