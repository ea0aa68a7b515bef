"""The state of one pass over a Python file, and the ways into its scopes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

from msgspec import Struct
from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Local, Name
from synapse.languages.python.untyped import UNTYPED
from synapse.languages.walker import Syntax, Walker

Names = dict[str, Expr]
Deferred = list[Callable[[], None]]

_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$|(?:^|/)tests/")


class PythonWalker(Walker):
    """Local names are followed in source order. Names at module level are declarations instead,
    since other files see them."""

    untyped = UNTYPED

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        module = cast(int, syntax.grammar.language.id_for_node_kind("module", True))
        self._read_module = syntax.handlers[module]
        self.is_test_file = bool(_TEST_FILE.search(path))

        # Where the walker is.
        self.frame: Frame | None = None  # the innermost local names; `None` at module level
        self.owner = ClassBody(UNKNOWN)  # the innermost class
        self.function = FunctionBody(None)  # the innermost function
        self.deferred: Deferred | None = None  # bodies to read when that class or function ends
        self.in_header = False  # among the decorators or the defaults of the open definition

        # The module's names.
        self.bound: set[str] = set()  # all that it binds
        self.defined: set[str] = set()  # its functions and classes that are under no condition
        self.variables: dict[str, str] = {}  # its variables, with their ids
        self.imported: dict[str, str] = {}  # a name in any scope, and the dotted name it imports
        self.packages: set[str] = set()  # the names that its imports lead through
        self.stars: list[Expr] = []  # the modules of its `import *`s
        self.reexports: list[str] = []  # what it imports in order to pass it on
        self.exported: list[str] | None = None  # the strings of `__all__`
        self.exports_computed = b"__all__." in source  # whether `__all__` holds more than those

        # Left for later in the file.
        self.overloads: dict[str, list[Node]] = {}  # `@overload`s that await their implementation
        self.builtin_uses: list[BuiltinUse] = []  # sites only if the module binds their names

        self.without_type: set[int] = set()  # the slots of such parameters, and of their members
        self.narrows_attributes = False  # most files never do, and are spared the search

    def walk(self, root: Node) -> None:
        """Read the file with `on_module`, even if its root is an error node."""
        self._read_module(self, root)

    def lookup(self, name: str) -> Expr:
        """What `name` means here."""
        frame = self.frame
        while frame:
            found = frame.names.get(name)
            if found is not None:
                return found
            frame = frame.outer
        return Name(self.path, name)

    def bind(self, name: str, value: Expr) -> None:
        """Let `name` mean `value` from here on."""
        frame = self.frame
        if frame is None:
            self.declare(self.path, name, value)
            self.bound.add(name)
        elif name not in frame.globals:
            frame.names[name] = value if value is UNKNOWN else self.slot(value)
            if frame.scope:
                self.declare(frame.scope, name, value)

    def original_name(self, name: str) -> str:
        """`Optional` for `t.Optional`, and for whatever `Optional` was imported as."""
        return self.imported.get(name, name).rpartition(".")[2]

    def last_name(self, node: Node | None) -> str:
        """`original_name` for the text of a node."""
        return self.original_name(self.text(node))

    def is_starred(self, item: Node) -> bool:
        """Whether an item of a list or a call is unpacked. A repair may have blanked its star."""
        return b"*" in self.source[item.start_byte - 1 : item.start_byte + 1]

    def closure(self) -> Frame | None:
        """The frame that a function defined here can see, which is never a class body."""
        frame = self.frame
        while frame and frame.scope:
            frame = frame.outer
        return frame

    def inside(self, frame: Frame | None) -> _InFrame:
        """For `with`: look names up in `frame`, and bind them there."""
        return _InFrame(self, frame, self.frame)

    def inside_function(self, function: FunctionBody, frame: Frame, at: Position) -> _InFunction:
        """For `with`: go back into a function that was defined earlier, to read its body."""
        here = Position(self.place, self.caller, self.prefix)
        outside = _Whereabouts(here, self.frame, self.function, self.deferred)
        return _InFunction(self, _Whereabouts(at, frame, function, function.nested), outside)

    @contextmanager
    def inside_class(self, owner: ClassBody) -> Iterator[None]:
        """Let `owner` be the class whose body and methods are read."""
        outer_owner, outer_deferred = self.owner, self.deferred
        self.owner, self.deferred = owner, owner.methods
        yield
        self.owner, self.deferred = outer_owner, outer_deferred

    @contextmanager
    def called_from_outside(self) -> Iterator[None]:
        """Give calls to the code around the open definition, where decorators and defaults run."""
        inner, self.caller = self.caller, self.outer_caller
        was_in_header, self.in_header = self.in_header, True
        yield
        self.caller, self.in_header = inner, was_in_header


class Frame(Struct, eq=False):
    """The names of a function, a lambda, a comprehension or a class body."""

    outer: Frame | None
    scope: str = ""  # of the members, if this is a class body
    is_enumeration: bool = False
    receiver: str = ""  # the name of the first parameter, if this is a method
    names: Names = {}
    declared: Names = {}  # annotations, which outlast assignments
    globals: set[str] = set()  # the names of its `global` statements


class ClassBody(Struct):
    """What is known of a class while it is read."""

    instance: Expr
    inherits: bool = False
    name: str = ""
    methods: Deferred = []  # their bodies, read after the class's own
    members: set[str] = set()  # the names of its methods and inner classes
    fields: dict[str, list[Expr]] = {}  # what is assigned to `self.name`
    field_types: Names = {}  # the annotations of those assignments


class FunctionBody(Struct):
    """What is known of a function while its body is read."""

    receiver: Expr | None  # `self` or `cls`, of this function or of the method around it
    returned: list[Expr] = []
    yielded: list[Expr] = []
    nested: Deferred = []  # the bodies of the functions inside, read after its own


class Position(Struct, frozen=True, gc=False):
    """The `Builder`'s fields of the same names, as they are inside some definition."""

    place: int
    caller: int
    prefix: str


class BuiltinUse(Struct, frozen=True, gc=False):
    """A use of a built-in's name: a `Name`, or the slot of its call."""

    name: str
    used: Name | Local
    owner: int  # the place in the outline of the definition that it is in
    offset: int


class _InFrame(Struct):
    walker: PythonWalker
    frame: Frame | None
    outer: Frame | None

    def __enter__(self) -> None:
        self.walker.frame = self.frame

    def __exit__(self, *_: object) -> None:
        self.walker.frame = self.outer


class _Whereabouts(Struct):
    """All that differs between the inside of a function and the code around it."""

    position: Position
    frame: Frame | None
    function: FunctionBody
    deferred: Deferred | None

    def move(self, walker: PythonWalker) -> None:
        at = self.position
        walker.place, walker.caller, walker.prefix = at.place, at.caller, at.prefix
        walker.frame, walker.function, walker.deferred = self.frame, self.function, self.deferred


class _InFunction(Struct):
    walker: PythonWalker
    inside: _Whereabouts
    outside: _Whereabouts

    def __enter__(self) -> None:
        self.inside.move(self.walker)

    def __exit__(self, *_: object) -> None:
        self.outside.move(self.walker)
