"""Lexical scopes: what a name means at each point of a file."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Cast,
    Either,
    Expr,
    Local,
    Name,
    Positional,
)
from synapse.facts.file import Definition
from synapse.languages.typescript import names as n
from synapse.languages.walker import Syntax, Walker, summary

_VALUES = frozenset(
    {"function_declaration", "generator_function_declaration", "function_signature"}
)
_TYPES = frozenset({"interface_declaration", "type_alias_declaration"})
_BOTH = frozenset({"class_declaration", "abstract_class_declaration", "enum_declaration"})
_VARIABLES = frozenset({"lexical_declaration", "variable_declaration", "using_declaration"})
_NAMESPACES = frozenset({"internal_module", "module"})
_WRAPPERS = frozenset({"export_statement", "ambient_declaration"})
_DECLARING = _VALUES | _TYPES | _BOTH | _VARIABLES | _NAMESPACES | _WRAPPERS


class Binding:
    """A name. `expr` stands for it; `slot` holds its value, once its declaration has been read."""

    __slots__ = ("expr", "is_open", "members", "narrows", "slot", "symbol", "variable", "visible")

    def __init__(self, expr: Expr, slot: Local | None = None, visible: bool = False) -> None:
        self.expr, self.slot = expr, slot
        self.visible = visible  # it may be a symbol, so a use of it is a site
        self.symbol = ""  # of the function or type that it was declared as
        self.variable = ""  # the symbol of the module-level variable that it is
        self.members = ""  # the scope that merged declarations share
        self.is_open = False  # it has neither type nor value, so assignments say what it holds
        self.narrows: Binding | None = None  # the declared binding, if a test has narrowed it


class Frame:
    """The names of a block or a function; with `exports`, of a module or a namespace."""

    __slots__ = ("exports", "is_function", "names", "outer", "private")

    def __init__(self, outer: "Frame | None", is_function: bool = False) -> None:
        self.outer, self.is_function = outer, is_function
        self.names: dict[str, Binding] = {}
        self.exports = self.private = ""  # the scopes where its names are declared


class Scopes(Walker):
    """A block's names are bound before its statements are read, as JavaScript hoists them."""

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.is_typed = (
            syntax.grammar.language.id_for_node_kind("type_annotation", True) is not None
        )
        self.frame = self.top = Frame(None, is_function=True)
        self.top.exports, self.top.private = path, path + "#"
        self.global_scopes: tuple[str, ...] = (n.AMBIENT,)
        self.namespaces: list[str] = []  # the scopes of those that are open
        self.published: dict[Name, Binding] = {}
        self.start = -1  # of the `export` or `declare` before the definition that comes next
        self._counts: dict[int, int] = {}

    def find(self, name: str) -> Binding | None:
        frame: Frame | None = self.frame
        while frame:
            if name in frame.names:
                return frame.names[name]
            frame = frame.outer
        return None

    def lookup(self, name: str) -> Expr:
        binding = self.find(name)
        return binding.expr if binding else self.global_name(name)

    def global_name(self, name: str) -> Expr:
        found: Expr
        if name.removeprefix(n.TYPE) in n.PLATFORM:
            found = OUTSIDE
        elif name.startswith(n.TYPE):
            found = Name(n.AMBIENT + name, name)
        else:
            found = Positional(n.GLOBAL, (*self.global_scopes, name))
        for scope in self.namespaces:  # another block of the namespace may export it
            found = Cast(Name(scope, name), found)
        return found

    def use(self, name: str, at: int) -> Expr:
        """`lookup`, with a reference to what may be a symbol."""
        binding = self.find(name)
        expr = binding.expr if binding else self.global_name(name)
        if binding.visible if binding else expr is not OUTSIDE:
            self.reference(expr, at)
        return expr

    def bind(self, name: str, value: Expr) -> None:
        """A parameter, or another name whose value is settled."""
        plain = value is UNKNOWN or value is OUTSIDE
        self.frame.names[name] = Binding(value if plain else self.slot(value))

    def bind_import(self, name: str, base: Expr, member: str = "") -> None:
        """`name` as a value and as a type: `base`, or its `member`."""
        value, as_type = (
            (Attr(base, member), Attr(base, n.TYPE + member)) if member else (base, base)
        )
        self.frame.names[name] = Binding(value, visible=True)
        self.frame.names[n.TYPE + name] = Binding(as_type, visible=True)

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
        return self.slots[binding.slot.index] if binding.slot else binding.expr

    def add(self, binding: Binding, value: Expr) -> None:
        """Give a binding its value, or one more: an overload, or a merged declaration."""
        if binding.slot and value is not UNKNOWN:
            held = self.held(binding)
            if held is not UNKNOWN:
                earlier = held.options if type(held) is Either else (held,)
                value = Either((*earlier[:23], value))
            self.fill(binding.slot, value)

    def hoist(self, statements: Sequence[Node], exported: bool = False) -> None:
        for node in statements:
            kind = node.type
            if kind == "expression_statement" and self.frame.exports and self.is_typed:
                self.hoist(node.named_children[:1], exported)  # as a namespace may be parsed
            elif kind not in _DECLARING:
                continue
            elif kind in _WRAPPERS:
                named = kind == "export_statement" and not has_token(node, "default")
                self.hoist(node.named_children, exported or named)
            elif kind in _VARIABLES:
                frame = self.function_frame() if kind == "variable_declaration" else self.frame
                for declarator in node.named_children:
                    for target in bound_names(declarator.child_by_field_name("name")):
                        self.own(self.text(target), exported, frame)
            else:
                name = self.text(node.child_by_field_name("name")).partition(".")[0]
                if kind not in _TYPES:
                    self.own(name, exported).visible = True
                if kind in _TYPES or kind in _BOTH:
                    self.own(n.TYPE + name, exported).visible = True

    def function_frame(self) -> Frame:
        frame = self.frame
        while not frame.is_function and frame.outer:
            frame = frame.outer
        return frame

    def anonymous_scope(self) -> str:
        """A scope for an unnamed type, which edits outside the open definition leave the same."""
        count = self._counts[self.place] = self._counts.get(self.place, 0) + 1
        return f"{self.outline[self.place].id}#{count}"

    def take_start(self, node: Node) -> int:
        start, self.start = self.start, -1
        return node.start_byte if start < 0 else start

    def begin(
        self,
        name: str,
        kind: str,
        span: tuple[int, int],
        at: int,
        signature: str,
        qualifier: str = "",
        scoping: bool = True,
    ) -> Definition:
        """`open`, with the doc comment above the span."""
        doc = self.comment_above(span[0])
        return self.open(
            name,
            kind,
            span,
            at,
            signature=signature.rstrip(" \t\n;,{"),
            doc="" if doc.startswith("@") else summary(doc),
            tags=("deprecated",) * ("@deprecated" in doc),
            qualifier=qualifier,
            scoping=scoping,
        )

    def heading(self, start: int, node: Node, body: Node | None) -> str:
        """The text from `start` up to the body of `node`, or to its end."""
        return self.between(start, min(body.start_byte if body else node.end_byte, start + 1000))

    def key(self, node: Node | None) -> str:
        """The name of a property, without the quotes of a string."""
        text = self.text(node)
        if text[:1] in "\"'`":
            return text[1:-1]
        return " ".join(text.split()) if text[0] == "[" else text


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


def operands(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first_operand(node: Node | None) -> Node | None:
    if node is not None:
        for child in node.named_children:
            if not child.is_extra:
                return child
    return None


def bound_names(pattern: Node | None) -> Iterator[Node]:
    """The identifiers that a destructuring pattern binds."""
    if pattern is None:
        return
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif kind == "pair_pattern":
        yield from bound_names(pattern.child_by_field_name("value"))
    elif kind.endswith("assignment_pattern"):
        yield from bound_names(pattern.child_by_field_name("left"))
    elif kind.endswith("_pattern"):
        for child in pattern.named_children:
            yield from bound_names(child)
