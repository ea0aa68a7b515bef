"""Classes, interfaces, object types, aliases and enumerations."""

from tree_sitter import Node

from synapse.facts.expressions import (
    CALL,
    OUTSIDE,
    SELF,
    UNKNOWN,
    Alias,
    Attr,
    Expr,
    Function,
    Of,
    Positional,
    Scope,
    Type,
    TypeOf,
    Var,
)
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.typescript import names as n
from synapse.languages.typescript.functions import FUNCTIONS, Owner, as_getter
from synapse.languages.typescript.objects import Objects
from synapse.languages.typescript.scopes import Binding, Frame, first_operand, has_token, operands
from synapse.languages.walker import Syntax

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})


class Classes(Objects):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.augmented: Expr | None = None  # the module that an open `declare module` names
        self.decorators: list[Node] = []  # those before the `export` of the next class

    def on_class_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        text = self.text(name)
        binding, as_type = self.own(text), self.own(n.TYPE + text)
        span = self.take_start(node), node.end_byte
        self.named_class(node, text, span, (name or node).start_byte, as_type)
        binding.symbol, binding.members = as_type.symbol, as_type.members
        self.add(binding, as_type.expr)

    on_abstract_class_declaration = on_class_declaration

    def on_class(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        return self.named_class(node, self.text(name), node.byte_range, (name or node).start_byte)

    def named_class(
        self, node: Node, name: str, span: tuple[int, int], at: int, binding: Binding | None = None
    ) -> Expr:
        """Read a class. One without a `name` is no symbol, but its methods are."""
        body = node.child_by_field_name("body")
        decorators = [*self.decorators, *node.children_by_field_name("decorator")]
        self.decorators = []
        symbol = ""
        if name:
            start = max([span[0], *(decorator.end_byte for decorator in decorators)])
            symbol = self.begin(name, "class", span, at, self.heading(start, node, body)).id
        for decorator in decorators:
            self.visit(decorator)
        frame, in_scope = self.frame, self.generics
        self.frame = Frame(frame)
        if binding is None:
            slot = self.reserve()
            binding = Binding(slot, slot, visible=True)
            if own_name := self.text(node.child_by_field_name("name")):
                self.frame.names[own_name] = self.frame.names[n.TYPE + own_name] = binding
        generics = self.type_parameters(node)
        base, bases = self._heritage(node, bool(symbol))
        own = self._merge(binding, symbol, bases, generics, is_class=True)
        instances = Owner(Var(SELF, own), base=base)
        statics = Owner(TypeOf(own), base=base)
        self._members(body, instances, statics, own if bases else None)
        self.declare_members(binding.members, instances)
        self.declare_members(binding.members, statics, n.STATIC)
        self.frame, self.generics = frame, in_scope
        if name:
            self.close()
        return binding.expr

    def on_interface_declaration(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        definition, binding = self._open_type(node, "interface", body)
        frame, in_scope = self.frame, self.generics
        self.frame = Frame(frame)
        generics = self.type_parameters(node)
        clause = next((c for c in node.named_children if c.type == "extends_type_clause"), None)
        bases = [self._base(EdgeKind.EXTENDS, base) for base in operands(clause)]
        own = self._merge(binding, definition.id, bases, generics, is_class=False)
        owner = Owner(Var(SELF, own))
        self._members(body, owner, owner, own if bases else None)
        self.declare_members(binding.members, owner)
        if self.augmented:
            target = Of(Attr(self.augmented, n.TYPE + definition.name))
            for name in owner.members:
                self.declare(n.AUGMENTED + name, name, Positional("adds", operands=(target, own)))
        self.frame, self.generics = frame, in_scope
        self.close()

    def on_type_alias_declaration(self, node: Node) -> None:
        value = node.child_by_field_name("value")
        is_object = value is not None and value.type == "object_type"
        definition, binding = self._open_type(node, "type", value if is_object else None)
        frame, in_scope = self.frame, self.generics
        self.frame = Frame(frame)
        generics = self.type_parameters(node)
        binding.symbol = definition.id
        self.add(binding, Alias(self.visit(value), definition.id, generics))
        self.frame, self.generics = frame, in_scope
        self.close()

    def on_enum_declaration(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        definition, as_type = self._open_type(node, "enum", body)
        for member in operands(body):
            self.visit(member.child_by_field_name("value"))
        self.close()
        if not as_type.symbol:
            self._merge(as_type, definition.id, [OUTSIDE], (), is_class=True)
            binding = self.own(definition.name)
            binding.symbol = definition.id
            self.add(binding, as_type.expr)

    def on_object_type(self, node: Node) -> Expr:
        owner, frame = Owner(self.this), self.frame
        self.frame = Frame(frame)  # for the key of a mapped type
        self._members(node, owner, owner, None, named=self.outline[self.place].kind == "type")
        self.frame = frame
        if not owner.members:
            return UNKNOWN
        scope = self.anonymous_scope()
        self.declare_members(scope, owner)
        return Of(Type(scope, generics=self.generics), tuple(map(Var, self.generics)))

    def _open_type(self, node: Node, kind: str, body: Node | None) -> tuple[Definition, Binding]:
        name, start = node.child_by_field_name("name"), self.take_start(node)
        text, span = self.text(name), (start, node.end_byte)
        signature = self.heading(start, node, body)
        definition = self.begin(text, kind, span, (name or node).start_byte, signature)
        return definition, self.own(n.TYPE + text)

    def _merge(
        self,
        binding: Binding,
        symbol: str,
        bases: list[Expr],
        generics: tuple[str, ...],
        is_class: bool,
    ) -> Expr:
        """Join a declaration to the earlier ones of its name. Gives an instance of the type."""
        held = self.held(binding)
        if type(held) is Type:
            bases = [*bases, *held.bases] if is_class else [*held.bases, *bases]
        binding.members = binding.members or symbol or self.anonymous_scope()
        if is_class or not binding.symbol:
            binding.symbol = symbol
        if binding.slot:
            self.fill(binding.slot, Type(binding.members, binding.symbol, tuple(bases), generics))
        return Of(binding.expr, tuple(self.lookup(n.TYPE + name) for name in generics))

    def _heritage(self, node: Node, links: bool) -> tuple[Expr, list[Expr]]:
        """The class that is extended, and instances of it and of the interfaces."""
        heritage = next((c for c in node.named_children if c.type == "class_heritage"), None)
        base: Expr = UNKNOWN
        bases: list[Expr] = []
        for clause in operands(heritage):
            if clause.type == "implements_clause":
                kind = EdgeKind.IMPLEMENTS if links else None
                bases += (self._base(kind, each) for each in operands(clause))
                continue
            base, at = self.callee(first_operand(clause) if self.is_typed else clause)
            args = self.type_arguments(clause)
            bases.append(Of(base, args) if args else Attr(base, "prototype"))
            if links:
                self.link(EdgeKind.EXTENDS, bases[-1], at)
        return base, bases

    def _base(self, kind: EdgeKind | None, node: Node) -> Expr:
        named = self.type_name(node)
        if kind is not None:
            self.link(kind, named, node.start_byte)
        return Of(named, self.type_arguments(node))

    def _members(
        self,
        body: Node | None,
        instances: Owner,
        statics: Owner,
        heir: Expr | None,
        named: bool = True,
    ) -> None:
        """`heir` is an instance of the type, if that has bases whose methods it may override."""
        around = self.this, self.owner
        decorators: list[Node] = []
        for node in operands(body):
            kind = node.type
            if kind == "decorator":
                decorators.append(node)
                continue
            key = node.child_by_field_name("property" if kind == "field_definition" else "name")
            modified = key is not None and key.start_byte > node.start_byte
            is_static = kind == "class_static_block" or (modified and has_token(node, "static"))
            owner = self.owner = statics if is_static else instances
            self.this = owner.this
            if key is not None and (kind in _METHODS or kind in _FIELDS):
                start = (decorators[0] if decorators else node).start_byte
                decorators += node.children_by_field_name("decorator") if modified else ()
                symbol = self._member(node, key, start, tuple(decorators), owner, named)
                if symbol and heir and not is_static and self.key(key) != "constructor":
                    overridden = Attr(heir, self.key(key))
                    self.link(EdgeKind.OVERRIDES, overridden, source=Scope("", symbol))
            elif kind == "call_signature" or kind == "construct_signature":
                owner.add(CALL, self.function(node))
            elif kind == "index_signature":
                types = [self.visit(part) for part in operands(node) if part != key]
                owner.add(n.INDEX, types[-1] if types else UNKNOWN)
            else:
                self.visit(node)
            decorators = []
        self.this, self.owner = around

    def _member(
        self,
        node: Node,
        key: Node,
        start: int,
        decorators: tuple[Node, ...],
        owner: Owner,
        named: bool,
    ) -> str:
        """A method or a field. Gives the symbol of a method."""
        name, is_method = self.key(key), node.type in _METHODS
        if key.type == "computed_property_name":
            self.children(key)
        value = node if is_method else node.child_by_field_name("value")
        annotation = None if is_method else node.child_by_field_name("type")
        declared = self.visit(annotation)
        if value is None or not (is_method or value.type in FUNCTIONS):
            for decorator in decorators:
                self.visit(decorator)
            held = self.value(value, declared)
            if not annotation:
                declared = self.documented(start).get("@type", UNKNOWN)
            if annotation or declared is not UNKNOWN:
                owner.add(name, declared)
            elif held is not UNKNOWN:
                owner.assigned.setdefault(name, []).append(held)
            return ""
        accessor = ""
        if is_method and key.start_byte > node.start_byte:
            accessor = next((c.type for c in node.children if c.type in ("get", "set")), "")
        function: Function | None
        if named:
            function = self.named_function(
                value,
                name,
                "method",
                (start, node.end_byte),
                key.start_byte,
                owner=owner,
                context=declared,
                decorators=decorators,
                group=f"{accessor} {type(owner.this).__name__}" * is_method,
            )
        else:
            function = self.function(value)
        if function and accessor != "set":
            owner.add(name, as_getter(function) if accessor else function)
        return function.symbol if function else ""
