"""The state of the HTTP pass over one file, where it starts reading, and what it declares."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from typing import Final

from tree_sitter import Node

from synapse.facts.expressions import Scope, Special
from synapse.facts.file import PRELUDE, Definition, EdgeKind
from synapse.languages.http import calls, routes, symbols, tables, values
from synapse.languages.http import shapes as s
from synapse.languages.http.loops import Loops
from synapse.languages.http.places import Places
from synapse.languages.http.tables import Table
from synapse.languages.http.values import Meaning
from synapse.model.ids import FUNCTION_KINDS
from synapse.routing import forms as f
from synapse.routing.forms import HOLE, Term
from synapse.routing.terms import looks_like_url, within

# A path at the start of a string or after a placeholder, or a whole URL, with no space in it.
_URL = re.compile(
    rb"""/(?:(?<=["'`}]/)|(?<=%[sv]/)|(?<=["'`]api/)|(?<=["'`]http:/)/|(?<=["'`]https:/)/)"""
    rb"""(?=[\w{$:<%][^\s"'`{?]*+["'`{?]|[{?])"""
)
_URL_NAME: Final = re.compile(r"(?i:url|uri$|prefix|route|endpoint|client$|api(?:$|_))")
_LONGEST_AVERAGE_LINE = 500  # beyond which a file is a minified bundle
_MOST_DEPTH = 80  # of values that are made of one another


def read_http(syntax: s.HttpSyntax) -> None:
    """Add a file's routes, requests and URLs to what its walker has found."""
    source = syntax.walker.source
    is_minified = len(source) > _LONGEST_AVERAGE_LINE * (source.count(b"\n") + 10)
    if not is_minified and not syntax.walker.path.startswith(PRELUDE):
        Reader(syntax).read()


class Reader:
    """Each node is read once, when it or something that needs it is come upon."""

    def __init__(self, syntax: s.HttpSyntax) -> None:
        self.syntax, self.walker = syntax, syntax.walker
        self.places, self.loops = Places(syntax), Loops()

        # What the file imports.
        self.origins: dict[str, str] = {}  # by the names that it knows them by
        self.tables: list[Table] = []  # of its libraries, then that of every file
        self.opened: list[Table] = []  # of those whose names need no qualifier

        # What it states.
        self.routes: list[routes.Found] = []
        self.defined: list[Definition] = []  # of those routes, once all are found
        self.mounts: list[f.Mount | f.Prefix] = []
        self.loose_routers: dict[Term, Term] = {}  # each with its parent, unless the file places it
        self._sent: list[tuple[f.Request | f.Forwarded, int, Definition]] = []  # where, by whom
        self._held: dict[tuple[str, str], list[f.RoutingForm]] = {}

        # How far it has been read.
        self._pending: deque[int] = deque()  # the offsets to read from
        self._followed: set[str] = set()  # the names whose uses are pending or read
        self._climbed: set[int] = set()
        self._meanings: dict[int, Meaning] = {}
        self._keys: dict[int, f.Key] = {}
        self._key_counts: dict[str, int] = {}
        self._depth = 0

    def read(self) -> None:
        """The whole pass."""
        self._read_imports()
        self._pending += sorted(self._starts())
        while self._pending:
            self._climb(self.places.node_at(self._pending.popleft()))
        for table in self.tables:
            for entry in table.files:
                routes.register_file(self, entry, table)
        self.syntax.untabled_routes(self)
        self.mounts = [each for mount in self.mounts for each in self.loops.repeat(mount)]
        mounted = {m.child if isinstance(m, f.Mount) else m.router for m in self.mounts}
        loose = self.loose_routers.items()
        self.mounts += [f.Mount(each, parent) for each, parent in loose if each not in mounted]
        if self.routes:
            self.defined = symbols.define(self)
        for sent in self._sent:
            self._link(*sent)
        for mount in self.mounts:
            self.walker.declare(f.MOUNTS, self.syntax.language, Special(mount))
        for (holder, name), forms in self._held.items():
            for form in forms:
                self.walker.declare(f.HELD + holder, name, Special(form))

    def meaning(self, node: Node) -> Meaning:
        """What a node stands for. Reading a call also states what it does."""
        if node.id not in self._meanings:
            if self._depth >= _MOST_DEPTH:
                return Meaning(node=node)
            self._meanings[node.id] = Meaning(node=node)  # should it come to need itself
            self._depth += 1
            shape = self.places.shape(node)
            if type(shape) is s.Invocation:
                found = calls.read(self, node, shape)
            else:
                found = values.read(self, node, shape)
            self._meanings[node.id] = found.seen_at(node)
            self._depth -= 1
        return self._meanings[node.id]

    def key(self, node: Node) -> f.Key:
        """An identity for what a node makes. It holds no position, so a shift leaves it alone."""
        if node.id not in self._keys:
            owner = self.walker.outline[self.places.around(node.start_byte)].id
            count = self._key_counts[owner] = self._key_counts.get(owner, 0) + 1
            self._keys[node.id] = f.Key(f"{owner}#{count}")
        return self._keys[node.id]

    def function_key(self, function: Node) -> f.Key:
        """The identity of a function, which is its id if it is a symbol."""
        definition = self.places.definition_of(function)
        return f.Key(definition.id) if definition else self.key(function)

    def list_around(self, node: Node) -> f.Key:
        """What lists a route that is added to no router: a variable, or else the module."""
        around = self.walker.outline[self.places.around(node.start_byte)]
        is_module_list = any(table.routes_variable == around.name for table in self.tables)
        is_own_list = around.kind in ("variable", "constant") and not is_module_list
        return f.Key(around.id if is_own_list else self.walker.module)

    def send(self, request: f.Request | f.Forwarded, at: Node) -> None:
        """State a request. If it is made of parameters, the calls of their function make it too."""
        outline, offset = self.walker.outline, at.start_byte
        caller = outline[self.places.around(offset, FUNCTION_KINDS) or self.places.around(offset)]
        self._sent += [(each, offset, caller) for each in self.loops.repeat(request)]
        sent = request.url if isinstance(request, f.Request) else request.arguments
        for part in within(sent):
            if type(part) is f.Parameter and type(part.function) is f.Key:
                self.hold(part.function.key, f.SENT, request)
                self._follow_uses(caller.name)

    def hold(self, holder: str, name: str, form: f.RoutingForm) -> None:
        """Declare what a variable, a field or a function has, for other files to find."""
        forms = self._held.setdefault((holder, name), [])
        if form not in forms[:8]:
            forms.append(form)

    def held(self, holder: str, name: str) -> Sequence[f.RoutingForm]:
        """`Surroundings.held`, within this file."""
        return self._held.get((holder, name), ())

    def follow(self, elsewhere: f.Elsewhere) -> Term:
        """`Surroundings.follow`: one file cannot."""
        return HOLE

    def _link(self, request: f.Request | f.Forwarded, offset: int, caller: Definition) -> None:
        """A request in a handler without a name is made by its route."""
        around = [each for each in self.defined if caller.start <= each.start <= offset < each.end]
        for source in around or [caller]:
            self.walker.link(EdgeKind.REQUESTS, Special(request), offset, Scope("", source.id))

    def _read_imports(self) -> None:
        language = self.syntax.language
        for name, origin in self.syntax.imports():
            table = tables.table_for(language, origin)
            if name == "*" and table:
                self.opened.append(table)
            elif name:
                self.origins[name] = origin
            if table and table not in self.tables:
                self.tables.append(table)

    def _starts(self) -> set[int]:
        source, language = self.walker.source, self.syntax.language
        patterns = [_URL, *(table.words for table in self.tables if table.words)]
        if tables.EVERY_FILE in tables.table_names(language):
            self.tables.append(tables.table(language, tables.EVERY_FILE))
        patterns += [re.compile(each.encode()) for table in self.tables for each in table.mentions]
        starts = {match.end() - 1 for pattern in patterns for match in pattern.finditer(source)}
        for name, origin in self.origins.items():  # a word of a table, imported under another name
            table, word = tables.table_for(language, origin), values.last_name(origin)
            if word != name and table and table.words and table.words.fullmatch(word.encode()):
                starts.update(self.places.occurrences(name))
        for each in self.walker.outline:
            if each.kind in ("variable", "constant") and _URL_NAME.search(each.name):
                starts.add(each.name_start)
        return starts

    def _climb(self, node: Node | None) -> None:
        """Read all that a node is part of, up to the function around it."""
        while node is not None and node.id not in self._climbed:
            self._climbed.add(node.id)
            shape = self.places.shape(node)
            if shape and (not self.walker.outline_only or self._may_route(node, shape)):
                self._read_shape(node, shape)
            node = None if type(shape) is s.Function else node.parent

    def _read_shape(self, node: Node, shape: s.Shape) -> None:
        if type(shape) is s.Invocation:
            self.meaning(node)
        elif type(shape) is s.Bindings:
            for binding in shape.bindings:
                self._read_binding(binding)
        elif type(shape) is s.Returned:
            self._read_result(self.places.function_around(node), shape.value)
        elif type(shape) is s.Function and shape.value:
            self._read_result(node, shape.value)

    def _may_route(self, node: Node, shape: s.Shape) -> bool:
        """Whether a node may have a part in a route. Requests are no symbols."""
        if type(shape) is s.Invocation and shape.decorated:
            return True
        first = bisect_left(self._routing_offsets, node.start_byte)
        return first < bisect_left(self._routing_offsets, node.end_byte, first)

    @cached_property
    def _routing_offsets(self) -> list[int]:
        words = {word for table in self.tables for word in table.routing_words}
        return sorted(at for word in words for at in self.places.occurrences(word))

    def _read_binding(self, binding: s.Binding) -> None:
        name = self.places.text(binding.name)
        meaning = values.of_binding(self, binding)
        term = values.term_of(self, meaning)
        is_wanted = values.concerns_http(meaning, term)
        if meaning.is_described or any(map(looks_like_url, within(term))):
            self._follow_uses(name)
        definition = self.places.defined_at(binding.name)
        if definition and any(table.namespace_variable == name for table in self.tables):
            self.mounts.append(f.Prefix(f.Key(self.walker.module), None, term))
        if binding.value and any(table.routes_variable == name for table in self.tables):
            term = self._list_routes(binding.value)
            is_wanted = True
        if not is_wanted and not (_URL_NAME.search(name) and term != HOLE):
            return
        if binding.role == "field":
            if holder := values.owner_of_field(self, binding):
                field = values.of_field(self, name, binding.name)
                self.hold(holder, name, f.Held(values.term_of(self, field) if field else HOLE))
        elif binding.role == "export":
            self.hold(self.walker.module, name, f.Held(term))
        if definition and term != f.Key(definition.id):
            self.hold(definition.id, f.VALUE, f.Held(term))

    def _list_routes(self, listed: Node) -> f.Key:
        """Give the module the routers and the lists of routes that `listed` is made of."""
        module, shape = f.Key(self.walker.module), self.places.shape(listed)
        if isinstance(shape, s.Text | s.Items):
            for part in shape.parts if isinstance(shape, s.Text) else shape.items:
                if isinstance(part, Node):
                    self._list_routes(part)
        else:
            for each in values.items_of(self, self.meaning(listed)):
                if isinstance(each.term, f.Key | f.Elsewhere | f.Field):
                    self.mounts.append(f.Mount(each.term, module))
        return module

    def _read_result(self, function: Node | None, value: Node) -> None:
        meaning = self.meaning(value)
        term = values.term_of(self, meaning)
        if not values.concerns_http(meaning, term):
            return
        if function is None:
            for holder in self.walker.outline[0], self.places.defined_at(value):
                if holder:
                    self.hold(holder.id, f.VALUE, f.Held(term))
        else:
            last = self.meaning(self.places.last_result(function) or value)
            self.hold(
                self.function_key(function).key, f.RETURNED, f.Held(values.term_of(self, last))
            )

    def _follow_uses(self, name: str) -> None:
        if name not in self._followed:
            self._followed.add(name)
            self._pending += self.places.occurrences(name)
