"""One call as the tables see it: its name, its receiver, and its arguments by selector."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tree_sitter import Node

from synapse.facts.file import Definition
from synapse.languages.http import shapes as s
from synapse.languages.http import tables as t
from synapse.languages.http import values
from synapse.languages.http.values import Meaning
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS
from synapse.routing import forms as f
from synapse.routing.forms import HOLE, Term

if TYPE_CHECKING:
    from synapse.languages.http.reader import Reader

_METHODS = frozenset(
    {"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"}
)
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@dataclass(slots=True)
class Site:
    """`at` is the node of its name. A function that is imported is its own `receiver`."""

    reader: Reader
    node: Node
    invocation: s.Invocation
    name: str
    at: Node
    receiver: Meaning
    decorated: Definition | None

    @property
    def is_on_a_value(self) -> bool:
        """Whether the receiver is an object, and not a library or nothing."""
        return self.receiver.kind not in (t.LIBRARY, t.GLOBAL, t.DERIVED)

    def tables(self) -> list[t.Table]:
        """Those that may describe the call. What comes from a library is in its table alone."""
        own = t.table_for(self.reader.syntax.language, self.receiver.origin)
        return [own] if own else self.reader.tables

    def fits(self, table: t.Table, entry: t.Entry) -> bool:
        """Whether an entry with the call's name describes it."""
        decorates = ""
        if self.decorated:
            decorates = "function" if self.decorated.kind in FUNCTION_KINDS else "class"
        if entry.decorates != decorates:
            return False
        kind = self.receiver.kind
        if kind == t.GLOBAL and t.LIBRARY in entry.on and table in self.reader.opened:
            kind = t.LIBRARY
        if kind not in entry.on and not self.is_named_as(entry):
            return False
        if not all(
            re.fullmatch(text, self._spelling(each), re.S) for each, text in entry.when.items()
        ):
            return False
        if self.decorated and not self._stands_where(entry, self.decorated):
            return False
        return all(self._written(selector) for selector in entry.needs)

    def is_named_as(self, entry: t.Entry) -> bool:
        """Whether the receiver is of unknown kind, and spelled as the entry expects."""
        node = self.receiver.node
        if not entry.receiver or node is None or self.receiver.kind != t.UNKNOWN:
            return False
        source = self.reader.walker.source
        tail = source[max(node.start_byte, node.end_byte - 100) : node.end_byte]
        return bool(re.search(entry.receiver, tail.decode("utf-8", "replace")))

    def callee(self) -> Meaning:
        """What is called."""
        callee = self.invocation.callee
        if isinstance(callee, s.Member):
            return values.of_member(self.reader, callee, self.reader.places.named_at(callee.name))
        return self.reader.meaning(callee)

    def router(self) -> Meaning:
        """What a route or a mount is added to. With no receiver, that is a router of its own."""
        if self.receiver.kind == t.OWN:
            place = self.reader.places.around(self.node.start_byte, TYPE_KINDS)
            return Meaning(f.Key(self.reader.walker.outline[place].id))
        if self.is_on_a_value:
            return self.receiver if self.receiver.is_described else Meaning(self.receiver.term)
        if self.decorated:
            place = self.decorated.parent
            owner = self.reader.walker.outline[place] if place else self.decorated
            return Meaning(f.Key(owner.id))
        own = self.reader.key(self.node)
        self.reader.loose_routers[own] = self.reader.list_around(self.node)
        return Meaning(own)

    def select(self, selector: str) -> Meaning | None:
        """What a selector finds. A field of what is not written out here is the last resort."""
        if found := self._written(selector):
            return found
        for first, _, name in (each.partition(".") for each in selector.split("|")):
            owner = self._argument(first) if name else None
            if owner and owner.kind in (t.UNKNOWN, t.DERIVED, values.DATA) and not name.isdigit():
                record = values.term_of(self.reader, owner, levels=1)
                if type(record) is f.Record:
                    record = record.rest
                elif owner.kind == values.DATA:
                    continue
                if record is not None:
                    return Meaning(f.Field(record, name))
        return None

    def term(self, selector: str) -> Term:
        """The term of what a selector finds."""
        found = self.select(selector)
        return found.term if found else None

    def terms(self, selector: str) -> list[Term]:
        """`term`, for what may be a list of them."""
        found = self.select(selector)
        if found is None or values.is_record(self.reader, found):
            return []
        return [each.term for each in values.items_of(self.reader, found)]

    def method_term(self, meaning: Meaning) -> Term:
        """An HTTP method, which a library's constant gives by its name."""
        if type(meaning.term) is str:
            return meaning.term.upper()
        shape = meaning.source and self.reader.places.shape(meaning.source)
        if type(shape) is s.Invocation:  # as in `client.post().uri(…)`
            shape = shape.callee if isinstance(shape.callee, s.Member) else None
        if type(shape) is s.Member:
            return method_in(self.reader.places.text(shape.name)) or meaning.term
        if type(shape) is s.Word and shape.name in _METHODS:
            return shape.name
        return meaning.term

    def _stands_where(self, entry: t.Entry, decorated: Definition) -> bool:
        owner, heading = self.reader.walker.outline[decorated.parent], self.reader.places.heading
        patterns = (entry.header, decorated), (entry.owner, owner)
        return all(re.match(text, heading(each), re.S) for text, each in patterns if text)

    def _spelling(self, selector: str) -> str:
        found = self._written(selector)
        return self.reader.places.text(found.node) if found and found.node else ""

    def _written(self, selector: str) -> Meaning | None:
        for first, _, name in (each.partition(".") for each in selector.split("|")):
            found = self._argument(first)
            if found and name:
                found = values.field_of(self.reader, found, name)
            if found:
                return found
        return None

    def _argument(self, name: str) -> Meaning | None:
        if name == "receiver":
            return self.receiver
        if name == "extension":
            return Meaning(values.extended_by(self.name))
        if name.startswith("$"):
            binding = self.reader.places.declaration(name[1:], self.node)
            return binding and values.of_binding(self.reader, binding)
        if name.startswith("@"):
            return self._argument_beside(name[1:])
        arguments = self.invocation.arguments
        if name.removeprefix("-").isdigit():
            node = arguments[int(name)] if -len(arguments) <= int(name) < len(arguments) else None
        else:
            node = self.invocation.keywords.get(name)
        return self.reader.meaning(node) if node else None

    def _argument_beside(self, name: str) -> Meaning | None:
        places = self.reader.places
        for shape in map(places.shape, self.invocation.beside):
            if type(shape) is not s.Invocation or not shape.arguments:
                continue
            if isinstance(shape.callee, Node) and places.text(shape.callee) == name:
                return self.reader.meaning(shape.arguments[0])
        return None


def site_of(reader: Reader, node: Node, invocation: s.Invocation) -> Site:
    """Find what a call is made on."""
    places, callee = reader.places, invocation.callee
    shape = callee if isinstance(callee, s.Member) else places.shape(callee)
    while type(shape) is s.Same:
        callee = shape.inner
        shape = places.shape(callee)
    decorated = places.defined_at(invocation.decorated) if invocation.decorated else None
    if isinstance(shape, s.Member):
        name, receiver = places.text(shape.name), reader.meaning(shape.owner)
        if receiver.origin and receiver.kind != t.LIBRARY:
            receiver = _as_library(reader, receiver, name)
        return Site(reader, node, invocation, name, shape.name, receiver, decorated)
    assert isinstance(callee, Node)
    name, receiver = t.ITSELF, reader.meaning(callee)
    if receiver.kind == t.LIBRARY:
        name = values.last_name(receiver.origin)
    elif type(shape) is s.Word and _is_global(reader, shape.name, callee):
        name, receiver = shape.name, Meaning(kind=t.GLOBAL)
    return Site(reader, node, invocation, name, callee, receiver, decorated)


def method_in(name: str) -> str:
    """The HTTP method in a name such as `GetMapping`, `MethodPost` or `put`, or ""."""
    return next((word for word in map(str.upper, _WORDS.findall(name)) if word in _METHODS), "")


def _as_library(reader: Reader, receiver: Meaning, name: str) -> Meaning:
    """A table may be named after what is called itself, as `os.getenv` would be."""
    origin = f"{receiver.origin}.{name}"
    if t.table_for(reader.syntax.language, origin):
        return Meaning(HOLE, t.LIBRARY, origin)
    return receiver


def _is_global(reader: Reader, name: str, use: Node) -> bool:
    places = reader.places
    is_defined = places.declaration(name, use) or name in places.type_names
    is_defined = is_defined or reader.meaning(use).kind == values.DATA
    return name not in reader.origins and not is_defined
