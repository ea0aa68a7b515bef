"""The declarative tier's walker, made to declare and seek names where Java's are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import ClassVar

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTER,
    UNKNOWN,
    Attr,
    Call,
    Expr,
    Function,
    Local,
    Of,
    Special,
    Type,
)
from synapse.facts.file import EdgeKind
from synapse.languages.builder import Argument
from synapse.languages.declarative.captures import Construct, QuerySyntax
from synapse.languages.declarative.scopes import Routine
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.java.dialect import ANNOTATION_TAGS, JAVA
from synapse.languages.jvm.forms import (
    EXTENSION,
    IMPORTED,
    LOCAL,
    PROPERTIES,
    SPREAD,
    Callee,
    Property,
    holders_of,
)
from synapse.languages.nominal import forms
from synapse.languages.nominal import vocabulary as v

_TAGS = ANNOTATION_TAGS | {"deprecated": "deprecated"}  # as Scala writes it


@dataclass
class JvmRoutine(Routine):
    """`ends` counts the parameters up to the end of each list that a call has to write."""

    ends: list[int] = field(default_factory=list)


class JvmWalker(QueryWalker):
    """Definitions go to the `holder`: the open type or block, or at the top the file's own type."""

    java_names: ClassVar[Mapping[str, str]]  # of the standard types that Java has under others
    invoker: ClassVar[str]  # the method that runs when its object is called
    values_hide_functions: ClassVar[bool]

    def __init__(self, path: str, source: bytes, syntax: QuerySyntax) -> None:
        super().__init__(path, source, syntax)
        self.is_core_stub = self.is_stub and "/libraries/" not in path
        self.holder = Type(self.module)
        self.bases: tuple[Expr, ...] = ()  # of the innermost type
        self.receivers: list[Expr] = []  # the implicit ones but `this`, the innermost last
        self.labelled: dict[str, Expr] = {}  # each `this` in sight, by the name that picks it
        self.types: dict[tuple[Type, str], Expr] = {}  # by their holders and names

    # What a language may override.

    def file_type_name(self) -> str:
        """What Java calls the type that has the file's top-level members."""
        return PurePosixPath(self.path).stem + "$package"

    def is_entry(self, construct: Construct, name: str, kind: str) -> bool:
        """Whether a program starts at a definition."""
        return False

    def add_generated(self, construct: Construct, own: Type, routine: Routine) -> None:
        """Declare what the compiler adds to the open type, or for it."""

    def declare_object(self, name: str, own: Type) -> None:
        """Make a singleton known as a value and as a type."""
        self.hold(v.FIELD + name, own)
        self.declare_type(name, own)

    def argument(self, node: Node, place: Argument) -> tuple[str, Expr]:
        """The label and the value of an argument."""
        wrapper = self.construct(node, "value.argument")
        if wrapper is None:
            self.places[node.id] = place
            return "", self.visit(node)
        label = SPREAD if wrapper.has("spread") else self.word(wrapper, "label")
        _, value = self.argument(wrapper.one("value") or node.named_children[-1], place)
        return label, value

    def expecting(self, node: Node | None, declared: Expr) -> Expr:
        """Read a value whose type is declared. A lambda takes its parameters from that."""
        if node is None or declared is UNKNOWN:
            return self.visit(node)
        taker = self.slot(Call(Function(params=(declared,)), (UNKNOWN,)))
        return self.argument(node, Argument(taker, 0))[1]

    def annotations(self, construct: Construct) -> set[str]:
        """The last name of each."""
        written = (self.text(each) for each in construct.all("annotation"))
        return {re.split(r"[@.:]", text.partition("(")[0])[-1] for text in written}

    def tags(self, construct: Construct, name: str, kind: str) -> list[str]:
        names = self.annotations(construct)
        said = dict.fromkeys(tag for each, tag in _TAGS.items() if each in names)
        entry = ["entry"] if self.is_entry(construct, name, kind) else []
        return [*said, *entry, *super().tags(construct, name, kind)]

    # Names.

    def instance(self, parts: Sequence[str], args: tuple[Expr, ...] = (), at: int = -1) -> Expr:
        if len(parts) == 1 and parts[0] in self.generics:
            return self.generics[parts[0]]
        if len(parts) == 1 and (parts[0] in self.java_names or self.is_core_stub):
            return v.builtin(self.java_names.get(parts[0], parts[0]), *args)
        named = Special(forms.TypeName(self.context, tuple(parts)))
        if at >= 0:
            self.reference(named, at)
        return Of(named, args)

    def sought(self, name: str, receiver: Expr | None = None) -> Property:
        """`receiver.name`, or a bare name, as it is written here."""
        held = None if receiver is None else self.slot(receiver)
        narrowed = self.local("this")
        around = (narrowed.value, *self.receivers[::-1]) if narrowed else self.receivers[::-1]
        return Property(self.context, name, held, tuple(around))

    def use(self, name: str, receiver: Expr | None, at: int) -> Expr:
        """The value of a name without brackets."""
        return self.reference(Special(self.sought(name, receiver)), at)

    def invoke(
        self, callee: Callee, args: Sequence[Expr], at: int, own: Local | None = None
    ) -> Local:
        """A call site with arguments that have been read."""
        return self.call(Call(Special(callee), tuple(args)), at, own)

    def enter_package(self, package: str, *around: str) -> None:
        outer = self.context if around else ""
        self.package, self.context = package, self.unique_scope()
        self.declare(self.context, OUTER, Special(forms.InNamespace(outer, package)))
        name = self.file_type_name()
        if self.is_core_stub:
            self.holder = Type(JAVA.library + "|")
        else:
            self.holder = Type(f"{self.module}|{package}{PROPERTIES}{name}", self.module)

    def import_name(self, parts: Sequence[str], alias: str, seen_from: str, at: int) -> None:
        """Make a type, a value and functions of that full name known as `alias`."""
        named = Special(forms.DottedName(seen_from, tuple(parts)))
        self.declare(self.context, v.NESTED + alias, named)
        self.declare(
            self.context, IMPORTED + alias, Attr(self._path(parts[:-1], seen_from), parts[-1])
        )
        self.link(EdgeKind.IMPORTS, named, at)

    def import_all(self, parts: Sequence[str], seen_from: str, *packages: str) -> None:
        """Make all known that is in a type or an object, or in one of `packages`."""
        self.declare(self.context, v.OPENED, Special(forms.Namespace(packages)))
        self.declare(self.context, v.STATIC, self._path(parts, seen_from))

    # Declarations.

    def hold(self, key: str, value: Expr, *, is_private: bool = False) -> None:
        """Give the holder a member."""
        self.declare(self.holder.scope, v.PRIVATE + key if is_private else key, value)
        if self.holder.symbol == self.module:
            name = key.removeprefix(EXTENSION).removeprefix(v.FIELD)
            self.declare(holders_of(name), self.path if is_private else self.package, self.holder)

    def introduce(self, construct: Construct, name: str, value: Expr, symbol: str = "") -> None:
        """Of the tier's readers of definitions, only that of aliases is used."""
        self.declare_type(name, value)

    def members(self, of: Type) -> list[tuple[str, Expr]]:
        """What a type has been given so far, each with its key."""
        return [(key, value) for scope, key, value, _ in self._declarations if scope == of.scope]

    def declare_type(self, name: str, own: Expr) -> None:
        """Give the holder a type or an alias."""
        self.types[self.holder, name] = own
        if self.is_core_stub:
            self.declare(JAVA.library, name, own)
        elif self.holder.symbol == self.module:
            self.declare(JAVA.types_named(name), self.package, own)
        else:
            self.declare(self.holder.scope, v.NESTED + name, own)
            self.declare(JAVA.types_named(name), v.NESTED, UNKNOWN)

    @contextmanager
    def holding(self, holder: Type, this: Expr) -> Iterator[None]:
        """Where definitions go to `holder`, and names are sought first in `this`."""
        around, context = self.holder, self.context
        self.holder, self.context = holder, self.unique_scope()
        self.declare(self.context, OUTER, Special(forms.InType(context, this)))
        yield
        self.holder, self.context = around, context

    @contextmanager
    def statements(self, node: Node) -> Iterator[None]:
        """A block. If it defines functions or types, they are the members of a type of its own."""
        around, context = self.holder, self.context
        with self.block():
            inner = (self.constructs.get(child.id) for child in node.named_children)
            if any(each and each.kind in _HOISTED and each.has("name") for each in inner):
                holder = Type(self.unique_scope() + LOCAL)
                with self.holding(holder, Of(holder)):
                    yield
            else:
                yield
        self.holder, self.context = around, context

    @contextmanager
    def receiving(self, receiver: Expr, this: Expr, label: str) -> Iterator[None]:
        """Code that has `receiver` as an implicit one, and which `this@label` names."""
        around, labelled = self.this, self.labelled
        self.receivers.append(self.slot(receiver))
        self.this, self.labelled = self.slot(this), {**labelled, label: receiver}
        yield
        self.receivers.pop()
        self.this, self.labelled = around, labelled

    def _path(self, parts: Sequence[str], context: str) -> Expr:
        start = self.local(parts[0]) if parts else None
        found = start.value if start else None
        for part in parts[1:] if start else parts:
            found = Special(Property(context, part, found))
        return found or Special(forms.Namespace(("",)))


_HOISTED = frozenset(
    f"definition.{kind}" for kind in ("function", "class", "interface", "trait", "enum", "type")
)
