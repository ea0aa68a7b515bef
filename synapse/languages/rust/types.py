"""Paths, types and type parameters, and the state that says what a name means at each point."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    SELF,
    UNKNOWN,
    Attr,
    Expr,
    Function,
    Of,
    Positional,
    Tuple,
    TypeOf,
    Var,
    either,
)
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.foreign import names_type
from synapse.languages.rust.vocabulary import standard
from synapse.languages.walker import Syntax, Walker

_SCOPED = frozenset({"scoped_identifier", "scoped_type_identifier"})
_SEGMENTS = frozenset(
    {"identifier", "type_identifier", "primitive_type", "self", "super", "crate", "metavariable"}
)
_NO_TYPES = frozenset({"lifetime", "line_comment", "block_comment", "attribute_item"})


class Types(Walker):
    """Visiting a type gives an instance of it."""

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.scope = path  # of the innermost module, or block that has items
        self.trait = ""  # the name of the trait that is being implemented or declared
        # `Self`, type parameters, and those of their associated types that are known here.
        self.generics: dict[str, Expr] = {}
        self._pending: dict[str, list[Node]] = {}

    def name(self, node: Node | None) -> str:
        return self.text(node).removeprefix("r#")

    def segments(self, node: Node | None) -> list[str] | None:
        """A path made of names alone. A leading `::` is an empty segment."""
        names = []
        while node is not None and node.type in _SCOPED:
            names.append(self.name(node.child_by_field_name("name")))
            node = node.child_by_field_name("path")
        first = self.name(node)
        if node is not None and (
            node.type not in _SEGMENTS or (first[:1] == "$" and first != "$crate")
        ):
            return None
        return ["crate" if first == "$crate" else first, *reversed(names)]

    def item(self, node: Node, space: str, first_argument: Expr = UNKNOWN) -> tuple[Expr, int]:
        """What a path names, and the offset of its last segment. Only types on it become sites."""
        if node.type not in _SCOPED:
            name = self.name(node)
            if name == SELF:
                return TypeOf(self.generics.get(SELF, UNKNOWN)), node.start_byte
            return Positional(v.PATH, (self.scope, space, name)), node.start_byte
        last, prefix = node.child_by_field_name("name"), node.child_by_field_name("path")
        name, at = self.name(last), (last or node).start_byte
        segments = self.segments(prefix)
        if segments is not None and not names_type(segments[-1]):
            return Positional(v.PATH, (self.scope, space, *segments, name)), at
        if qualified := self._qualified(prefix, name):
            return qualified, at
        words = self.scope, self.trait, name
        return Positional(v.ASSOCIATED, words, (self.owner(prefix), first_argument)), at

    def owner(self, node: Node | None) -> Expr:
        """A type on a path, where the grammar cannot tell it from a value."""
        if node is not None and node.type == "identifier":
            return self.on_type_identifier(node)
        if node is not None and node.type == "scoped_identifier":
            return self.on_scoped_type_identifier(node)
        return self.visit(node)

    def parameterise(self, node: Node) -> tuple[str, ...]:
        """Bring the type parameters of an item into `generics`, a copy, and give their names."""
        names, pending = [], self._pending
        parameters = node.child_by_field_name("type_parameters")
        self.generics = dict(self.generics)
        for parameter in parameters.named_children if parameters else ():
            if parameter.type in ("type_parameter", "const_parameter"):
                names.append(name := self.text(parameter.child_by_field_name("name")))
                self.generics[name] = Var(name)
                bounds = parameter.child_by_field_name("bounds")
                if bounds := bounds or parameter.child_by_field_name("default_type"):
                    pending[name] = [bounds]
        for predicate in self._predicates(node):
            left, bounds = (predicate.child_by_field_name(field) for field in ("left", "bounds"))
            if bounds:
                pending.setdefault(self.text(left), []).append(bounds)
        bounded = bool(pending)
        while pending:
            self._generic(next(iter(pending)))
        if bounded and type(own := self.generics.get(SELF)) is Of:
            args = (self.generics.get(a.name, a) if type(a) is Var else a for a in own.args)
            self.generics[SELF] = Of(own.type, tuple(args))
        return tuple(names)

    def type_arguments(self, node: Node | None) -> tuple[Expr, ...]:
        return tuple(self.visit(child) for child in parts(node) if child.type != "type_binding")

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.name(node)
        if name in self.generics:
            return self._generic(name)
        if name == "_":
            return UNKNOWN
        path = Positional(v.PATH, (self.scope, v.TYPES, name))
        self.reference(path, node.start_byte)
        return Of(path)

    def on_scoped_type_identifier(self, node: Node) -> Expr:
        last, prefix = node.child_by_field_name("name"), node.child_by_field_name("path")
        name, segments = self.name(last), self.segments(prefix)
        if segments is not None and not segments[-1][:1].isupper():
            path = Positional(v.PATH, (self.scope, v.TYPES, *segments, name))
            self.reference(path, (last or node).start_byte)
            return Of(path)
        spelling = self.text(node)
        if spelling in self.generics or spelling in self._pending:
            return self._generic(spelling)
        return self._qualified(prefix, v.TYPES + name) or Attr(self.owner(prefix), v.TYPES + name)

    def on_generic_type(self, node: Node) -> Expr:
        base = self.owner(node.child_by_field_name("type"))
        arguments = node.child_by_field_name("type_arguments")
        args = self.type_arguments(arguments)
        if type(base) is not Of:
            return base
        bindings = [child for child in parts(arguments) if child.type == "type_binding"]
        if not bindings:
            return Of(base.type, args)
        names = tuple(v.TYPES + self.text(b.child_by_field_name("name")) for b in bindings)
        values = (self.visit(binding.child_by_field_name("type")) for binding in bindings)
        return Positional(v.BOUND, names, (Of(base.type, args), *values))

    on_generic_type_with_turbofish = on_generic_type

    def on_primitive_type(self, node: Node) -> Expr:
        return standard(self.text(node))

    def on_reference_type(self, node: Node) -> Expr:
        return self.visit(node.child_by_field_name("type"))

    on_pointer_type = on_higher_ranked_trait_bound = on_reference_type

    def on_dynamic_type(self, node: Node) -> Expr:
        return self.visit(node.child_by_field_name("trait"))

    on_abstract_type = on_dynamic_type

    def on_trait_bounds(self, node: Node) -> Expr:
        return either(*map(self.visit, parts(node)))

    on_bounded_type = on_bracketed_type = on_trait_bounds

    def on_array_type(self, node: Node) -> Expr:
        length = node.child_by_field_name("length")
        self.visit(length)
        element = self.visit(node.child_by_field_name("element"))
        return standard("Array" if length else "Slice", element)

    def on_tuple_type(self, node: Node) -> Expr:
        items = tuple(map(self.visit, parts(node)))
        return items[0] if len(items) == 1 and node.child_count == 3 else Tuple(items)

    def on_function_type(self, node: Node) -> Expr:
        params = (
            p.child_by_field_name("type") if p.type == "parameter" else p
            for p in parts(node.child_by_field_name("parameters"))
        )
        return Function("", tuple(map(self.visit, params)), self.returns(node))

    def on_unit_type(self, node: Node) -> Expr:
        return OUTSIDE

    def on_lifetime(self, node: Node) -> None:
        return None

    on_label = on_removed_trait_bound = on_line_comment = on_block_comment = on_lifetime
    on_attribute_item = on_inner_attribute_item = on_token_tree = on_use_bounds = on_lifetime

    def returns(self, node: Node) -> Expr:
        return self.visit(node.child_by_field_name("return_type"))

    def _generic(self, name: str) -> Expr:
        """Bounds are read when first needed, since one may mention a later parameter."""
        if nodes := self._pending.pop(name, None):
            base, _, associated = name.rpartition("::")
            if base and name not in self.generics:
                owner = self._generic(base) if base in self.generics else UNKNOWN
                self.generics[name] = Attr(owner, v.TYPES + associated)
            bounds = [self.visit(node) for node in nodes]
            known = self.generics.get(name, UNKNOWN)
            if type(known) is Var:
                self.generics[name] = Var(known.name, either(known.bound, *bounds))
            elif base:
                self.generics[name] = either(known, *bounds)
        return self.generics.get(name, UNKNOWN)

    def _qualified(self, prefix: Node | None, name: str) -> Expr | None:
        inner = parts(prefix) if prefix is not None and prefix.type == "bracketed_type" else []
        if not inner or inner[0].type != "qualified_type":
            return None
        operands = (self.visit(inner[0].child_by_field_name(f)) for f in ("type", "alias"))
        return Positional(v.QUALIFIED, (name,), tuple(operands))

    def _predicates(self, node: Node) -> list[Node]:
        body = node.child_by_field_name("body")
        is_braced = body is not None and body.end_byte == node.end_byte
        end = body.start_byte if body is not None and is_braced else node.end_byte
        if self.source.find(b"where", node.start_byte, end) < 0:
            return []
        return [p for c in node.named_children if c.type == "where_clause" for p in parts(c)]


def parts(node: Node | None) -> list[Node]:
    """The children that count: no lifetimes, comments or attributes."""
    return [child for child in node.named_children if child.type not in _NO_TYPES] if node else []
