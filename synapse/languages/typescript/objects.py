"""Object literals, and assignments: CommonJS exports, prototypes and members added later."""

import re

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    SELF,
    STAR,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Local,
    Name,
    Of,
    Positional,
    Scope,
    Type,
    Var,
    either,
)
from synapse.facts.file import EdgeKind
from synapse.languages.typescript import names as n
from synapse.languages.typescript.flow import Flow
from synapse.languages.typescript.functions import FUNCTIONS, Owner, as_getter
from synapse.languages.typescript.scopes import Binding, first_operand, has_token, operands
from synapse.languages.walker import Syntax

_PATH = re.compile(r"[\w$#]+(?:\.[\w$#]+)*")
_WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression"})
_EXPORTS = "module.exports", "exports"


class Objects(Flow):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.commonjs = Owner(Positional(n.REQUIRE, operands=(Scope(path),)))
        self.aliases: dict[Binding, Owner] = {}  # as after `const proto = Cart.prototype`
        self._added: dict[tuple[Binding, bool], Owner] = {}  # the flag: to its prototype

    def global_name(self, name: str) -> Expr:
        return self.commonjs.this if name == "exports" else super().global_name(name)

    def value(self, node: Node | None, expected: Expr) -> Expr:
        if node is None or expected is UNKNOWN:
            return self.visit(node)
        kind = node.type
        if kind in FUNCTIONS:
            return self.function_value(node, expected)
        if kind == "object":
            return self.literal(node, expected)
        if kind == "array":
            return self.array(node, expected)
        if kind == "ternary_expression":
            return self.ternary(node, expected)
        if kind == "parenthesized_expression":
            return self.value(first_operand(node), expected)
        return self.visit(node)

    def named_class(self, node: Node, name: str, span: tuple[int, int], at: int) -> Expr:
        raise NotImplementedError

    def unwrapped(self, node: Node) -> tuple[Node, list[Node]]:
        """A function, class or object inside casts or `Object.freeze`, and the casts' types."""
        inner, types = node, []
        while inner.type in _WRAPPERS and (parts := operands(inner)):
            inner = parts[0]
            types += parts[1:]
        is_frozen = self.source.startswith(b"Object.freeze({", inner.start_byte)
        if is_frozen and self.text(inner.child_by_field_name("function")) == "Object.freeze":
            inner = first_operand(inner.child_by_field_name("arguments")) or inner
        kind = inner.type
        return (inner, types) if kind in FUNCTIONS or kind in ("object", "class") else (node, [])

    def literal(
        self, node: Node, expected: Expr = UNKNOWN, name: str = "", into: Owner | None = None
    ) -> Expr:
        """An object literal, which may have a `name` or give its members to another owner."""
        owner = into or Owner(UNKNOWN, name)
        spreads: list[Expr] = []
        own: Local | None = None
        for part in operands(node):
            kind = part.type
            if kind == "spread_element":
                spreads.append(self.visit(first_operand(part)))
                continue
            if kind == "shorthand_property_identifier":
                owner.add(self.text(part), self.on_identifier(part))
                continue
            key = part.child_by_field_name("key" if kind == "pair" else "name")
            held = part.child_by_field_name("value") if kind == "pair" else part
            if key is None or held is None:
                self.children(part)
                continue
            if key.type == "computed_property_name":
                self.children(key)
            text = self.key(key)
            wanted: Expr = expected if expected is UNKNOWN else Attr(expected, text)
            if held.type in _WRAPPERS and (bare := self.unwrapped(held))[0].type in FUNCTIONS:
                held, wanted = bare[0], either(*map(self.visit, bare[1]), wanted)
            if kind == "method_definition" or held.type in FUNCTIONS:
                if own is None and into is None:
                    own = self.reserve()
                    owner.this = own if expected is UNKNOWN or not name else Cast(expected, own)
                self._method(part, held, key, owner, wanted)
            elif held.type == "object":
                inner = (
                    f"{owner.qualifier}.{text}" if owner.qualifier else text * (into is not None)
                )
                owner.add(text, self.literal(held, wanted, inner))
            else:
                owner.add(text, self.value(held, wanted))
        if into is None:
            return self._object(owner, spreads, own)
        if into is self.commonjs:
            for spread in spreads:
                self.declare(self.path, STAR, spread)
        return into.this

    on_object = literal

    def on_assignment_expression(self, node: Node) -> Expr:
        targets, right = self.chain(node)
        if right is None or not targets:
            self.children(node)
            return UNKNOWN
        # Of `exports.a = Cart.a = function () {}`, the last target that can name it does.
        paths = [self.text(target) for target in targets]
        inner, types = self.unwrapped(right)
        expected = either(*map(self.visit, types)) if types else UNKNOWN
        span, value = node.byte_range, None
        for target, path in zip(reversed(targets), reversed(paths), strict=True):
            if value is None and _PATH.fullmatch(path):
                value = self._named_by(target, path, inner, span, expected)
        if value is None and inner.type == "function_expression" and inner.named_child_count == 2:
            # As in `app[verb] = function () {}`: no name, but a receiver.
            value = self.function(inner, owner=self.owner_at(paths[-1].partition("[")[0]))
        if value is None:
            value = self.value(inner, expected)
            if declared := self.documented(span[0]).get("@type"):
                value = Cast(declared, value)
        if self.source.startswith(b"using", span[0]) and has_token(node, "using"):
            self.bind_node(targets[0], value)  # TypeScript's grammar has no node for it
            return value
        for target in targets:
            self.assign(target, value)
        return value

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        if self.text(node.child_by_field_name("operator")) in ("??=", "||="):
            return self.on_assignment_expression(node)
        self.children(node)
        return OUTSIDE

    def chain(self, node: Node | None) -> tuple[list[Node], Node | None]:
        """The targets of `a = b = value`, and the value."""
        targets: list[Node] = []
        while node is not None and (
            node.type == "assignment_expression"
            or (not targets and node.type == "augmented_assignment_expression")
        ):
            if left := node.child_by_field_name("left"):
                targets.append(left)
            node = node.child_by_field_name("right")
        return targets, node

    def assign(self, target: Node, value: Expr) -> None:
        kind, path = target.type, self.text(target)
        if kind != "member_expression":
            self.destructure(target, value, self._reassign)
            return
        holder, _, name = path.rpartition(".")
        if narrowed := self.narrows_members and self.find(path):
            narrowed.expr = value
        if path == "module.exports" and not self.find("module"):
            if value is not self.commonjs.this:
                self.commonjs.add(n.WHOLE, value)
            return
        self.visit(target.child_by_field_name("object"))
        if holder == "this" and self.owner:
            self.owner.assigned.setdefault(name, []).append(value)
        elif holder in n.GLOBAL_OBJECTS and not self.find(holder):
            if type(value) is not Name or n.SCRIPTS not in self.global_scopes:  # else it is already
                self.declare(n.SCRIPTS + name, name, value)
        elif name == "prototype" and (owner := self.owner_at(path)):
            if value is not owner.this:
                owner.base = value
        elif self._is_worth_adding(holder, value) and (owner := self.owner_at(holder)):
            owner.add(name, value)

    def owner_at(self, path: str) -> Owner | None:
        """What a member is added to by assigning to `path.member`."""
        if path in _EXPORTS and not self.find(path.partition(".")[0]):
            return self.commonjs
        name = path.removesuffix(".prototype")
        binding, on_prototype = self.find(name), name != path
        if binding is None or "." in name:
            return None
        binding = binding.narrows or binding
        if not on_prototype and binding in self.aliases:
            return self.aliases[binding]
        if (binding, on_prototype) not in self._added:
            this = Var(SELF, Attr(binding.expr, "prototype")) if on_prototype else binding.expr
            self._added[binding, on_prototype] = Owner(this, name)
        return self._added[binding, on_prototype]

    def invocation(self, node: Node, callee: Expr, at: int) -> Expr:
        name = callee.name if type(callee) is Attr else ""
        if name == "assign" and (mixed := self._mixin(node)):
            return mixed
        result = super().invocation(node, callee, at)
        inherits = name == "inherits" or self.source.startswith(b"inherits(", at)
        if (inherits or name == "setPrototypeOf") and type(result) is Local:
            call = self.slots[result.index]
            path = self.text(first_operand(node.child_by_field_name("arguments")))
            path += ".prototype" * inherits
            owner = self.owner_at(path) if path.endswith(".prototype") else None
            if owner and type(call) is Call and len(call.args) == 2:
                owner.base = Attr(call.args[1], "prototype") if inherits else call.args[1]
        return result

    def declare_added_members(self) -> None:
        """Only at the end of the file is it known what each name was declared as."""
        for (binding, on_prototype), owner in self._added.items():
            scope = binding.members or binding.symbol
            if scope:
                self.declare_members(scope, owner, "" if on_prototype else n.STATIC)
            elif not on_prototype and not self.is_typed and owner.members:
                scope = f"{binding.variable or self.anonymous_scope()}+"
                self.declare_members(scope, owner)
                self.add(binding, Of(Type(scope)))
            if on_prototype and binding.symbol and not binding.members:
                self._inherit(binding.symbol, owner)
            if holder := binding.symbol or binding.variable:
                for method in _methods(owner):
                    self.link(EdgeKind.MEMBER_OF, Scope("", holder), source=Scope("", method[1]))

    def _inherit(self, symbol: str, owner: Owner) -> None:
        if owner.base is not UNKNOWN:
            own = Of(Type(symbol, symbol, (owner.base,)))
            self.declare(symbol, n.STATIC + "prototype", own)
            self.link(EdgeKind.EXTENDS, owner.base, source=Scope("", symbol))
            for name, method in _methods(owner):
                self.link(EdgeKind.OVERRIDES, Attr(own, name), source=Scope("", method))

    def _mixin(self, call: Node) -> Expr | None:
        """`Object.assign(Cart.prototype, {…})`."""
        args = operands(call.child_by_field_name("arguments"))
        path = self.text(args[0]) if len(args) == 2 and args[1].type == "object" else ""
        if (path.endswith(".prototype") or path in _EXPORTS) and (owner := self.owner_at(path)):
            return self.literal(args[1], into=owner)
        return None

    def _method(self, part: Node, node: Node, key: Node, owner: Owner, wanted: Expr) -> None:
        name, kind = self.key(key), "function" if owner is self.commonjs else "method"
        function = self.named_function(
            node,
            name,
            kind,
            part.byte_range,
            key.start_byte,
            owner=owner,
            context=wanted,
            qualifier=owner.qualifier,
        )
        modified = part is node and key.start_byte > part.start_byte
        if function and not (modified and has_token(part, "set")):
            owner.add(
                name, as_getter(function) if modified and has_token(part, "get") else function
            )

    def _object(self, owner: Owner, spreads: list[Expr], own: Local | None) -> Expr:
        """An object with methods or a name gets a scope; plain data stays one expression."""
        known = {k: v[-1] for k, v in owner.members.items() if k and v[-1] is not UNKNOWN}
        if own is None and all(value is OUTSIDE for value in known.values()) and not spreads:
            return UNKNOWN
        if own is None and (spreads or not owner.qualifier or self.caller):
            words = ("",) * len(spreads) + tuple(known)
            return Positional(n.RECORD, words, (*spreads, *known.values()))
        scope = self.anonymous_scope()
        self.declare_members(scope, owner)
        made = Of(Type(scope, bases=tuple(reversed(spreads))))
        if own is not None:
            self.fill(own, made)
        return made

    def _named_by(
        self, target: Node, path: str, node: Node, span: tuple[int, int], expected: Expr
    ) -> Expr | None:
        """A function or an object that takes its name from what it is assigned to."""
        kind = node.type
        if kind == "object":
            whole = path == "module.exports" or path.endswith(".prototype")
            owner = self.owner_at(path) if whole else None
            name = _qualifier(path) if "." in path else ""
            return self.literal(node, expected, name, into=owner)
        if kind not in FUNCTIONS and kind != "class":
            return None
        holder, _, name = path.rpartition(".")
        at = (target.child_by_field_name("property") or target).start_byte
        if path in _EXPORTS:
            holder, name = "", self.text(node.child_by_field_name("name")) or "default"
        elif expected is UNKNOWN and self.is_typed:
            expected = self.dotted(path.split(".")) if holder != "this" else Attr(self.this, name)
        if kind == "class":
            return self.named_class(node, name, span, at)
        owner = self.owner if holder == "this" else self.owner_at(holder) if holder else None
        qualifier = _qualifier(holder)
        return self.named_function(
            node,
            name,
            "method" if qualifier or holder == "this" else "function",
            span,
            at,
            owner=None if owner is self.commonjs and name[:1].isupper() else owner,
            context=expected,
            qualifier=owner.qualifier if owner and owner in self.aliases.values() else qualifier,
        )

    def _is_worth_adding(self, holder: str, value: Expr) -> bool:
        """Plain data that a function writes into some object says little, and costs much."""
        is_top = self.function_frame() is self.top
        return is_top or type(value) is Function or holder in _EXPORTS

    def _reassign(self, name: Node, value: Expr) -> None:
        binding = self.find(self.text(name))
        if binding is None:
            return
        if binding.narrows:
            binding.expr, binding = binding.narrows.expr, binding.narrows
        if binding.is_open:
            self.add(binding, value)
        if binding.variable:
            self.reference(binding.expr, name.start_byte)


def _qualifier(path: str) -> str:
    """`Cart` for `Cart.prototype` and for `module.exports.Cart`."""
    skipped = ("module", "exports", "this", "prototype", "window", "globalThis")
    return ".".join(part for part in path.split(".") if part not in skipped)


def _methods(owner: Owner) -> list[tuple[str, str]]:
    return [
        (name, value.symbol)
        for name, values in owner.members.items()
        for value in values
        if type(value) is Function and value.symbol
    ]
