"""Python's scopes: what a name means at each point of a file."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Name, either
from synapse.languages.walker import Syntax, Walker


class Frame:
    """The names of a function, a lambda, a comprehension or a class body."""

    __slots__ = ("declared", "globals", "is_enumeration", "names", "outer", "receiver", "scope")

    def __init__(self, outer: "Frame | None", scope: str = "") -> None:
        self.outer = outer
        self.scope = scope  # of the members, if this is a class body
        self.is_enumeration = False
        self.receiver = ""  # the name of the first parameter, if this is a method
        self.names: dict[str, Expr] = {}
        self.declared: dict[str, Expr] = {}  # annotations, which outlast assignments
        self.globals: set[str] = set()

    def closure(self) -> "Frame | None":
        """What a function defined here can see, which is never a class body."""
        frame: Frame | None = self
        while frame and frame.scope:
            frame = frame.outer
        return frame


class Scopes(Walker):
    """Local names are followed in source order. At module level `frame` is `None`, and names are
    declarations, since other files see them."""

    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self.frame: Frame | None = None
        self.bound: set[str] = set()  # at module level
        self._defined: set[str] = set()
        self.imported: dict[str, str] = {}  # a local name, and the dotted name that it imports

    def lookup(self, name: str) -> Expr:
        frame = self.frame
        while frame:
            found = frame.names.get(name)
            if found is not None:
                return found
            frame = frame.outer
        return Name(self.path, name)

    def bind(self, name: str, value: Expr) -> None:
        frame = self.frame
        if frame is None:
            self.declare(self.path, name, value)
            self.bound.add(name)
        elif name not in frame.globals:
            frame.names[name] = value if value is UNKNOWN else self.slot(value)
            if frame.scope:
                self.declare(frame.scope, name, value)

    def supersede(self, name: str, definition: Node) -> None:
        """A module-level definition that always runs replaces the earlier ones of its name."""
        start = definition.start_byte
        if self.frame is None and (not start or self.source[start - 1] == ord("\n")):
            if name in self._defined:
                self.retract(self.path, name)
            self._defined.add(name)

    def last_name(self, node: Node | None) -> str:
        """`Optional` for `t.Optional`, and for whatever `Optional` was imported as."""
        text = self.text(node)
        return self.imported.get(text, text).rpartition(".")[2]

    def branches(self, blocks: list[tuple[Node | None, dict[str, Expr]]], exhaustive: bool) -> None:
        """Visit blocks of which one runs, each with its narrowed names, and join what they bind."""
        frame = self.frame
        if frame is None:
            for block, _ in blocks:
                self.children(block)
            return
        before = frame.names
        ends = [] if exhaustive else [before]
        for block, narrowed in blocks:
            frame.names = before | narrowed
            self.children(block)
            if not leaves(block):
                ends.append(_widened(frame.names, narrowed, before))
        frame.names = joined = ends[0] if ends else before
        for names in ends[1:]:
            if names != joined:
                for name, value in names.items():
                    held = joined.setdefault(name, value)
                    if held is not value:
                        merged = either(held, value)
                        joined[name] = merged if merged is UNKNOWN else self.slot(merged)


def leaves(block: Node | None) -> bool:
    """Whether control never runs off the end of `block`."""
    if block is None or not block.named_child_count:
        return False
    return block.named_child(block.named_child_count - 1).type in _JUMPS


def _widened(
    names: dict[str, Expr], narrowed: dict[str, Expr], before: dict[str, Expr]
) -> dict[str, Expr]:
    """`names` at the end of a block, where what its condition had `narrowed` holds no longer."""
    for name, value in narrowed.items():
        if names.get(name) is value:
            del names[name]
            if name in before:
                names[name] = before[name]
    return names


_JUMPS = frozenset({"return_statement", "raise_statement"})
