"""All the state of one pass over a Rust file. The handlers of its nodes are in other modules."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node, Parser

from synapse.facts.expressions import UNKNOWN, Expr, Special, Type
from synapse.facts.file import PRELUDE
from synapse.languages.rust.comments import module_doc
from synapse.languages.rust.forms import Path, Private
from synapse.languages.walker import Syntax, Walker

_IGNORED = frozenset({"lifetime", "line_comment", "block_comment", "attribute_item"})
_FOLDER_OWNERS = frozenset({"mod.rs", "lib.rs", "main.rs"})
_MARGIN = 8  # bytes that the text after a macro's arguments may need beyond the end of the source


class Holder(NamedTuple):
    """The trait or `impl` block whose members are being read."""

    scope: str
    generics: tuple[str, ...]
    qualifier: str = ""  # of an `impl`: what goes before the names of its members
    implemented: Expr = UNKNOWN  # the trait of an `impl`
    reference: str = ""  # `&` or `&mut`, if an `impl` is for one
    declared: Type | None = None  # of a trait: the trait itself


class Borrow(NamedTuple):
    """The kind of reference that a local name holds, for as long as it is bound to `value`."""

    value: Expr | None
    kind: str


class RustWalker(Walker):
    """Visiting an expression gives its value, and visiting a type gives an instance of it."""

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)

        self.is_stub = path.startswith(PRELUDE)

        # Modules and blocks.
        self.scope = path  # of the innermost module, or block that has items
        self.in_plain_block = False  # which gets a scope as soon as it is seen to have items
        self.imports: dict[str, tuple[str, ...]] = {}  # the path of each imported name
        self._scope_counts: Counter[str] = Counter()
        # Where `mod` items look. A crate's root may have any name, so that is the second guess.
        file = posixpath.basename(path)
        self.folders = [""] if file in _FOLDER_OWNERS else [file.rpartition(".")[0], ""]

        # The item that is being read.
        self.attributes: list[Node] = []
        self.doc_start = -1  # the offset of its doc comment, if it has one
        self.holder: Holder | None = None  # if it is a member
        self.trait = ""  # the name of the trait that is being implemented or declared
        # `Self`, type parameters, and those of their associated types that are known here.
        self.generics: dict[str, Expr] = {}
        self.unread_bounds: dict[str, list[Node]] = {}  # by the type that they bound

        # The body of a function.
        self.locals: dict[str, Expr] = {}
        self.borrows: dict[str, Borrow] = {}
        self.undecided: set[Expr] = set()  # locals whose types a later statement settles

        # The arguments of macros, which are parsed again from a copy of the source.
        self.macros: list[str] = []  # those whose arguments are being read, innermost last
        self.parser = Parser(syntax.grammar.language)
        self.scratch = bytearray(source) + bytes(_MARGIN)

    def walk(self, root: Node) -> None:
        self.outline[0].doc = module_doc(self.source)
        self.statements(root.named_children)

    def statements(self, nodes: Iterable[Node]) -> Expr:
        """Visit each with the attributes and comments before it, and give the value of the last."""
        value: Expr = UNKNOWN
        attributes: list[Node] = []
        doc_start = -1
        for node in nodes:
            kind = node.type
            if kind == "line_comment" or kind == "block_comment":
                if doc_start < 0 and self.source.startswith((b"///", b"/**"), node.start_byte):
                    doc_start = node.start_byte
            elif kind == "attribute_item":
                attributes.append(node)
            else:
                self.attributes, self.doc_start = attributes, doc_start
                value = self.visit(node)
                attributes, doc_start = [], -1
        self.attributes, self.doc_start = [], -1
        return value

    def local_names(self) -> "_LocalNames":
        """For `with`: the names that are bound inside are forgotten after it."""
        return _LocalNames(self)

    def block(self) -> "_Block":
        """For `with`: as `local_names`, and the items that are declared inside are too."""
        return _Block(self)

    @contextmanager
    def item(self) -> Iterator[None]:
        """An item may set its own type parameters, locals, holder and trait."""
        generics, names, holder, trait = self.generics, self.locals, self.holder, self.trait
        yield
        self.generics, self.locals, self.holder, self.trait = generics, names, holder, trait

    @contextmanager
    def inline_module(self, name: str, folders: list[str]) -> Iterator[str]:
        """Enter `mod name { }`, whose own `mod` items look in `folders`. Gives its scope."""
        scope, outer_folders, in_plain_block = self.scope, self.folders, self.in_plain_block
        self.scope, self.folders, self.in_plain_block = self.inner_scope(name), folders, False
        yield self.scope
        self.scope, self.folders, self.in_plain_block = scope, outer_folders, in_plain_block

    @contextmanager
    def macro_arguments(self, name: str) -> Iterator[None]:
        """Enter the arguments of the macro `name`."""
        self.macros.append(name)
        yield
        self.macros.pop()

    def inner_scope(self, name: str) -> str:
        """A new scope inside the present one, whose key edits elsewhere in the file leave alone."""
        key = f"{self.scope}\0{name}"
        self._scope_counts[key] += 1
        return f"{key} {self._scope_counts[key]}"

    def provide(self, node: Node, name: str, value: Expr, symbol: str = "") -> None:
        """Declare the item `node` in the present scope, as visible as it says it is."""
        if self.visibility(node) in ("", "pub(self)"):
            value = Special(Private(value))
        self.declare(self.scope, name, value, symbol)

    def named(self, space: str, *segments: str) -> Special:
        """What a path means here, in one of the namespaces."""
        return Special(Path(self.scope, space, segments))

    def name(self, node: Node | None) -> str:
        """An identifier, without the mark of a raw one."""
        return self.text(node).removeprefix("r#")

    def name_of(self, node: Node) -> str:
        """The name of an item, a variant or a field."""
        return self.name(node.child_by_field_name("name"))

    def visibility(self, node: Node) -> str:
        """Such as `pub(crate)`, or nothing."""
        return self.text(node.child(0)) if self.source.startswith(b"pub", node.start_byte) else ""

    def marks(self) -> list[str]:
        """The attributes of the present item, without their brackets."""
        return [self.text(attribute)[2:-1].strip() for attribute in self.attributes]


def parts(node: Node | None) -> list[Node]:
    """The children that count: no lifetimes, comments or attributes."""
    return [child for child in node.named_children if child.type not in _IGNORED] if node else []


class _LocalNames:
    __slots__ = ("_outer", "_walker")

    def __init__(self, walker: RustWalker) -> None:
        self._walker, self._outer = walker, walker.locals

    def __enter__(self) -> None:
        self._walker.locals = dict(self._outer)

    def __exit__(self, *_: object) -> None:
        self._walker.locals = self._outer


class _Block:
    __slots__ = ("_in_plain_block", "_locals", "_scope", "_walker")

    def __init__(self, walker: RustWalker) -> None:
        self._walker = walker
        self._locals = walker.locals
        self._scope = walker.scope
        self._in_plain_block = walker.in_plain_block

    def __enter__(self) -> None:
        self._walker.locals = dict(self._locals)
        self._walker.in_plain_block = True

    def __exit__(self, *_: object) -> None:
        self._walker.locals = self._locals
        self._walker.scope = self._scope
        self._walker.in_plain_block = self._in_plain_block
