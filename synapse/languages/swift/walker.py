"""What Swift's query cannot say of definitions and calls."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTER, STAR, UNKNOWN, Attr, Expr, Special, TypeOf
from synapse.languages.builder import Argument
from synapse.languages.declarative import bindings, definitions, values
from synapse.languages.declarative.captures import Construct, Handler, QuerySyntax, enclosing
from synapse.languages.declarative.dialect import EACH
from synapse.languages.declarative.forms import First, TypeName
from synapse.languages.declarative.scopes import Owner
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.swift.forms import Constrained, Implied, Module, Spread, Wanted

# The grammar reads `a + b.c()` as `(a + b.c)()`, and so with all of these.
_OPERATION = re.compile(
    r"(?:additive|multiplicative|prefix|try|await|\w*range|comparison|equality|infix|conjunction"
    r"|disjunction|nil_coalescing|ternary)_expression"
)
_SHORTHAND = re.compile(rb"\$(\d\d?)")
_PASS_TYPE_ON = frozenset(
    f"{kind}_expression"
    for kind in ("call", "navigation", "postfix", "try", "await", "ternary", "nil_coalescing")
)


class SwiftWalker(QueryWalker):
    """All top-level names are in one package, and the rules tell which module has each."""

    def __init__(self, path: str, source: bytes, syntax: QuerySyntax) -> None:
        super().__init__(path, source, syntax)
        self._wanted: list[tuple[x.Local, Argument]] = []
        self.implied: dict[int, str] = {}  # the `.name` in an argument, by the id of its node

    def walk(self, root: Node) -> None:
        if self.path.rpartition("/")[2] == "main.swift":
            self.outline[0].tags += ("entry",)
        super().walk(root)
        for slot, place in self._wanted:
            if type(call := self.slots[place.call.index]) is x.Call:
                self.fill(slot, Special(Wanted(call, place.position)))

    def enter_package(self, package: str) -> None:
        self.context = self.unique_scope()
        self.wildcards = self.context + STAR
        for each in x.Scope(self.module), Special(Module(self.path)), x.Scope(self.wildcards):
            self.declare(self.context, OUTER, each)

    @contextmanager
    def inside(self, owner: Owner, key: str, *, is_static: bool = False) -> Iterator[None]:
        with super().inside(self._constrained(owner), key, is_static=is_static):
            self.owner = owner
            yield

    def add_member(self, owner: Owner, name: str, value: Expr, symbol: str = "") -> None:
        super().add_member(self._constrained(owner), name, value, symbol)

    def bare(self, name: str, *, is_called: bool) -> Expr:
        if name == "Self" or name in self.generics:
            return TypeOf(self.instance([name]))
        found = super().bare(name, is_called=is_called)
        if name[:1].isupper() and not self.local(name):  # a foreign type may have extensions
            return Special(First((found, Special(TypeName(UNKNOWN, name))), name))
        return found

    def instance(self, parts: Sequence[str], args: tuple[Expr, ...] = (), at: int = -1) -> Expr:
        *outer, name = parts
        if outer and name == "Type":
            return TypeOf(self.instance(outer, args))
        if outer and (outer[0] == "Self" or outer[0] in self.generics):
            return x.Of(Attr(TypeOf(self.instance(outer)), name))
        if name in ("Any", "AnyObject", "Void") or (name == "Optional" and args):
            return args[0] if args else UNKNOWN
        return self.own_instance() if name == "Self" else super().instance(parts, args, at)

    def declared_type(self, construct: Construct, part: str = "type") -> Expr:
        if construct.node.type == "init_declaration":
            return self.own_instance()
        return super().declared_type(construct, "type" if construct.has("getter") else part)

    def tags(self, construct: Construct, name: str, kind: str) -> list[str]:
        """XCTest runs the methods `test…` that take nothing. A program starts at `main`."""
        tags = super().tags(construct, name, kind)
        if construct.node.type != "function_declaration" or construct.has("private"):
            return tags
        is_plain = kind == "method" and all(n.type != "parameter" for n in construct.node.children)
        if is_plain and name == "main" and construct.has("static"):
            tags.append("entry")
        if is_plain and name.startswith("test") and not construct.has("static"):
            tags += ["test"] if "test" not in tags and b"XCT" in self.source else []
        return tags

    def expected(self, node: Node, name: str = "") -> Expr:
        """The type that is wanted where a node stands, which is what `.name` is a member of."""
        while node.parent and node.parent.type in _PASS_TYPE_ON:
            first, node = node.parent.named_children[0], node.parent
            if node.type == "nil_coalescing_expression" and first.id in self.read:
                return self.visit(first)
        parent, before = node.parent, node.prev_named_sibling
        if place := self.places.get(node.id):
            self.implied[node.id] = name
            self._wanted.append((self.reserve(), place))
            return self._wanted[-1][0]
        match parent.type if parent else "":
            case "array_literal" if parent:
                return x.Step(self.expected(parent), EACH)
            case "assignment" | "equality_expression" if before:
                return self.visit(before)
            case "control_transfer_statement" | "statements":
                return self._result_around(node)
        if before and before.type in ("type_annotation", "parameter"):
            return self.type(before.named_children[-1], refers=False)
        return UNKNOWN

    def _constrained(self, owner: Owner) -> Owner:
        if owner.scope or not self.generics:
            return owner
        form = Constrained(owner.instance, tuple(self.generics), tuple(self.generics.values()))
        return owner._replace(instance=Special(form))

    def _result_around(self, node: Node) -> Expr:
        around = enclosing(self.constructs, node)
        while around and around.kind not in ("definition.function", "value.lambda"):
            around = enclosing(self.constructs, around.node)
        result = (around.one("result") or around.one("type")) if around else None
        if around and around.kind == "value.lambda" and not result:
            wanted, parent = self.expected(around.node), around.node.parent
            return wanted if parent and parent.type == "call_expression" else x.Call(wanted)
        return self.type(result, refers=False)


def read_import(walker: SwiftWalker, construct: Construct) -> None:
    """All of a module, even if only one name of it is asked for."""
    walker.declare(walker.wildcards, STAR, Special(Module(walker.path, walker.word(construct))))
    values.read_ignored(walker, construct)


def read_function(walker: SwiftWalker, construct: Construct) -> Expr:
    """The grammar has one field for names and types, and puts a default beside its parameter."""
    children = [child for child in construct.node.children if not child.is_extra]
    for at, (child, following) in enumerate(pairwise(children)):
        if part := {"func": "name", "->": "result", "class": "static"}.get(child.type):
            construct.parts[part] = [following]
        elif following.type == "=" and (parameter := walker.construct(child, "bind.parameter")):
            parameter.parts["default"] = children[at + 2 : at + 3]
    return definitions.read_function(walker, construct)


def read_parameter(walker: SwiftWalker, construct: Construct) -> None:
    """A variadic one is an array."""
    bindings.read_parameter(walker, construct)
    name, node = walker.word(construct), construct.node
    value = walker.held(walker.bare(name, is_called=False))
    if construct.has("variadic"):
        walker.bind(name, walker.instance(["Array"], (walker.routine.parameters[-1].type,)))
    elif type(value) is x.Passed and (node.prev_named_sibling or node.next_named_sibling):
        walker.bind(name, Special(Spread(value)))


def read_lambda(walker: SwiftWalker, construct: Construct) -> Expr:
    """A closure. `self` is no local in it, though it may be captured."""
    slot = values.read_lambda(walker, construct)
    function = walker.held(slot)
    if (
        type(slot) is x.Local
        and type(function) is x.Function
        and "$" in walker.text(construct.node)
    ):
        implied = (UNKNOWN,) * _arity(construct.node)
        walker.fill(slot, replace(function, params=function.params or implied))
    return slot


def read_call(walker: SwiftWalker, construct: Construct) -> Expr:
    """A call, or the use of a subscript."""
    if construct.has("name"):
        return values.read_call(walker, construct)
    callee, suffix = construct.node.named_children[0], construct.node.named_children[-1]
    head = walker.construct(callee, "value.call")
    if head and not head.has("trailing") and walker.text(suffix).startswith("{"):
        head.parts["trailing"] = [*construct.all("trailing")]  # `f(a) {…}`, parsed as two calls
        return walker.visit(callee)
    while _OPERATION.match(callee.type) and not walker.construct(callee, "value.implied"):
        callee = callee.named_children[-1]
    if walker.text(suffix).startswith("["):
        subscript = Attr(walker.slot(walker.visit(callee)), "subscript")
        return values.call(walker, construct, subscript, suffix.start_byte)
    if implied := walker.construct(callee, "value.implied"):
        member = _implied_member(walker, construct.node, walker.word(implied))
        return values.call(walker, construct, member, callee.start_byte + 1)
    if callee.type == "array_literal":  # as in `[Cart]()`
        return x.Of(x.Name(walker.dialect.prelude, "Array"), _listed_types(walker, callee))
    construct.parts["callee"] = [callee]
    return values.read_call(walker, construct)


def read_implied(walker: SwiftWalker, construct: Construct) -> Expr:
    """`.name`, a static member of the expected type."""
    member = _implied_member(walker, construct.node, walker.word(construct))
    return walker.reference(member, construct.node.start_byte + 1)


def read_argument(walker: SwiftWalker, construct: Construct) -> Expr:
    """A value that depends on the overload cannot help to choose it. Its shape can."""
    value, node = bindings.last_value(walker, construct), construct.node.children[-1]
    if node.id not in walker.implied or node.type == "lambda_literal":
        return value
    name = walker.implied[node.id]
    return Special(Implied(name)) if name else UNKNOWN


def read_operation(walker: SwiftWalker, construct: Construct) -> Expr:
    """Its value is like its first operand, unless the grammar hung a suffix of the last on it."""
    operands, parent = list(map(walker.visit, construct.node.named_children)), construct.node.parent
    has_suffix = parent and parent.type in ("navigation_expression", "postfix_expression")
    return operands[-1 if has_suffix else 0] if operands else UNKNOWN


def _listed_types(walker: SwiftWalker, array: Node) -> tuple[Expr, ...]:
    return tuple(x.Of(walker.visit(each)) for each in array.named_children)


def _implied_member(walker: SwiftWalker, node: Node, name: str) -> Expr:
    return Attr(TypeOf(walker.expected(node, name)), name)


def _arity(node: Node) -> int:
    """How many parameters the `$0`, `$1` and so on of one closure imply."""
    if not node.children:
        found = _SHORTHAND.fullmatch(node.text or b"")
        return int(found[1]) + 1 if found else 0
    inner = (each for each in node.named_children if each.type != "lambda_literal")
    return max(map(_arity, inner), default=0)


READERS: dict[str, Handler] = {
    "import.module": read_import,
    "definition.function": read_function,
    "bind.parameter": read_parameter,
    "value.lambda": read_lambda,
    "value.call": read_call,
    "value.argument": read_argument,
    "value.implied": read_implied,
    "value.operation": read_operation,
}
