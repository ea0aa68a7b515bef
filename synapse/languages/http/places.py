"""Finding things in a file that has been walked: shapes, bindings, definitions and sites."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from functools import cached_property

from tree_sitter import Node

from synapse.facts.expressions import Attr, Call, Expr, Local, TypeOf
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.http import shapes as s
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS

_LETTER = rb"[\w$\x80-\xff]"
_WORD = re.compile(_LETTER + b"+")
_LETTERS = frozenset(filter(_WORD.match, (bytes([byte]) for byte in range(256))))
_LEVELS_ABOVE_A_NAME = 3
_LONGEST_SHORT_WORD = 2  # such as `r`, which stands inside thousands of others
_MOST_SEARCHES = 100  # for single words, after which an index of all of them is cheaper


class Places:
    """Each index is made when it is first asked, since most files need few of them."""

    def __init__(self, syntax: s.HttpSyntax) -> None:
        self._syntax, self._root, self._walker = syntax, syntax.root, syntax.walker
        self._searches = 0
        self._shapes: dict[int, s.Shape | None] = {}
        self._bindings: dict[str, list[s.Binding]] = {}
        self._in_scopes: dict[tuple[str, int], list[s.Binding]] = {}  # by name and scope's node
        self._assigned: dict[str, dict[int, list[s.Binding]]] = {}

    def shape(self, node: Node) -> s.Shape | None:
        """`HttpSyntax.shape`, once for each node."""
        if node.id not in self._shapes:
            self._shapes[node.id] = self._syntax.shape(node)
        return self._shapes[node.id]

    def text(self, node: Node) -> str:
        """The source of a node."""
        return self._walker.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def node_at(self, offset: int) -> Node | None:
        """The smallest named node around an offset."""
        return self._root.named_descendant_for_byte_range(offset, offset + 1)

    def occurrences(self, name: str) -> list[int]:
        """The offsets at which a word stands."""
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return self._words.get(name.encode(), [])
        return _search(self._walker.source, name.encode())

    def bindings(self, name: str) -> list[s.Binding]:
        """All that bind a name anywhere in the file."""
        if name not in self._bindings:
            source, size = self._walker.source, len(name.encode())
            starts = (at for at in self.occurrences(name) if not source.startswith(b".", at + size))
            found = self._bindings[name] = list(filter(None, map(self._binding_at, starts)))
            for binding in found:
                if binding.role in ("variable", "parameter", "receiver"):
                    scope = (binding.scope or self._root).id
                    self._in_scopes.setdefault((name, scope), []).append(binding)
        return self._bindings[name]

    def binding(self, name: str, use: Node) -> s.Binding | None:
        """What last gave a variable its value before `use`, or else what declares it."""
        declared = self.declaration(name, use)
        if declared is None:
            return None
        before = self._assignments(name).get(declared.name.id, [])
        count = bisect_right(before, use.start_byte, key=_end)
        return before[count - 1] if count else declared

    def declaration(self, name: str, use: Node) -> s.Binding | None:
        """The declaration in the innermost scope around `use`. One further down is hoisted."""
        later = None
        for scope in ancestors(use) if self.bindings(name) else ():
            found = self._in_scopes.get((name, scope.id), [])
            if count := bisect_right(found, use.start_byte, key=_end):
                return found[count - 1]
            if found and found[0].name.start_byte > use.start_byte:
                later = later or found[0]
        return later

    def around(self, offset: int, kinds: Container[str] | None = None) -> int:
        """The place in the outline of the innermost such definition around an offset, else 0."""
        outline = self._walker.outline
        _, place = self._starts[bisect_right(self._starts, (offset, len(outline))) - 1]
        while place and not (
            offset < outline[place].end and (kinds is None or outline[place].kind in kinds)
        ):
            place = outline[place].parent
        return place

    def defined_at(self, name: Node) -> Definition | None:
        """The definition that has this name."""
        return self._by_name_start.get(name.start_byte)

    def functions_named(self, name: str) -> list[Definition]:
        """The file's functions and methods of one name."""
        return self._functions.get(name, [])

    def function_around(self, node: Node) -> Node | None:
        """The innermost function above a node, named or not."""
        return next((n for n in ancestors(node) if type(self.shape(n)) is s.Function), None)

    def last_result(self, function: Node) -> Node | None:
        """What a function's last `return` gives. Those before it are taken for special cases."""
        source, end = self._walker.source, function.end_byte
        while (end := source.rfind(b"return", function.start_byte, end)) >= 0:
            node = self.node_at(end)
            shape = node and self.shape(node)
            if node and type(shape) is s.Returned and self.function_around(node) == function:
                return shape.value
        return None

    def definition_of(self, function: Node) -> Definition | None:
        """The symbol that a function's node is, if it is one."""
        place = self.around(function.end_byte - 1, FUNCTION_KINDS)
        definition = self._walker.outline[place]
        if not place or definition.end < function.end_byte:
            return None
        outer = self.function_around(function)
        is_that_of_outer = outer is not None and outer.start_byte >= definition.start
        return None if is_that_of_outer else definition

    def expr_of(self, node: Node) -> Expr | None:
        """What a name or a member means to the language's rules, by the walker's site at it."""
        shape = self.shape(node)
        if not isinstance(shape, s.Word | s.Member):
            return None
        if expr := self.named_at(shape.name if isinstance(shape, s.Member) else node):
            return expr
        if expr := self._syntax.expr_of(node):
            return expr
        outer = node.parent and self.shape(node.parent)
        if node.parent and type(outer) is s.Member and outer.owner == node:
            whole = self.expr_of(node.parent)
            whole = self._walker.slots[whole.index] if type(whole) is Local else whole
            return whole.base if type(whole) is Attr else None
        return None

    def named_at(self, name: Node) -> Expr | None:
        """What is referred to or called at a name."""
        if call := self.call_at(name):
            made = self._walker.slots[call.index]
            return made.callee if type(made) is Call else None
        return self._sites[EdgeKind.REFERENCES].get(name.start_byte)

    def call_at(self, name: Node) -> Local | None:
        """The result of the call that is made at a name."""
        return self._sites[EdgeKind.CALLS].get(name.start_byte)

    def calls_in(self, node: Node) -> list[Local]:
        """The calls that a node holds, each once."""
        first, last = (bisect_left(self._call_offsets, end) for end in node.byte_range)
        calls = self._sites[EdgeKind.CALLS]
        return list(dict.fromkeys(calls[at] for at in self._call_offsets[first:last]))

    def bases_of(self, owner: Definition) -> list[Expr]:
        """The types that a type of this file extends or implements."""
        sites = self._sites[EdgeKind.EXTENDS] | self._sites[EdgeKind.IMPLEMENTS]
        outline = self._walker.outline
        return [TypeOf(base) for at, base in sites.items() if outline[self.around(at)] is owner]

    def heading(self, definition: Definition) -> str:
        """A definition's decorators and signature."""
        before_name = self._walker.source[definition.start : definition.name_start]
        return before_name.decode("utf-8", "replace") + definition.signature

    def _binding_at(self, offset: int) -> s.Binding | None:
        node = self.node_at(offset)
        for _ in range(_LEVELS_ABOVE_A_NAME):
            node = node and node.parent
            shape = node and self.shape(node)
            if type(shape) is s.Bindings:
                return next((b for b in shape.bindings if b.name.start_byte == offset), None)
            if type(shape) is s.Function and shape.parameter:
                return shape.parameter if shape.parameter.name.start_byte == offset else None
            if type(shape) is s.Invocation:
                break
        return None

    def _assignments(self, name: str) -> dict[int, list[s.Binding]]:
        """The assignments to a name, by the node that declares their variable."""
        if name not in self._assigned:
            found: dict[int, list[s.Binding]] = {}
            for binding in self.bindings(name):
                if binding.role == "assignment" and (own := self.declaration(name, binding.name)):
                    found.setdefault(own.name.id, []).append(binding)
            self._assigned[name] = found
        return self._assigned[name]

    @cached_property
    def type_names(self) -> set[str]:
        """The names of the file's types."""
        return {each.name for each in self._walker.outline if each.kind in TYPE_KINDS}

    @cached_property
    def _words(self) -> dict[bytes, list[int]]:
        found: dict[bytes, list[int]] = {}
        for match in _WORD.finditer(self._walker.source):
            found.setdefault(match[0], []).append(match.start())
        return found

    @cached_property
    def _starts(self) -> list[tuple[int, int]]:
        return sorted((each.start, place) for place, each in enumerate(self._walker.outline))

    @cached_property
    def _by_name_start(self) -> dict[int, Definition]:
        return {each.name_start: each for each in self._walker.outline[1:]}

    @cached_property
    def _functions(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for definition in self._walker.outline:
            if definition.kind in FUNCTION_KINDS:
                found.setdefault(definition.name, []).append(definition)
        return found

    @cached_property
    def _sites(self) -> dict[int, dict[int, Local]]:
        """By their kind, and then by their offset."""
        found: dict[int, dict[int, Local]] = {kind: {} for kind in EdgeKind}
        for kind, slot, offset in self._walker.sites():
            if offset >= 0:
                found[kind][offset] = Local(slot)
        return found

    @cached_property
    def _call_offsets(self) -> list[int]:
        return sorted(self._sites[EdgeKind.CALLS])


def ancestors(node: Node) -> Iterator[Node]:
    """The nodes above one, from the nearest on."""
    above = node.parent
    while above is not None:
        yield above
        above = above.parent


def _search(source: bytes, word: bytes) -> list[int]:
    """Where a whole word stands. A pattern is slow to compile, and pays only for a short word."""
    if 0 < len(word) <= _LONGEST_SHORT_WORD:
        whole = rb"%b(?!%b)(?<!%b%b)" % (re.escape(word), _LETTER, _LETTER, re.escape(word))
        return [match.start() for match in re.finditer(whole, source)]
    found, at = [], source.find(word) if word else -1
    while at >= 0:
        end = at + len(word)
        if source[end : end + 1] not in _LETTERS and source[at - 1 : at] not in _LETTERS:
            found.append(at)
        at = source.find(word, end)
    return found


def _end(binding: s.Binding) -> int:
    """Where a binding takes effect: `x = f(x)` reads the earlier `x`."""
    return max(binding.name.end_byte, binding.value.end_byte if binding.value else 0)
