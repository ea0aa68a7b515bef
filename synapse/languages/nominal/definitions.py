"""Namespaces, types and their members, as both languages declare them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTER,
    UNKNOWN,
    Either,
    Expr,
    Function,
    Of,
    Positional,
    Scope,
    Type,
    Var,
)
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import Code
from synapse.languages.walker import Syntax, summary

_AFTER_SUMMARY = re.compile(r"<(?:p|param|typeparam|returns|remarks|exception|value|example)\b")
_MARKUP = re.compile(
    r'\{@\w+\s+([^}]*)\}|<\w+ (?:cref|name|langword)="([^"]*)"\s*/>|</?[a-z]+\s*/?>'
)


class Marks(NamedTuple):
    """What stands before a definition. Its signature starts at `end`, after the annotations."""

    modifiers: set[str]
    annotations: list[Node]
    end: int


class Definitions(Code):
    """`owner` is the type whose members are being read."""

    tags: ClassVar[dict[str, str]]
    """The tag that each annotation gives."""

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.namespace = ""
        self.owner: Type | None = None
        self._uses: Counter[str] = Counter()

    def annotation(self, node: Node) -> str:
        """Read an annotation, and give its last name."""
        raise NotImplementedError

    def begin(self, node: Node, kind: str, marks: Marks, name: str = "") -> Definition:
        """Open the symbol of `node`."""
        named = node.child_by_field_name("name")
        body = node.child_by_field_name("body") or node.child_by_field_name("accessors")
        end = min(body.start_byte if body else node.end_byte, marks.end + 1000)
        around = self.outline[self.place]
        is_public = "public" in marks.modifiers or "protected" in marks.modifiers
        is_public |= around.kind == "interface" and "private" not in marks.modifiers
        is_exported = is_public and (not self.place or "exported" in around.tags)
        is_exported &= self.owner is None or bool(self.owner.symbol)
        definition = self.open(
            name or self.name(named),
            kind,
            node.byte_range,
            named.start_byte if named else marks.end,
            signature=self.between(marks.end, end).partition("=>")[0].rstrip("; \n"),
            doc=_summary(self.comment_above(node.start_byte)),
        )
        names = [self.annotation(annotation) for annotation in marks.annotations]
        tags = [self.tags[name] for name in names if name in self.tags]
        definition.tags = (*dict.fromkeys(tags), *["exported"] * is_exported)
        if is_exported and not definition.parent:
            self.link(EdgeKind.EXPORTS, Scope("", definition.id))
        return definition

    def enter_namespace(self, context: str, namespace: str, outer: str = "") -> None:
        self.declare(context, OUTER, Positional(v.SPACE, (outer, namespace)))
        self.context, self.namespace = context, namespace

    def type_parameters(self, bounds: dict[str, list[Node]]) -> tuple[str, ...]:
        """Bind type parameters. In a bound, those not yet read stand without their own."""
        for name in bounds:
            self.bind(v.NESTED + name, Var(name, v.ANY))
        for name, nodes in bounds.items():
            if nodes:
                types = [self.type(node) for node in nodes]
                bound = types[0] if len(types) == 1 else Either(tuple(types))
                self.names[v.NESTED + name] = Var(name, bound)
        return tuple(bounds)

    def declare_type(
        self,
        definition: Definition,
        name: str,
        generics: tuple[str, ...],
        bases: Sequence[Expr],
        is_partial: bool = False,
    ) -> Type:
        """Make the open type known as `name`, unless it is local to a function."""
        scope = f"{self.dialect.library if self.is_stub else definition.id}|{name}"
        if is_partial:
            scope = f"{self.dialect.partials}{self.namespace}.{definition.qualified_name}|{name}"
            for base in bases:
                self.declare(scope, v.BASES, base)
            bases = [Positional(v.BASES, (scope,))]
        own = Type(scope, definition.id, tuple(bases), generics)
        if self.is_stub:
            self.declare(self.dialect.library, name, own)
        elif self.owner:
            self.declare(self.owner.scope, v.NESTED + name, own)
            self.declare(self.dialect.types_named(name), v.NESTED, UNKNOWN)
        elif not definition.parent:
            self.declare(self.dialect.types_named(name), self.namespace, own)
        return own

    def anonymous_type(self, base: Expr) -> Type:
        return Type(self.unique(self.outline[self.place].id) + "|", bases=(base,))

    def unique(self, key: str) -> str:
        """`key` with a number that no edit elsewhere in the file changes."""
        self._uses[key] += 1
        return f"{key}#{self._uses[key]}"

    @contextmanager
    def members_of(self, own: Type) -> Iterator[None]:
        around = self.context, self.owner, self.this
        this = Of(own, tuple([self.names[v.NESTED + name] for name in own.generics]))
        context = own.symbol or own.scope
        self.declare(context, OUTER, Positional(v.TYPE, (self.context, ""), (this,)))
        self.context, self.owner, self.this = context, own, self.slot(this)
        count = len(self.shadowed)
        yield
        self.unbind(count)
        self.context, self.owner, self.this = around

    def member(self, key: str, value: Expr, is_private: bool = False) -> None:
        if self.owner:
            self.declare(self.owner.scope, v.PRIVATE + key if is_private else key, value)

    def field(self, name: str, declared: Expr, initial: Node | None, is_private: bool) -> None:
        self.member(v.FIELD + name, declared, is_private)
        if name in self.names:  # a field of a local class hides a local of the code around it
            self.bind(name, declared)
        if initial is not None:
            prefix, self.prefix = self.prefix, f"{self.prefix}{name}."
            self.value(initial, declared)
            self.prefix = prefix

    def overrides(self, name: str, function: Function, *places: str) -> None:
        if self.owner and self.owner.bases:
            operands = self.this, function
            self.link(EdgeKind.OVERRIDES, Positional(v.OVERRIDDEN, (name, *places), operands))

    def body(self, node: Node | None, returns: Expr = UNKNOWN) -> None:
        """Read code. The types in it are local, and no members."""
        around = self.owner, self.returns, self.returned
        self.owner, self.returns, self.returned = None, returns, []
        self.value(node, returns)
        self.owner, self.returns, self.returned = around


def spread(params: Sequence[Expr], variadic: bool) -> tuple[Expr, ...]:
    """`params` as a `Function` has them: a variadic one by the type of its elements."""
    if not variadic:
        return tuple(params)
    last = params[-1]
    return (*params[:-1], last.args[0] if type(last) is Of and last.args else UNKNOWN)


def _summary(comment: str) -> str:
    if not comment or comment.startswith("@"):
        return ""
    text = _AFTER_SUMMARY.split(summary(comment), maxsplit=1)[0]
    return _MARKUP.sub(lambda match: match[1] or match[2] or "", text)
