"""Collects the facts of one file while an extractor reads it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import astuple, replace

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Call, Expr, Local
from synapse.facts.file import Body, Declaration, Definition, EdgeKind, Facts
from synapse.facts.text import line_starts, measure
from synapse.languages.generated import is_generated
from synapse.model.ids import FUNCTION_KINDS, MODULE_NAME, format_id
from synapse.model.records import Diagnostic

_LONGEST_SUMMARY = 240
_BRACKET_BREAK = re.compile(r"(?<=[(\[])\n\s*|,?\n\s*+(?=[)\]])")
_MOST_INLINED = 24  # slots that one declaration may take in
_LEAVES = frozenset(
    {x.Unknown, x.Outside, x.Name, x.Import, x.Scope, x.Given, str, int, bool, type(None)}
)
_OF_THE_MODULE = EdgeKind.IMPORTS, EdgeKind.EXPORTS
_CALLS, _REFERENCES = int(EdgeKind.CALLS), int(EdgeKind.REFERENCES)


class Builder:
    """Definitions are opened and closed in source order; sites belong to those that are open."""

    def __init__(self, path: str, source: bytes) -> None:
        self.path, self.source = path, source
        self.module = format_id(path, MODULE_NAME, "module")
        self.outline = [
            Definition(self.module, MODULE_NAME, MODULE_NAME, "module", -1, 0, len(source), 0)
        ]
        self.outline_only = False  # whether code that defines nothing may be passed over
        self.slots: list[Expr] = []
        self.place = 0  # in the outline, of the innermost open definition
        self.caller = 0  # of the innermost open function, else the module
        self.prefix = ""  # of the qualified names that are opened next
        self.implied_calls: list[Call] = []  # that pass arguments but are no sites: decorators
        self.stores: list[tuple[Expr, Expr]] = []  # an attribute or a variable, and what it gets
        self._open: list[tuple[int, int, str]] = []
        self._ordinals: dict[tuple[str, str], int] = {}
        self._shared: dict[Expr, Local] = {}
        self._declarations: list[tuple[str, str, Expr, str]] = []
        self._sites: list[tuple[int, int, int]] = []
        self._offsets: list[int] = []
        self._inlined = 0

    def define(
        self,
        name: str,
        kind: str,
        span: tuple[int, int],
        name_start: int,
        *,
        signature: str = "",
        doc: str = "",
        tags: Iterable[str] = (),
        qualifier: str = "",
        scoping: bool = True,
        member: bool = True,
    ) -> "OpenDefinition":
        """Start a definition, which lasts as long as the `with` that it is given to.

        Its id is final; its other fields may be set until `finish`.

        `qualifier` goes before the name, as the receiver of a Go method does. Without `scoping`,
        the definitions inside do not get its name. Without `member`, it gets no `MEMBER_OF` edge
        to the definition around it.
        """
        name = name or "_"  # the grammar made up a missing name
        qualified = f"{self.prefix}{qualifier}.{name}" if qualifier else self.prefix + name
        ordinal = self._ordinals[qualified, kind] = self._ordinals.get((qualified, kind), -1) + 1
        definition = Definition(
            format_id(self.path, qualified, kind, ordinal),
            name,
            qualified,
            kind,
            self.place,
            span[0],
            span[1],
            name_start,
            summary_line(_BRACKET_BREAK.sub("", signature) if "\n" in signature else signature),
            summary_line(doc),
            tuple(tags),
        )
        around = self.outline[self.place].id if self.place and member else ""
        self._open.append((self.place, self.caller, self.prefix))
        self.place = len(self.outline)
        self.outline.append(definition)
        if around:
            self.link(EdgeKind.MEMBER_OF, x.Scope("", around))
        if kind in FUNCTION_KINDS:
            self.caller = self.place
        if scoping:
            self.prefix = qualified + "."
        return OpenDefinition(self, definition)

    @property
    def outer_caller(self) -> int:
        """`caller` as it was before the last `define`: where decorators and defaults run."""
        return self._open[-1][1]

    def close(self) -> None:
        self.place, self.caller, self.prefix = self._open.pop()

    def declare(self, scope: str, name: str, value: Expr, symbol: str = "") -> None:
        """Make `name` visible to the project. `value` may use slots that are filled later."""
        self._declarations.append((scope, name, value, symbol))

    def retract(self, scope: str, name: str) -> None:
        """Take back what has been declared as `name` so far."""
        self._declarations = [d for d in self._declarations if d[:2] != (scope, name)]

    def slot(self, expr: Expr) -> Local:
        """`expr`, evaluated once. Equal expressions share a slot."""
        if type(expr) is Local:
            return expr
        local = self._shared.get(expr)
        if local is None:
            local = self._shared[expr] = Local(len(self.slots))
            self.slots.append(expr)
        return local

    def reserve(self, expr: Expr = UNKNOWN) -> Local:
        """A slot of its own, to `fill` later: a hoisted name, or a call whose lambdas need it."""
        self.slots.append(expr)
        return Local(len(self.slots) - 1)

    def fill(self, local: Local, expr: Expr) -> None:
        self.slots[local.index] = expr

    def call(self, call: Call, at: int, reserved: Local | None = None) -> Local:
        """A call site whose name starts at the offset `at`. Gives its result."""
        if reserved is None:
            reserved = Local(len(self.slots))
            self.slots.append(call)
        else:
            self.slots[reserved.index] = call
        self._sites.append((_CALLS, self.caller, reserved.index))
        self._offsets.append(at)
        return reserved

    def reference(self, expr: Expr, at: int) -> Local:
        """A use without a call. It is an edge only if `expr` turns out to be a symbol."""
        local = self.slot(expr)
        self._sites.append((_REFERENCES, self.place, local.index))
        self._offsets.append(at)
        return local

    def link(self, kind: EdgeKind, target: Expr, at: int = -1, source: Expr | None = None) -> None:
        """An edge to what `target` is, or is an instance of, from the open definition or `source`.

        `IMPORTS` and `EXPORTS` start at the module, and `INVOKES_COMMAND` at the open function.
        `IMPORTS` ends at the module of the target's file. `EXTENDS` becomes `IMPLEMENTS` from a
        class to an interface. For `OVERRIDES`, `Attr(own instance, name)` seeks along each base.
        """
        if source is not None:
            owner = ~self.slot(source).index
        elif kind in _OF_THE_MODULE:
            owner = 0
        else:
            owner = self.caller if kind is EdgeKind.INVOKES_COMMAND else self.place
        self._sites.append((int(kind), owner, self.slot(target).index))
        self._offsets.append(at)

    def sites(self) -> Iterator[tuple[int, int, int]]:
        """The kind, the slot and the offset of each site so far, for a pass after the walk."""
        for (kind, _, slot), offset in zip(self._sites, self._offsets, strict=True):
            yield kind, slot, offset

    def insert(self, definitions: Iterable[Definition]) -> None:
        """Add definitions after the walk. Each takes over its parent's references in its text."""
        references = sorted(
            (offset, site) for site, offset in enumerate(self._offsets) if offset >= 0
        )
        for definition in definitions:
            first = bisect_left(references, (definition.start,))
            last = bisect_left(references, (definition.end,))
            for _, site in references[first:last]:
                kind, owner, slot = self._sites[site]
                if kind == _REFERENCES and owner == definition.parent:
                    self._sites[site] = kind, len(self.outline), slot
            self.outline.append(definition)

    def finish(self, unparsed: Iterable[tuple[int, int]] = ()) -> Facts:
        measure(self.outline, self.source)
        if is_generated(self.path, self.source):
            for definition in self.outline:
                definition.tags += ("generated",)
        declarations = [
            Declaration(scope, name, self.inlined(value), symbol)
            for scope, name, value, symbol in self._declarations
        ]
        body = Body([definition.id for definition in self.outline], self.slots, self._sites)
        return Facts(self.outline, declarations, body, self._offsets, self._diagnose(unparsed))

    def original_name(self, name: str) -> str:
        """The name of what was imported as `name`, where the walker keeps track of that."""
        return name

    def inlined(self, value: Expr) -> Expr:
        """`value` without slots, so that other files can evaluate it and edits can compare it."""
        self._inlined = 0
        inlined: Expr = self._inline(value)
        return inlined

    def _inline(self, value: Any) -> Any:
        kind = type(value)
        if kind in _LEAVES:
            return value
        if kind is Local:
            self._inlined += 1
            if self._inlined > _MOST_INLINED:
                return UNKNOWN
            return self._inline(self.slots[value.index])
        if kind is tuple:
            return self._inline_each(value)
        if kind is x.Attr:
            return x.Attr(self._inline(value.base), value.name)
        if kind is x.Of:
            return x.Of(self._inline(value.type), value.args and self._inline_each(value.args))
        if kind is x.Function:
            params = self._inline_each(value.params)
            return replace(value, params=params, returns=self._inline(value.returns))
        if kind is x.Passed:
            return UNKNOWN
        if kind is Call:
            # Only the first arguments, and no keywords, say anything about the result's type.
            callee = self._inline(value.callee)
            types = value.type_args and self._inline_each(value.type_args)
            rest = (UNKNOWN,) * len(value.args[3:])
            args = self._inline_each(value.args[:3]) + rest
            labels = value.names if not value.keywords and len(value.names) == len(args) else ()
            return Call(callee, args, (UNKNOWN,) * len(value.keywords), types, labels)
        return kind(*self._inline_each(astuple(value)))

    def _inline_each(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        if _LEAVES.issuperset(map(type, items)):
            return items
        inline = self._inline
        return tuple(
            [each if not each or type(each) in _LEAVES else inline(each) for each in items]
        )

    def _diagnose(self, unparsed: Iterable[tuple[int, int]]) -> list[Diagnostic]:
        if not (ranges := list(unparsed)):
            return []
        starts = line_starts(self.source)
        lines = dict.fromkeys(
            (bisect_right(starts, start), bisect_right(starts, max(start, end - 1)))
            for start, end in ranges
        )
        spans = [f"{first}" if first == last else f"{first}-{last}" for first, last in lines]
        more = f" and {len(spans) - 5} more" if len(spans) > 5 else ""
        message = f"could not parse line {', '.join(spans[:5])}{more}"
        return [Diagnostic(self.path, "syntax-error", message, len(spans))]


class OpenDefinition:
    """What `Builder.define` gives: enter it with `with`, or `close` it if nothing is inside."""

    __slots__ = ("_builder", "definition")

    def __init__(self, builder: Builder, definition: Definition) -> None:
        self._builder, self.definition = builder, definition

    def __enter__(self) -> Definition:
        return self.definition

    def __exit__(self, *_: object) -> None:
        self._builder.close()

    def close(self) -> Definition:
        """End the definition, and give it."""
        self._builder.close()
        return self.definition


class Argument(NamedTuple):
    """The place of a lambda in a call, which is what gives types to its parameters."""

    call: Local
    position: int


def summary_line(text: str) -> str:
    """A signature or a doc as it is stored: on one line, and not too long."""
    return (
        " ".join(text[: 4 * _LONGEST_SUMMARY].replace("\0", " ").split())[:_LONGEST_SUMMARY]
        if text
        else ""
    )
