"""Rust's functions, types, traits, `impl` blocks and constants."""

import re
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    SELF,
    UNKNOWN,
    Alias,
    Either,
    Expr,
    Function,
    Of,
    Positional,
    Type,
    Var,
)
from synapse.facts.file import PRELUDE, Definition, EdgeKind
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.macros import Macros
from synapse.languages.rust.types import parts
from synapse.languages.rust.vocabulary import standard
from synapse.languages.walker import Syntax

_TEST = re.compile(r"(?:\w+::)*(?:test|rstest|test_case|bench|quickcheck|\w+_test)\s*(?:\(|$)")
_ATTRIBUTE_PATH = re.compile(r"[\w:]*")
_LIFETIME = re.compile(r"for\s*<[^>]*>|'\w+\s*[,+]?\s*|/\*.*?\*/|//.*")
_LEADING_SEGMENTS = re.compile(r"(?:\w+\s*)?::\s*|r#")
_INNERMOST_ARGUMENTS = re.compile(r"(?<=\w)\s*<(?:->|[^<>])*>")
_DERIVES_CLONE = re.compile(r"\bderive\s*\(.*\bClone\b", re.DOTALL)
_SAME_TYPE = Function(returns=Var(SELF), explicit_receiver=True)


class _Holder(NamedTuple):
    """The trait or `impl` block whose members are being read."""

    scope: str
    generics: tuple[str, ...]
    qualifier: str = ""  # of an `impl`
    implemented: Expr = UNKNOWN
    reference: str = ""
    declared: Type | None = None  # of a trait


class RustWalker(Macros):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._holder: _Holder | None = None

    def on_function_item(self, node: Node) -> None:
        holder, saved = self._holder, (self.generics, self.locals)
        marks = self.marks()
        is_command = not holder and any(map(self._is_tauri_command, marks))
        is_main = not self.place and not holder and self._name_of(node) == "main"
        tags = ["test"] * any(map(_TEST.match, marks)) + ["entry"] * (is_command or is_main)
        definition = self._member(node, "method") if holder else self.begin(node, "function", tags)
        self._holder, self.locals = None, {}
        if not holder:
            self.generics = {}
        generics = self.parameterise(node)
        params, has_receiver = self._parameters(node, holder.reference if holder else "")
        returns = self.returns(node)
        if self.source.find(b"async", node.start_byte, definition.name_start) >= 0:
            returns = standard("Task", returns)
        if holder and not has_receiver:  # with no receiver, the arguments tell what `Self` holds
            generics += holder.generics
        function = Function(
            definition.id, params, returns, generics, explicit_receiver=has_receiver
        )
        self.visit(node.child_by_field_name("body"))
        self.close()
        self._holder, (self.generics, self.locals) = holder, saved

        if not holder:
            self.provide(node, definition.name, function)
        else:
            self.declare(holder.scope, definition.name, function)
            if holder.declared and self.path != v.STANDARD:
                trait = Type(holder.declared.scope, holder.declared.symbol)
                self.declare(v.TRAITS + definition.name, self.trait, trait)
        if is_command:
            self.declare(f"tauri:command:{definition.name}", definition.name, function)

    on_function_signature_item = on_function_item

    def on_struct_item(self, node: Node) -> None:
        outer, body = self.generics, node.child_by_field_name("body")
        own = self._open_type(node, "struct")
        fields = self._fields(body, own, "")
        if body is None:
            self.provide(node, v.name_of(own), Of(own), own.symbol)
        elif body.type == "ordered_field_declaration_list":
            self.provide(node, v.name_of(own), own)
            self.declare(own.scope, v.CONSTRUCTOR, Function("", fields))
        self.close()
        self.generics = outer

    on_union_item = on_struct_item

    def on_enum_item(self, node: Node) -> None:
        outer = self.generics
        own = self._open_type(node, "enum")
        made = Of(own, tuple(map(Var, own.generics)))
        for variant in parts(node.child_by_field_name("body")):
            name, body = self._name_of(variant), variant.child_by_field_name("body")
            fields = self._fields(body, own, name + ".")
            self.declare(
                own.scope, name, Function("", fields, made, own.generics) if body else made
            )
            self.visit(variant.child_by_field_name("value"))
        self.close()
        self.generics = outer

    def on_trait_item(self, node: Node) -> None:
        saved = self.generics, self._holder, self.trait
        definition = self.begin(node, "trait")
        self.generics = {SELF: Var(SELF)}
        generics = self.parameterise(node)
        extra = self.generics[SELF]
        written = parts(node.child_by_field_name("bounds"))
        bases = [self.visit(bound) for bound in written]
        if type(extra) is Var:  # `where Self: Base`
            bases += extra.bound.options if type(extra.bound) is Either else [extra.bound]
        bases = [base for base in bases if base is not UNKNOWN]
        for base in bases:
            self.link(EdgeKind.EXTENDS, base)
        own = Type(self._type_scope(definition), definition.id, tuple(bases), generics)
        self.provide(node, v.TYPES + definition.name, own)
        self.generics[SELF] = Var(SELF, Of(own, tuple(self.generics[name] for name in generics)))
        self._holder, self.trait = _Holder(own.scope, generics, declared=own), definition.name
        self.visit(node.child_by_field_name("body"))
        self.close()
        self.generics, self._holder, self.trait = saved

    def on_impl_item(self, node: Node) -> None:
        saved = self.generics, self._holder, self.trait
        subject, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
        self.generics = {}
        generics = self.parameterise(node)
        own = self.visit(subject)
        self.generics[SELF] = own = own.options[0] if type(own) is Either else own
        implemented = self.visit(trait)
        self.trait = v.head(implemented)
        qualifier = self._qualifier(subject, trait)
        scope = self.unique(f"{self.scope}\0impl {qualifier}")
        is_negative = trait is not None and self.source[trait.start_byte - 1] == ord("!")
        reference = self.reference_kind(subject)
        if not is_negative:
            record = Positional(v.IMPL, (scope, reference, *generics), (own, implemented))
            index = v.BLANKETS + self.trait if type(own) is Var else v.IMPLS + v.head(own)
            self.declare(index, v.ENTRY, record)
            if trait is not None and type(own) is Of:
                self.link(EdgeKind.IMPLEMENTS, implemented, trait.start_byte, source=own)
        self._holder = _Holder(scope, generics, qualifier, implemented, reference)
        self.visit(node.child_by_field_name("body"))
        self.generics, self._holder, self.trait = saved

    def on_type_item(self, node: Node) -> None:
        holder, outer = self._holder, self.generics
        definition = self._member(node, "type") if holder else self.begin(node, "type")
        generics = self.parameterise(node)
        value = self.visit(node.child_by_field_name("type") or node.child_by_field_name("bounds"))
        self.close()
        self.generics = outer
        if holder:
            self.declare(holder.scope, v.TYPES + definition.name, value)
            if holder.qualifier:
                self.generics[f"{SELF}::{definition.name}"] = value
            return
        self.provide(node, v.TYPES + definition.name, Alias(value, definition.id, generics))
        if v.head(value) not in ("", definition.name):
            self.declare(v.SYNONYMS + v.head(value), definition.name, UNKNOWN)

    on_associated_type = on_type_item

    def on_const_item(self, node: Node) -> None:
        name, holder = self._name_of(node), self._holder
        is_symbol = not holder and name != "_" and self.outline[self.place].kind in _MODULES
        kind = "constant" if node.type == "const_item" else "variable"
        symbol = self.begin(node, kind).id if is_symbol else ""
        value = self.visit(node.child_by_field_name("type"))
        if self.macros and self.macros[-1].endswith("thread_local"):
            value = standard("LocalKey", value)
        self._holder = None
        self.visit(node.child_by_field_name("value"))
        self._holder = holder
        if is_symbol:
            self.close()
        if holder:
            self.declare(holder.scope, name, value)
        else:
            self.provide(node, name, value, symbol)

    on_static_item = on_const_item

    def _name_of(self, node: Node) -> str:
        return self.name(node.child_by_field_name("name"))

    def _member(self, node: Node, kind: str) -> Definition:
        assert self._holder is not None
        definition = self.begin(node, kind, qualifier=self._holder.qualifier)
        if self._holder.qualifier and type(own := self.generics.get(SELF)) is Of:
            self.link(EdgeKind.MEMBER_OF, own)
        if kind == "method" and self._holder.implemented is not UNKNOWN:
            operands = UNKNOWN, self._holder.implemented
            self.link(EdgeKind.OVERRIDES, Positional(v.QUALIFIED, (definition.name,), operands))
        return definition

    def _parameters(self, node: Node, reference: str) -> tuple[tuple[Expr, ...], bool]:
        params, has_receiver = [], False
        for parameter in parts(node.child_by_field_name("parameters")):
            pattern = parameter.child_by_field_name("pattern")
            if parameter.type == "self_parameter":
                has_receiver = True
                self.locals["self"] = self.slot(self.generics.get(SELF, UNKNOWN))
                self.borrow("self", self.reference_kind(parameter) or reference)
            elif pattern is None:
                params.append(self.visit(parameter))
            else:
                written = parameter.child_by_field_name("type")
                self.bind(pattern, value := self.visit(written))
                self.borrow(self.text(pattern), self.reference_kind(written))
                if pattern.type == "self":
                    has_receiver = True
                else:
                    params.append(value)
        return tuple(params), has_receiver

    def _open_type(self, node: Node, kind: str) -> Type:
        definition = self.begin(node, kind)
        self.generics = {}
        generics = self.parameterise(node)
        own = Type(self._type_scope(definition), definition.id, (), generics)
        self.generics[SELF] = Of(own, tuple(self.generics[name] for name in generics))
        self.provide(node, v.TYPES + definition.name, own)
        if any(map(_DERIVES_CLONE.search, self.marks())):  # or `Deref` would find another `clone`
            self.declare(own.scope, "clone", _SAME_TYPE)
        if any("pin_project" in mark for mark in (*self.macros, *self.marks())):
            self.declare(own.scope, "project", _SAME_TYPE)  # a projection has the same fields
        return own

    def _type_scope(self, definition: Definition) -> str:
        return v.type_scope(PRELUDE if self.path == v.STANDARD else definition.id, definition.name)

    def _fields(self, body: Node | None, owner: Type, prefix: str) -> tuple[Expr, ...]:
        """Declare the fields of a struct or a variant, and give those that have positions."""
        if body is None:
            return ()
        placed = tuple(map(self.visit, body.children_by_field_name("type")))
        for index, value in enumerate(placed):
            self.declare(owner.scope, f"{v.FIELDS}{prefix}{index}", value)
        for field in () if placed else parts(body):
            value = self.visit(field.child_by_field_name("type"))
            self.declare(owner.scope, v.FIELDS + prefix + self._name_of(field), value)
        return placed

    def _qualifier(self, subject: Node | None, trait: Node | None) -> str:
        """`Coin`, or `<Coin as From<u8>>`."""
        name, count = _shortened(self.text(subject)), 1
        while count:
            name, count = _INNERMOST_ARGUMENTS.subn("", name)
        name = re.sub(r"(?<!\w) | (?!\w)", "", " ".join(name.split()))
        if trait is None:
            return name.removeprefix("dyn ").partition("+")[0] or "_"
        spelled = "".join(_shortened(self.text(trait)).split())
        return f"<{name} as {spelled.replace(',>', '>').replace('<>', '')}>"

    def _is_tauri_command(self, mark: str) -> bool:
        found = _ATTRIBUTE_PATH.match(mark)
        first, *rest = (found[0] if found else "").removeprefix("::").split("::")
        if (first, rest) == ("command", []) and first not in self.imports:
            return self.imports.get("tauri::*") == ("tauri",)
        return (*self.imports.get(first, (first,)), *rest) == ("tauri", "command")


_MODULES = frozenset({"module", "namespace"})


def _shortened(text: str) -> str:
    return _LEADING_SEGMENTS.sub("", _LIFETIME.sub("", text))
