"""Hands the code of a template to the walker, piece by piece, in the scopes that its tags open."""

import re
from contextlib import ExitStack

from tree_sitter import Node, Parser, Range

from synapse.facts.expressions import UNKNOWN, Call, Expr
from synapse.languages.grammar import Grammar
from synapse.languages.typescript.components.markup import Span
from synapse.languages.typescript.nodes import first_operand
from synapse.languages.typescript.parameters import read_parameters
from synapse.languages.typescript.patterns import destructure
from synapse.languages.typescript.walker import ScriptWalker

_ENTITY = re.compile(rb"&(amp|lt|gt|quot|apos);")
_CHARACTERS = {b"amp": b"&", b"lt": b"<", b"gt": b">", b"quot": b'"', b"apos": b"'"}
_ENTITIES = re.compile(rb"(?:%s)+" % _ENTITY.pattern)


class Template:
    """One template while it is read. `unparsed` collects the code that is not valid."""

    def __init__(self, walker: ScriptWalker, grammar: Grammar) -> None:
        self.walker = walker
        self.unparsed: list[tuple[int, int]] = []
        self._parser = Parser(grammar.language)
        self._open: list[tuple[str, ExitStack]] = []

    def open(self, name: str) -> None:
        """Enter an element or a block, which may bind names."""
        scope = ExitStack()
        scope.enter_context(self.walker.scope())
        self._open.append((name, scope))

    def close(self, name: str) -> None:
        """Leave the innermost element of this name, with those in it that were left open."""
        if any(opened == name for opened, _ in reversed(self._open)):
            closed = None
            while closed != name:
                closed, scope = self._open.pop()
                scope.close()

    def expression(self, code: Span) -> Expr:
        """Read an expression, or the statements of a handler. Gives its value."""
        if not self.walker.source[code.start : code.end].strip():
            return UNKNOWN
        for before, after in (b"(", b"\n)"), (b"[", b"\n]"), (b"{", b"\n}"):
            if statement := self._parse(before, code, after):
                return self.walker.visit(statement if before == b"{" else first_operand(statement))
        self.unparsed.append(code)
        return UNKNOWN

    def statement(self, code: Span) -> None:
        """Read a declaration into the open scope."""
        if statement := self._parse(b"", code, b"\n"):
            self.walker.visit(statement)
        else:
            self.unparsed.append(code)

    def bind(self, parameters: Span, first: Expr = UNKNOWN) -> None:
        """Bind a list of patterns in the open scope. `first` is the value of the first."""
        function = first_operand(self._parse(b"(", parameters, b"\n)=>0"))
        if function is None:
            self.unparsed.append(parameters)
            return
        read_parameters(self.walker, function, UNKNOWN, {})
        parameter = first_operand(function.child_by_field_name("parameters"))
        if parameter is not None and first is not UNKNOWN:
            pattern = parameter.child_by_field_name("pattern") or parameter
            destructure(self.walker, pattern, first, self.walker.bind)

    def call(self, callee: Expr, at: int) -> None:
        """A tag calls its component, and a directive its function."""
        self.walker.call(Call(callee, (UNKNOWN,)), at)

    def _parse(self, before: bytes, code: Span, after: bytes) -> Node | None:
        """The statement that `code` makes between two texts, with the offsets of the file."""
        text = before + _ENTITIES.sub(_decoded, self.walker.source[code.start : code.end]) + after
        start = code.start - len(before)
        self._parser.included_ranges = [Range((0, 0), (0, len(text)), start, start + len(text))]
        root = self._parser.parse(lambda at, _: text[max(at - start, 0) :]).root_node
        return None if root.has_error else first_operand(root)


def _decoded(entities: re.Match[bytes]) -> bytes:
    """`&amp;&amp;` as `&&`, and as long as it was."""
    return _ENTITY.sub(lambda entity: _CHARACTERS[entity[1]], entities[0]).ljust(len(entities[0]))
