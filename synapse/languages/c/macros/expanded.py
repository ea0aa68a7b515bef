"""A file with some macros expanded, and the way back to the text as it was written."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from synapse.facts.file import Definition
from synapse.languages.c.directives import Aside
from synapse.languages.c.macros.expander import IN_MACRO, Token

Span = tuple[int, int]


class Expansion(NamedTuple):
    """The use of a macro from `start` to `end` comes to `tokens`.

    `unshown` is the rest of what was written: the macro's name, and the arguments that it drops.
    """

    start: int
    name_end: int
    end: int
    in_body: bool
    tokens: list[Token]
    unshown: list[Token]


class _Piece(NamedTuple):
    """A stretch of the expanded text: one token of an expansion, or all that lies between two."""

    origin: int
    expansion: Expansion | None


class Expanded:
    """Offsets are those of `text`, unless they are said to be written ones.

    `asides` follow each expansion with what it left unshown, which the grammar must not see.
    """

    def __init__(self, source: bytes, expansions: Sequence[Expansion] = ()) -> None:
        self.source, self.expansions = source, expansions
        self.asides: list[Aside] = []
        self._spans: list[Span] = []  # of the expansions
        self._starts: list[int] = []
        self._pieces: list[_Piece] = []
        self._text = bytearray()
        done = 0
        for expansion in expansions:
            self._add(source[done : expansion.start], _Piece(done, None))
            start = len(self._text)
            self._add_tokens(expansion.tokens, expansion)
            middle = len(self._text)
            self._add_tokens(expansion.unshown, expansion)
            self.asides.append(Aside(middle, len(self._text), "use"))
            self._spans.append((start, len(self._text)))
            done = expansion.end
        self._add(source[done:], _Piece(done, None))
        self.text = bytes(self._text)

    def without(self, errors: Sequence[Span]) -> list[Expansion]:
        """The expansions that none of `errors` touches."""
        return [
            expansion
            for expansion, (start, end) in zip(self.expansions, self._spans, strict=True)
            if not any(first <= end and start <= last for first, last in errors)
        ]

    def expansion_at(self, offset: int) -> Expansion | None:
        """The expansion that an offset lies in."""
        return self._piece(offset)[1].expansion

    def is_written(self, offset: int) -> bool:
        """Whether the text at an offset stands in the file, and not just in a macro."""
        return self._piece(offset)[1].origin != IN_MACRO

    def written(self, offset: int) -> int:
        """Where the text at an offset was written, or else the use of the macro that gave it."""
        start, piece = self._piece(offset)
        if piece.expansion is None:
            return piece.origin + offset - start
        return piece.expansion.start if piece.origin == IN_MACRO else piece.origin

    def written_span(self, start: int, end: int) -> Span:
        """A span as it was written, with the whole of each use that it starts or ends in."""
        last = max(start, end - 1)
        opening, closing = self.expansion_at(start), self.expansion_at(last)
        return (
            opening.start if opening else self.written(start),
            closing.end if closing else min(self.written(last) + 1, len(self.source)),
        )

    def maker(self, start: int, end: int) -> Expansion | None:
        """The use that all of a span came from."""
        expansion = self.expansion_at(start)
        return expansion if expansion is self.expansion_at(max(start, end - 1)) else None

    def place(self, outline: list[Definition]) -> None:
        """Give definitions their written offsets.

        What a use makes has that use as its text. A member of such a definition has just the
        macro's name, or it would leave no text to the definition around it.
        """
        spans = [self._own_span(definition) for definition in outline]
        parents = {definition.parent for definition in outline}
        for place, definition in enumerate(outline[1:], 1):
            start, end = spans[place]
            maker = self.maker(definition.start, definition.end)
            is_member = definition.parent > 0 and spans[definition.parent] == (start, end)
            if maker and is_member and place not in parents:
                end = maker.name_end
            name = self.written(definition.name_start)
            definition.start, definition.end = start, end
            definition.name_start = name if start <= name < end else start
        outline[0].end = len(self.source)

    def _own_span(self, definition: Definition) -> Span:
        """A definition that is written out in a macro's argument keeps its place there."""
        start, last = definition.start, definition.end - 1
        if self.maker(start, last + 1) and self.is_written(start) and self.is_written(last):
            first, final = self.written(start), self.written(last)
            if first <= self.written(definition.name_start) < final:
                return first, final + 1
        return self.written_span(start, last + 1)

    def _add_tokens(self, tokens: Sequence[Token], expansion: Expansion) -> None:
        for token in tokens:
            joins_words = _is_word(self._text[-1:]) and _is_word(token.text[:1])
            space = token.space or (b" " if joins_words else b"")
            self._add(space + token.text, _Piece(token.origin, expansion))
        self._add(b" ", _Piece(IN_MACRO, expansion))

    def _add(self, text: bytes, piece: _Piece) -> None:
        self._starts.append(len(self._text))
        self._pieces.append(piece)
        self._text += text

    def _piece(self, offset: int) -> tuple[int, _Piece]:
        index = bisect_right(self._starts, offset) - 1
        return self._starts[index], self._pieces[index]


def _is_word(character: bytes | bytearray) -> bool:
    return character.isalnum() or character == b"_"
