"""The state of one pass over a file of Java or C#, and the scopes that change it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTER,
    UNKNOWN,
    Cast,
    Expr,
    Of,
    Special,
    Type,
    Var,
    form_of,
)
from synapse.facts.file import PRELUDE
from synapse.languages.builder import Argument
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import (
    InNamespace,
    InType,
    LibraryType,
    Method,
    SuperOf,
    TypeName,
)
from synapse.languages.walker import Syntax, Walker


class NominalWalker(Walker):
    """What both languages keep track of. Each adds how it spells a type."""

    dialect: ClassVar[v.Dialect]
    annotation_tags: ClassVar[Mapping[str, str]]  # the tag that each annotation gives
    target_typed: ClassVar[frozenset[str]]  # the nodes that take their type from their place

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.is_stub = path.startswith(PRELUDE)  # the file describes a library
        self.is_core_stub = (
            self.is_stub and "/libraries/" not in path
        )  # and that is the standard one
        self.context = self.module + "#"  # from where names are looked up
        self.namespace = ""  # the open namespace or package
        self.owner: Type | None = None  # the type whose members are being read; none in code
        self.this: Expr = UNKNOWN  # an instance of the innermost type
        self.names: dict[str, Expr] = {}  # locals; behind `NESTED`, type parameters and local types
        self.hidden: list[tuple[str, Expr | None]] = []  # what each binding replaced in `names`
        self.returns: Expr = UNKNOWN  # the declared result of the open function
        self.returned: list[Expr] = []  # what its `return` statements have given so far
        self._expected: Expr | Argument = UNKNOWN  # on its way from `value` to a handler
        self._uses: Counter[str] = Counter()  # of each key that `unique` was given
        self.string = Of(self.named((*self.dialect.core, "String"), self.module))
        self.boolean = v.builtin(self.dialect.boolean)

    def type(self, node: Node | None, refers: bool = True) -> Expr:
        """An instance of the type that `node` spells, or `UNKNOWN` for `var`.

        Without `refers`, naming it is no reference: the caller makes another kind of edge.
        """
        raise NotImplementedError

    def value(self, node: Node | None, expected: Expr | Argument) -> Expr:
        """`visit`, in a place whose type is known. A lambda, for one, takes its own from it."""
        if node is not None and node.type in self.target_typed:
            self._expected = expected
        return self.visit(node)

    def take_expected(self) -> Expr | Argument:
        """The place of the node in hand. Each handler of a `target_typed` node calls this first."""
        expected, self._expected = self._expected, UNKNOWN
        return expected

    def name(self, node: Node | None) -> str:
        """An identifier, without the `@` that lets C# use a keyword as one."""
        return self.text(node).lstrip("@")

    def unique(self, key: str) -> str:
        """`key` with a number that no edit elsewhere in the file changes."""
        self._uses[key] += 1
        return f"{key}#{self._uses[key]}"

    def bind(self, name: str, value: Expr) -> None:
        """Give `name` a meaning until the open block ends."""
        self.hidden.append((name, self.names.get(name)))
        self.names[name] = value

    def local(self, name: Node | None, declared: Expr, value: Expr = UNKNOWN) -> None:
        """Bind a variable, with its declared type and its first value where those are known."""
        if declared is UNKNOWN:
            held = value
        else:
            held = declared if value is UNKNOWN else Cast(declared, value)
        self.bind(self.name(name), self.slot(held))

    def named(self, parts: Sequence[str], context: str = "") -> Expr:
        """The type of a dotted name."""
        if self.is_core_stub:
            return Special(LibraryType(parts[-1]))
        return Special(TypeName(context or self.context, tuple(parts)))

    def instance(self, parts: Sequence[str], args: tuple[Expr, ...], at: int) -> Expr:
        """An instance of a named type. The use is a reference, unless `at` is negative."""
        found = self.names.get(v.NESTED + parts[0]) if len(parts) == 1 else None
        if type(found) is Var:
            return found
        found = found or self.named(parts)
        if at >= 0:
            self.reference(found, at)
        return Of(found, args)

    def method(self, name: str, receiver: Expr | None = None) -> Expr:
        """The callee of `receiver.name(…)`, or of a bare `name(…)`."""
        held = None if receiver is None else self.slot(receiver)
        on_super = receiver is not None and form_of(receiver, SuperOf) is not None
        return Special(Method(self.context, name, held, on_super))

    def enter_namespace(self, context: str, namespace: str, outer: str = "") -> None:
        """Go on in `namespace`, to the end of the file or of `keeping_namespace`."""
        self.declare(context, OUTER, Special(InNamespace(outer, namespace)))
        self.context, self.namespace = context, namespace

    def block(self) -> "Block":
        """For `with`: names that are bound inside are forgotten at its end."""
        return Block(self)

    @contextmanager
    def keeping_namespace(self) -> Iterator[None]:
        """Namespaces that are entered inside are left at its end."""
        context, namespace = self.context, self.namespace
        yield
        self.context, self.namespace = context, namespace

    @contextmanager
    def members_of(self, own: Type) -> Iterator[None]:
        """The body of a type."""
        context, owner, this = self.context, self.owner, self.this
        instance = Of(own, tuple([self.names[v.NESTED + name] for name in own.generics]))
        self.context, self.owner, self.this = own.symbol or own.scope, own, self.slot(instance)
        self.declare(self.context, OUTER, Special(InType(context, instance)))
        with self.block():
            yield
        self.context, self.owner, self.this = context, owner, this

    @contextmanager
    def returning(self, declared: Expr) -> Iterator[list[Expr]]:
        """The body of a function or a lambda. Gives the list of what it returns."""
        returns, returned = self.returns, self.returned
        self.returns, self.returned = declared, []
        yield self.returned
        self.returns, self.returned = returns, returned

    @contextmanager
    def outside_members(self) -> Iterator[None]:
        """Code, where a type or a function that is defined is local and no member."""
        owner, self.owner = self.owner, None
        yield
        self.owner = owner

    @contextmanager
    def initialising(self, field: str) -> Iterator[None]:
        """The first value of a field. What is defined there has the field's name in its own."""
        prefix, self.prefix = self.prefix, f"{self.prefix}{field}."
        yield
        self.prefix = prefix


class Block:
    """What `NominalWalker.block` gives. It is a class because blocks are many."""

    __slots__ = ("_count", "_walker")

    def __init__(self, walker: NominalWalker) -> None:
        self._walker, self._count = walker, len(walker.hidden)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        hidden, names = self._walker.hidden, self._walker.names
        while len(hidden) > self._count:
            name, before = hidden.pop()
            if before is None:
                del names[name]
            else:
                names[name] = before
