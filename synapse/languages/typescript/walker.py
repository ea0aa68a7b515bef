"""All the state of one pass over a TypeScript or JavaScript file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Either,
    Expr,
    Function,
    Import,
    Local,
    Name,
    Scope,
    Special,
    either,
)
from synapse.facts.file import EdgeKind
from synapse.languages.builder import OpenDefinition
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Global, Required
from synapse.languages.typescript.nodes import FUNCTIONS
from synapse.languages.typescript.scopes import (
    Binding,
    Frame,
    GlobalFrame,
    Holder,
    Overloads,
    Owner,
    Results,
    WrappedHandler,
)
from synapse.languages.typescript.untyped import UNTYPED
from synapse.languages.walker import Syntax, Walker, summary

# The expressions whose handlers call `take_expected`.
TAKE_A_TYPE = FUNCTIONS | {"object", "array", "ternary_expression", "parenthesized_expression"}
_DECLARATION_FILE = re.compile(r"\.d\.[cm]?ts$")
_MOST_VALUES = 24  # that one name may collect from overloads and assignments


class ScriptWalker(Walker):
    """The handlers in this package's other modules read and change these fields."""

    untyped = UNTYPED

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        grammar = syntax.grammar.language
        self._read_file = syntax.handlers[grammar.id_for_node_kind("program", True) or 0]

        # What kind of file this is.
        self.is_typed = grammar.id_for_node_kind("type_annotation", True) is not None
        self.is_script = False  # no module: its top-level names are global
        self.is_component = False  # a Vue or Svelte file
        self.uses_tauri = b"@tauri-apps/api" in source

        # Where the walk is. `scope` restores these.
        self.frame = self.top = Frame(None, is_function=True)
        self.top.exports, self.top.private = path, path + "#"
        self.this: Expr = UNKNOWN
        self.owner: Owner | None = None  # collects what is assigned to members of `this`
        self.generics: tuple[str, ...] = ()  # all type parameters that are in scope
        self.results = Results()  # of the innermost function

        # `namespace` and `ambient` restore these.
        self.namespaces: tuple[str, ...] = ()  # the scopes of those that are open
        self.augmented: Expr | None = None  # the module that an open `declare module` names
        self.is_ambient = bool(_DECLARATION_FILE.search(path))  # there, all is exported

        # `holding` restores this.
        self.holder: Expr = UNKNOWN  # the module's variable whose value is being read

        # Of a component, whose template is read after its scripts.
        self.default_export: Expr = UNKNOWN  # its options or its class
        self.in_template = False  # nothing there is a symbol
        self.implied_this: Expr = UNKNOWN  # whose members the template names without `this`

        # What one handler leaves for the next.
        self.start = -1  # of the `export` or `declare` before the definition that comes next
        self.decorators: list[Node] = []  # those before the `export` of the next class
        self.overloads: Overloads | None = None  # the last signatures, if none had a body
        self.wrapped: WrappedHandler | None = None  # the function that comes next, if it is one
        self._expected: Expr = UNKNOWN  # see `value`

        # Collected for the end of the file.
        self.published: dict[Name, Binding] = {}  # the names of modules and namespaces
        self.global_frames: list[GlobalFrame] = []
        self.commonjs = Owner(Special(Required(Scope(path))))  # `module.exports`
        self.added: dict[Holder, Owner] = {}  # members that assignments add to a name
        self.exported_symbols: set[str] = set()
        self.exported_bindings: list[Binding] = []  # by name, maybe before they are declared

        # What was learnt on the way.
        self.callbacks: dict[Expr, list[Function]] = {}  # the methods in a variable's literal
        self.aliases: dict[Binding, Owner] = {}  # as after `const proto = Cart.prototype`
        self.narrows_members = False  # whether frames may have names such as `this.cart`
        self._anonymous: dict[int, int] = {}  # how many unnamed types each definition has

    def walk(self, root: Node) -> None:
        """Read the root as a `program`, even where it is an error node."""
        self._read_file(self, root)

    def value(self, node: Node | None, expected: Expr) -> Expr:
        """`visit`, where the code around says what type is expected."""
        if node is not None and expected is not UNKNOWN and node.type in TAKE_A_TYPE:
            self._expected = expected
        return self.visit(node)

    def take_expected(self) -> Expr:
        """The type that `value` was given for the node whose handler has just begun."""
        expected, self._expected = self._expected, UNKNOWN
        return expected

    def take_start(self, node: Node) -> int:
        """Where a definition starts, with the `export` or `declare` before it."""
        start, self.start = self.start, -1
        return node.start_byte if start < 0 else start

    def scope(self, is_function: bool = False) -> "_InnerScope":
        """For `with`: a new frame for a block, a function or a type."""
        return _InnerScope(self, is_function)

    @contextmanager
    def namespace(self, exports: str, private: str) -> Iterator[Frame]:
        """A frame whose names are declared in scopes of the project."""
        namespaces, augmented = self.namespaces, self.augmented
        with self.scope(is_function=True):
            self.frame.exports, self.frame.private = exports, private + "#"
            yield self.frame
        self.namespaces = namespaces
        self.augmented = augmented

    @contextmanager
    def ambient(self) -> Iterator[None]:
        """The inside of a `declare`."""
        was_ambient, self.is_ambient = self.is_ambient, True
        yield
        self.is_ambient = was_ambient

    @contextmanager
    def holding(self, variable: Binding) -> Iterator[None]:
        """The value of a variable that is a symbol."""
        holder, self.holder = self.holder, variable.expr
        yield
        self.holder = holder

    def call(self, call: Call, at: int, reserved: Local | None = None) -> Local:
        """A variable such as `Row = memo(() => …)` also depends on what its function calls."""
        if self.holder is not UNKNOWN and not self.caller and self.is_in_function():
            self.reference(call.callee, at)
        return super().call(call, at, reserved)

    def is_in_function(self) -> bool:
        """Whether any function is open, be it without a name."""
        return not self.function_frame().exports

    def function_frame(self) -> Frame:
        """The frame in which a `var` is declared."""
        frame = self.frame
        while not frame.is_function and frame.outer:
            frame = frame.outer
        return frame

    def find(self, name: str) -> Binding | None:
        """The innermost binding of a name in this file."""
        frame: Frame | None = self.frame
        while frame:
            if name in frame.names:
                return frame.names[name]
            frame = frame.outer
        return None

    def lookup(self, name: str) -> Expr:
        """What a name means here."""
        binding = self.find(name)
        return binding.expr if binding else self.global_name(name)

    def dotted(self, path: list[str]) -> Expr:
        """What a name and the members after it mean here."""
        expr = self.lookup(path[0])
        for name in path[1:]:
            expr = Attr(expr, name)
        return expr

    def global_name(self, name: str) -> Expr:
        """What a name means that this file does not declare."""
        if name == "exports":
            return self.commonjs.this
        found: Expr
        if name.removeprefix(n.TYPE) in n.PLATFORM:
            found = OUTSIDE
        elif name.startswith(n.TYPE):
            found = Name(n.AMBIENT + name, name)
        else:
            prefixes = (n.AMBIENT, n.SCRIPTS) if self.is_script else (n.AMBIENT,)
            found = Special(Global(prefixes, name, self.path))
        if self.is_component:
            found = self._in_component(name, found)
        for scope in self.namespaces:  # another block of the namespace may export it
            found = Cast(Name(scope, name), found)
        return found

    def _in_component(self, name: str, otherwise: Expr) -> Expr:
        if self.implied_this is not UNKNOWN:
            return Cast(Attr(self.implied_this, name), OUTSIDE if name[0] == "$" else otherwise)
        store = self.find(name[1:]) if name.startswith("$") else None  # Svelte's `$cart`
        return Cast(Attr(store.expr, "$value"), otherwise) if store else otherwise

    def use(self, name: str, at: int) -> Expr:
        """`lookup`, with a reference to what may be a symbol."""
        binding = self.find(name)
        expr = binding.expr if binding else self.global_name(name)
        if self.is_component and not binding and name[:1] == "$" and self.find(name[1:]):
            self.use(name[1:], at + 1)
        may_be_symbol = binding.visible if binding else expr is not OUTSIDE
        if may_be_symbol:
            self.reference(expr, at)
        return expr

    def bind(self, name: Node, value: Expr) -> None:
        """A parameter, or another name whose value is settled."""
        plain = value is UNKNOWN or value is OUTSIDE
        self.frame.names[self.text(name)] = Binding(value if plain else self.slot(value))

    def own(self, name: str, exported: bool = False, frame: Frame | None = None) -> Binding:
        """The binding that a declaration of `name` in this frame fills."""
        frame = frame or self.frame
        binding = frame.names.get(name)
        if binding is None or binding.slot is None:
            slot = self.reserve(binding.expr if binding else UNKNOWN)
            if frame.exports:
                key = Name(frame.exports if exported else frame.private, name)
                binding = self.published.setdefault(key, Binding(key, slot, visible=True))
            else:
                binding = Binding(slot, slot)
            frame.names[name] = binding
        return binding

    def held(self, binding: Binding) -> Expr:
        """The value that a binding has been given so far."""
        return self.slots[binding.slot.index] if binding.slot else binding.expr

    def add(self, binding: Binding, value: Expr) -> None:
        """Give a binding its value, or one more: an overload, or a merged declaration."""
        if binding.slot and value is not UNKNOWN:
            held = self.held(binding)
            if held is not UNKNOWN:
                earlier = held.options if type(held) is Either else (held,)
                value = Either((*earlier[: _MOST_VALUES - 1], value))
            self.fill(binding.slot, value)

    def call_in(self, result: Expr) -> Call | None:
        """The call that `result` is the result of, if it is one."""
        held = self.slots[result.index] if type(result) is Local else None
        return held if type(held) is Call else None

    def imported(self, specifier: Node) -> Import:
        """The module that a string names, which this file thereby imports."""
        module = Import(self.path, self.text(specifier)[1:-1])
        self.link(EdgeKind.IMPORTS, module, specifier.start_byte)
        return module

    def declare_members(self, scope: str, owner: Owner, prefix: str = "") -> None:
        """Declare what an owner has collected. A declared member wins over assignments to it."""
        for name, values in owner.members.items():
            for value in values:
                self.declare(scope, prefix + name, value)
        for name, values in owner.assigned.items():
            if name not in owner.members and (value := either(*values)) is not UNKNOWN:
                self.declare(scope, prefix + name, value)

    def anonymous_scope(self) -> str:
        """A scope for an unnamed type, which edits outside the open definition leave the same."""
        count = self._anonymous[self.place] = self._anonymous.get(self.place, 0) + 1
        return f"{self.outline[self.place].id}#{count}"

    def define_documented(
        self,
        name: str,
        kind: str,
        span: tuple[int, int],
        at: int,
        signature: str,
        *,
        qualifier: str = "",
        scoping: bool = True,
    ) -> OpenDefinition:
        """`define`, with the doc comment above the span."""
        doc = self.comment_above(span[0])
        return self.define(
            name,
            kind,
            span,
            at,
            signature=signature.rstrip(" \t\n;,{"),
            doc="" if doc.startswith("@") else summary(doc),
            tags=("deprecated",) if "@deprecated" in doc else (),
            qualifier=qualifier,
            scoping=scoping,
        )

    def reopen_last_function(self) -> OpenDefinition:
        """Enter the last definition again, for a further overload."""
        self._open.append((self.place, self.caller, self.prefix))
        self.place = self.caller = len(self.outline) - 1
        self.prefix = self.outline[-1].qualified_name + "."
        return OpenDefinition(self, self.outline[-1])

    def heading(self, start: int, node: Node, body: Node | None) -> str:
        """The text from `start` up to the body of `node`, or to its end."""
        return self.between(start, min(body.start_byte if body else node.end_byte, start + 1000))

    def key(self, node: Node | None) -> str:
        """The name of a property, without the quotes of a string."""
        text = self.text(node)
        if text[:1] in "\"'`":
            return text[1:-1]
        return " ".join(text.split()) if text[0] == "[" else text


class _InnerScope:
    """Enters a new frame, and undoes on leaving what its code said of `this` and of types."""

    __slots__ = ("frame", "generics", "owner", "results", "this", "walker")

    def __init__(self, walker: ScriptWalker, is_function: bool) -> None:
        self.walker = walker
        self.frame = walker.frame
        self.this = walker.this
        self.owner = walker.owner
        self.generics = walker.generics
        self.results = walker.results
        walker.frame = Frame(walker.frame, is_function)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        walker = self.walker
        walker.frame = self.frame
        walker.this = self.this
        walker.owner = self.owner
        walker.generics = self.generics
        walker.results = self.results
