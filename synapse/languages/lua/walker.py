"""What a pass over a Lua file knows of its names and tables."""

import re
from collections import Counter
from typing import Final

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Attr, Expr, Local, Name, Of, Type
from synapse.facts.file import EdgeKind
from synapse.languages.declarative.captures import Construct, QuerySyntax
from synapse.languages.declarative.dialect import ITEM, RESULT
from synapse.languages.declarative.scopes import Owner
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.lua.annotations import annotations, named_types
from synapse.languages.walker import summary

ENTRY: Final = "entry"  # the step by a literal key, as in `list[1]`
TYPE: Final = "@"  # before the name of an annotated type, which is apart from those of variables
LIBRARIES: Final = ("coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8")

# What makes a table a class: a method that takes `self`, or being its instances' `__index`.
_CLASS = re.compile(
    rb"function\s+([\w.]+)(?::|\.\w+\s*\(\s*self\b)"
    rb"|^\s*([\w.]+)\.(?:__index\s*=|\w+\s*=\s*function\s*\(\s*self\b)",
    re.MULTILINE,
)
_OLD_MODULE = re.compile(rb"^module\s*\(", re.MULTILINE)
_BLOCK_COMMENT = re.compile(r"--\[=*\[-*(.*?)-*\]=*\]", re.DOTALL)
_MOST_LINKS = 24  # between a value and the table that it is


class LuaWalker(QueryWalker):
    """A local outside all functions is declared in a scope of its own, and known as a `Name`."""

    def __init__(self, path: str, source: bytes, syntax: QuerySyntax) -> None:
        super().__init__(path, source, syntax)
        self.classes = {b"".join(m).decode() for m in _CLASS.findall(source)} - {"self"}
        self.first_values: dict[tuple[str, str], Expr] = {}  # by scope and name
        self.fields: dict[str, list[tuple[str, Expr]]] = {}  # what each table was given, by scope
        self.unset: set[Expr] = set()  # the slots of the locals that were declared without a value
        self.namesakes: Counter[str] = Counter()
        self.annotations = annotations(source)
        self.tables: dict[int, Local] = {}  # those that are given a name, by their row

    def walk(self, root: Node) -> None:
        if self.source.startswith(b"#!") or self.path.rpartition("/")[2] == "main.lua":
            self.outline[0].tags = ("entry",)
        if _OLD_MODULE.search(self.source):
            self.declare(self.module, RESULT, x.Scope(self.module))
        super().walk(root)
        for row, said in self.annotations.items():
            for (tag, name), written in said.items():
                if tag == "class":
                    self._declare_class(name, written, row)
                elif tag == "alias":
                    self._declare_type(name, x.TypeOf(self._written_type(written)))

    def declared_type(self, construct: Construct, part: str = "type") -> Expr:
        if part == "result":
            return self.annotated(construct.node, "return")
        name, routine = self.text(construct.node), self.routine
        is_parameter = construct.kind == "bind.parameter"
        listed = construct.node.parent if is_parameter else None
        declared = self.annotated(listed, "param", name) if listed else UNKNOWN
        if declared is UNKNOWN or not routine.symbol:
            return declared
        # A type may be a mere shape, whose functions only the arguments tell.
        return x.either(declared, x.Given(routine.symbol, len(routine.parameters), name))

    def annotated(self, node: Node, tag: str, name: str = "") -> Expr:
        """An instance of the type that the comments above a node's line give under a tag."""
        written = self.annotations.get(node.start_point.row, {}).get((tag, name))
        if not written:
            return UNKNOWN
        before = self.between(node.start_byte - node.start_point.column, node.start_byte)
        return UNKNOWN if tag == "type" and before.strip() else self._written_type(written)

    def bare(self, name: str, *, is_called: bool) -> Expr:
        """A standard name stays so, though some other file may replace it."""
        if self.local(name) or (self.module, name) in self.first_values:
            return super().bare(name, is_called=is_called)
        if name in LIBRARIES:
            return Of(self.dialect.foreign(name))
        return x.OUTSIDE if name in self.dialect.builtins else Name(self.context, name)

    def tags(self, construct: Construct, name: str, kind: str) -> list[str]:
        if kind in ("function", "method") and not self.in_code and re.match(r"[tT]est.", name):
            construct.settings["test"] = ""  # as LuaUnit finds them
        if name == "main" and kind == "function" and not self.place:
            construct.settings["entry"] = ""
        return super().tags(construct, name, kind)

    def doc(self, construct: Construct) -> str:
        above = construct.node.prev_named_sibling
        is_next_to_it = above and above.end_point.row + 1 == construct.node.start_point.row
        block = _BLOCK_COMMENT.fullmatch(self.text(above)) if is_next_to_it else None
        return summary(block[1]) if block else super().doc(construct)

    def table_of(self, value: Expr) -> Local | None:
        """The slot of the type of the table that a value is, if this file makes that table."""
        pending, members = [value], list[str]()
        for _ in range(_MOST_LINKS):
            match pending.pop() if pending else None:
                case Local(index) if type(own := self.slots[index]) is Type and members:
                    pending = [self.first_values.get((own.scope, members.pop()), UNKNOWN)]
                case Local(index) if type(self.slots[index]) is Type:
                    return Local(index)
                case Local(index):
                    pending.append(self.slots[index])
                case Name(scope, name):
                    key = self.module if scope == self.context else scope
                    pending.append(self.first_values.get((key, name), UNKNOWN))
                case Attr(base, name):
                    pending = [base]
                    members.append(name)
                case Of(inner) | x.TypeOf(inner) | x.Var(_, inner):
                    pending.append(inner)
                case x.Either(options):
                    pending += reversed(options)
        return None

    def scope_of(self, value: Expr) -> str:
        """Where the members of such a table are declared."""
        table = self.table_of(value)
        own = self.slots[table.index] if table else None
        return own.scope if type(own) is Type else ""

    def owner_for(self, value: Expr) -> Owner:
        """A table, to give members to. It and the instances that it is a class of are one."""
        return Owner(Of(self.table_of(value) or x.TypeOf(value)), self.scope_of(value))

    def add_member(self, owner: Owner, name: str, value: Expr, symbol: str = "") -> None:
        if owner.scope:
            self.note(owner.scope, name, value)
            self.fields.setdefault(owner.scope, []).append((name, value))
        super().add_member(owner, name, value, symbol)

    def note(self, scope: str, name: str, value: Expr) -> None:
        """Keep the first table that a name is given, for `table_of`."""
        if (scope, name) not in self.first_values:
            table = self.table_of(value)
            if table or scope == self.module:
                self.first_values[scope, name] = table or UNKNOWN

    def inherit(self, table: Local, base: Expr) -> None:
        """Let a table of this file look in `base` for what it lacks."""
        own = self.slots[table.index]
        if type(own) is Type and self.table_of(base) != table:
            instance = Of(x.TypeOf(base))
            self.fill(table, replace(own, bases=(*own.bases, instance)))
            if own.symbol:
                self.link(EdgeKind.EXTENDS, instance, source=x.Scope("", own.symbol))

    def _written_type(self, written: str) -> Expr:
        found = []
        for name, is_of_items in named_types(written):
            is_standard = name in ("string", "number", "integer", "boolean")
            own: Expr = Of(
                Name(self.dialect.prelude, name) if is_standard else Name(self.context, TYPE + name)
            )
            if is_of_items:
                holder = Of(self.reserve(Type(self.unique_scope())))
                self.add_member(self.owner_for(holder), ITEM, own)
                own = holder
            found.append(own)
        return x.either(*found)

    def _declare_class(self, name: str, bases: str, row: int) -> None:
        """It is the table that the next line makes, or else a mere shape."""
        table = self.tables.get(row) or self.reserve(Type(self.unique_scope()))
        self._declare_type(name, table)
        for base, _ in named_types(bases.lstrip(": "), ","):
            self.inherit(table, self._written_type(base))
        for (tag, field), written in self.annotations[row].items():
            held = self._written_type(written) if tag == "field" else None
            if held is not None and (held is not UNKNOWN or row not in self.tables):
                self.add_member(self.owner_for(table), field, held)

    def _declare_type(self, name: str, value: Expr) -> None:
        """The names of types are global."""
        self.declare(self.dialect.named(TYPE + name), "", value)
