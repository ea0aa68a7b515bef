"""The state of one pass over a file's constructs, and the hooks that a language may override."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTER, STAR, UNKNOWN, Attr, Expr, Local, Name, Special
from synapse.facts.file import PRELUDE
from synapse.languages.builder import Argument
from synapse.languages.declarative.captures import Construct, QuerySyntax, constructs, last_name_at
from synapse.languages.declarative.forms import Added, First, FullName, Package, TypeName
from synapse.languages.declarative.scopes import Owner, Routine, Variable, typed
from synapse.languages.walker import Walker, summary

_MOST_SLOTS = 8  # that a value is followed through


class QueryWalker(Walker):
    """Each node is read once: a handler takes the parts that it needs, and the rest follow."""

    def __init__(self, path: str, source: bytes, syntax: QuerySyntax) -> None:
        super().__init__(path, source, syntax)
        self.syntax, self.dialect, self.untyped = syntax, syntax.dialect, syntax.dialect.untyped
        self.is_stub = path.startswith(PRELUDE)
        self.is_test = bool(re.search(self.dialect.test_files, path))
        self.constructs: dict[int, Construct] = {}  # by the ids of their nodes
        self.read: dict[int, Expr] = {}  # the value of each node that has been read
        self.places: dict[int, Argument] = {}  # of the nodes that are arguments

        self.package = ""
        self.context = self.module  # the scope from which names that are no locals are sought
        self.wildcards = self.module  # the scope of what is imported wholesale
        self.imported: dict[str, tuple[str, ...]] = {}  # the full name behind each imported one
        self.owner: Owner | None = None
        self.in_code = False  # as opposed to the top level, or the body of a type
        self.this: Expr = UNKNOWN  # in a static function it is the type
        self.routine = Routine()
        self.blocks = [self.routine.locals]
        self.generics: dict[str, Expr] = {}
        self.typed_fields: set[tuple[Owner, str]] = set()
        self.assigned_fields: list[tuple[Owner, str, Expr]] = []
        self.calls: dict[int, Construct] = {}  # by the offsets of their names, for `signatures.py`
        self.callables: dict[int, tuple[Construct, Routine]] = {}  # likewise
        self._starts: list[int] = []  # of all constructs
        self._scopes: Counter[str] = Counter()

    # What a language may override.

    def meaning(self, parts: Sequence[str]) -> Expr:
        """What a name means that is no local. If it starts at the root, the first part is empty."""
        if not any(parts):  # the parser made it up, to get past an error
            return UNKNOWN
        if not parts[0]:
            return Special(FullName(tuple(parts[1:])))
        found: Expr = Name(self.context, parts[0])
        for part in parts[1:]:
            found = Attr(found, part)
        if len(parts) == 1:
            return found
        return Special(First((found, Special(FullName(tuple(parts)))), parts[-1]))

    def bare(self, name: str, *, is_called: bool) -> Expr:
        """What a name without a receiver means in code."""
        if variable := self.local(name):
            return variable.value
        return self.meaning(self.split(name))

    def declared_type(self, construct: Construct, part: str = "type") -> Expr:
        """An instance of the type that a construct declares as its `type` or its `result`."""
        if name := construct.settings.get(part):
            return x.Of(Name(self.dialect.prelude, name))
        return x.either(*map(self.type, construct.all(part)))

    def implied_generics(self, construct: Construct) -> Iterable[str]:
        """Bind the type parameters that a definition has without a capture. Gives their names."""
        return ()

    def implied_members(self, construct: Construct, owner: Owner) -> None:
        """Add the members that a type has without a capture."""

    def tags(self, construct: Construct, name: str, kind: str) -> list[str]:
        """The tags of a definition that is about to be opened."""
        tags = [tag for tag in ("test", "entry", "deprecated") if construct.has(tag)]
        if "test" in tags and not self.is_test:
            tags.remove("test")
        is_hidden = self.in_code or any(map(construct.has, ("private", "local", "unnamed")))
        around = self.outline[self.place]
        if not is_hidden and (not self.place or "exported" in around.tags):
            tags.append("exported")
        return tags

    def doc(self, construct: Construct) -> str:
        """The first paragraph of the comment above a definition."""
        start, mark = construct.node.start_byte, self.dialect.line_comment
        if mark == "//":
            comment = self.comment_above(start)
        else:
            lines: list[str] = []
            *above, _ = self.between(max(start - 4000, 0), start).split("\n")
            while above and (line := above.pop().strip()).startswith(mark) and line[:2] != "#!":
                lines.insert(0, line.lstrip(mark).strip())
            comment = "\n".join(lines).strip()
        return "" if comment.startswith("@") else summary(comment)

    # Reading nodes.

    def walk(self, root: Node) -> None:
        self.constructs = constructs(self.syntax.query, root)
        self._starts = sorted(each.node.start_byte for each in self.constructs.values())
        self.enter_package("")
        self.visit(root)
        for owner, name, value in self.assigned_fields:
            if (owner, name) not in self.typed_fields:
                self.add_member(owner, name, value)

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return UNKNOWN
        key = node.id
        if key in self.read:
            return self.read[key]
        self.read[key] = UNKNOWN
        construct = self.constructs.get(key)
        if construct and not self._is_taken(construct):
            self.read[key] = self.syntax.readers[construct.kind](self, construct) or UNKNOWN
        first = bisect_left(self._starts, node.start_byte)
        if bisect_left(self._starts, node.end_byte, first) - first > int(construct is not None):
            for child in node.named_children:  # only if there are constructs in it
                self.visit(child)
        return self.read[key]

    def construct(self, node: Node | None, *kinds: str) -> Construct | None:
        """The construct that a node is, if it is of one of these kinds."""
        found = self.constructs.get(node.id) if node else None
        return found if found and found.kind in kinds else None

    def take(self, node: Node | None) -> str:
        """The text of a node, which is then not read as code."""
        if node is not None:
            self.read.setdefault(node.id, UNKNOWN)
        return self.text(node).strip("`")

    def word(self, construct: Construct, part: str = "name") -> str:
        """The text of a part, or the setting of that name. A `prefix` goes before a name."""
        written = self.take(construct.one(part))
        word = construct.settings.get(part, written)
        return construct.settings.get("prefix", "") + word if part == "name" and word else word

    def split(self, name: str) -> list[str]:
        """The parts of a qualified name."""
        return [part.strip().strip("`") for part in self.syntax.separator.split(name)]

    def type(self, node: Node | None, *, refers: bool = True) -> Expr:
        """An instance of the type that a node spells. With `refers`, that is a reference to it."""
        if node is None:
            return UNKNOWN
        construct = self.constructs.get(node.id)
        if construct and construct.kind.startswith("type."):
            if not refers:
                construct.settings["silent"] = ""
            return self.visit(node)
        parts = self.split(self.text(node))
        if parts[-1] and all(part.isidentifier() for part in parts if part):
            self.take(node)
            return self.instance(parts, (), last_name_at(node, parts) if refers else -1)
        self.take(node)
        return x.either(*[self.type(child, refers=refers) for child in node.named_children])

    def instance(self, parts: Sequence[str], args: tuple[Expr, ...] = (), at: int = -1) -> Expr:
        """An instance of a named type. The use is a reference, unless `at` is negative."""
        if len(parts) == 1 and parts[0] in self.generics:
            return self.generics[parts[0]]
        meaning = self.meaning(parts)
        if (variable := self.local(parts[0])) and len(parts) == 1:
            meaning = variable.value if isinstance(self.held(variable.value), x.Type) else meaning
        name = self.original_name(parts[0]) if len(parts) == 1 else parts[-1]
        if not name:
            return UNKNOWN
        named = Special(TypeName(meaning, name))
        if at >= 0:
            self.reference(named, at)
        return x.Of(named, args)

    def own_instance(self) -> Expr:
        """An instance of the type of the receiver, also in a static function."""
        return x.Var(x.SELF, self.owner.instance) if self.owner else UNKNOWN

    def passed(self, function: Node, index: int) -> Expr:
        """A parameter of a lambda, as the call that it is an argument of has it."""
        place = self.places.get(function.id)
        return x.Passed(place.call, place.position, index) if place else UNKNOWN

    def held(self, value: Expr) -> Expr:
        """What is in the slot that `value` is, as far as this file shows."""
        for _ in range(_MOST_SLOTS):
            if isinstance(value, Local):
                value = self.slots[value.index]
        return value

    def original_name(self, name: str) -> str:
        return self.imported.get(name, (name,))[-1]

    # Scopes.

    def local(self, name: str) -> Variable | None:
        """The variable of this name in the nearest block that has one."""
        return next((block[name] for block in reversed(self.blocks) if name in block), None)

    def bind(self, name: str, value: Expr, declared: Expr = UNKNOWN) -> None:
        """Give `name` a meaning until the open block ends."""
        self.blocks[-1][name] = Variable(self.slot(typed(declared, value)), declared)

    def unique_scope(self) -> str:
        """A new scope, whose key no edit outside the open definition changes."""
        around = self.outline[self.place].id
        self._scopes[around] += 1
        return f"{around}#{self._scopes[around]}"

    def enter_package(self, package: str) -> None:
        """Go on in `package`. Its imports are sought first, then it, then those with wildcards."""
        self.package, self.context = package, self.unique_scope()
        outer: list[Expr] = [x.Scope(self.module), Special(Package(package))]
        self.wildcards = self.context + STAR
        outer.append(x.Scope(self.wildcards))
        outer += (Special(Package(each)) for each in self.dialect.default_imports)
        for each in dict.fromkeys(outer):
            self.declare(self.context, OUTER, each)

    def introduce(self, construct: Construct, name: str, value: Expr, symbol: str = "") -> None:
        """Make a definition known by its name, to those that can see the place where it stands."""
        if construct.has("unnamed"):
            return
        if construct.has("local") or (self.in_code and not construct.has("global")):
            self.bind(name, value)
        elif self.owner and not self.in_code:
            self.add_member(self.owner, name, value, symbol)
        elif self.is_stub and "/libraries/" not in self.path:
            self.declare(self.dialect.prelude, name, value, symbol)
        elif self.dialect.top_level == "file" or construct.has("private"):
            self.declare(self.module, name, value, symbol)
        else:
            self.declare(self.dialect.named(name), self.package, value, symbol)

    def add_member(self, owner: Owner, name: str, value: Expr, symbol: str = "") -> None:
        """Give a type a member, from inside its body or from anywhere else."""
        if owner.scope:
            self.declare(owner.scope, name, value, symbol)
        else:
            added = Special(Added(owner.instance, value, self.path))
            self.declare(self.dialect.added(name), owner.name, added, symbol)

    @contextmanager
    def block(self) -> Iterator[None]:
        """Locals and type parameters that are bound inside are forgotten at its end."""
        generics = self.generics
        self.blocks.append({})
        yield
        self.blocks.pop()
        self.generics = generics

    @contextmanager
    def running(self, routine: Routine, *, sees_locals: bool = True) -> Iterator[None]:
        """The parameters and the code of a function or a lambda."""
        around, blocks, in_code = self.routine, self.blocks, self.in_code
        self.routine, self.in_code = routine, True
        self.blocks = [*blocks, routine.locals] if sees_locals else [routine.locals]
        yield
        self.routine, self.blocks, self.in_code = around, blocks, in_code

    @contextmanager
    def inside(self, owner: Owner, key: str, *, is_static: bool = False) -> Iterator[None]:
        """Where `self` is of the type of `owner`. `key` names the place, as a symbol's id does."""
        around, this, context = self.owner, self.this, self.context
        instance = x.Var(x.SELF, owner.instance)
        self.owner, self.this = owner, self.slot(x.TypeOf(instance) if is_static else instance)
        if self.dialect.implicit_self:
            self.context = f"{key}#"
            for each in self.this, x.TypeOf(owner.instance), x.Scope(context):
                self.declare(self.context, OUTER, each)
        yield
        self.owner, self.this, self.context = around, this, context

    def _is_taken(self, construct: Construct) -> bool:
        """Whether a construct around this one has read its name, as a call does a member's."""
        name = construct.one("name")
        return name is not None and name != construct.node and name.id in self.read
