"""Reducing a term to what it stands for: a text, a `Key`, a `Client`, a `Record` or a hole."""

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple, Protocol

from msgspec.structs import astuple, replace

from synapse.routing import forms as f
from synapse.routing.forms import HOLE, Term
from synapse.routing.urls import GAP

_URL_START = re.compile(r"/(?!\s)|api/|https?://")
_MOST_STEPS: Final = 300  # for one term, which also ends a cycle of constants
_LONGEST_TEXT: Final = 500


class Surroundings(Protocol):
    """Where the rest of a term is looked up: in one file, or in the project."""

    def held(self, holder: str, name: str) -> Sequence[f.RoutingForm]:
        """What is declared as `name` in the scope `HELD + holder`."""

    def follow(self, elsewhere: f.Elsewhere) -> Term:
        """The `Key` of what an expression names, or a `Field` of the `Key` of a type."""


class Frame(NamedTuple):
    """The reduced arguments of the call whose function is being looked into."""

    function: str
    arguments: f.Record


def reduce(term: Term, around: Surroundings, frame: Frame | None = None) -> Term:
    """What `term` comes to. In a text, `GAP` stands for each piece that is not known."""
    if term is None or type(term) is str:
        return term
    return _Reduction(around).reduce(term, frame)


def text_of(reduced: Term) -> str:
    """A reduced term as text: "" for one that was left out."""
    if reduced is None:
        return ""
    return reduced if type(reduced) is str else GAP


def key_of(reduced: Term) -> str:
    """The identity of a reduced term, or "" if it has none."""
    return reduced.key if type(reduced) is f.Key else ""


def looks_like_url(term: Term) -> bool:
    """Whether a term starts as a path or a URL does, after a base that it takes from elsewhere."""
    for part in term.parts[:3] if type(term) is f.Joined else (term,):
        if type(part) is str:
            return bool(_URL_START.match(part))
        if type(part) is f.NamedUrl or (type(part) is f.Fallback and looks_like_url(part.default)):
            return True
    return False


def within(term: Term) -> Iterator[Term]:
    """`term` and all the terms inside it."""
    yield term
    if type(term) is f.Record:
        inner: tuple[Term, ...] = (*term.values, term.rest)
    elif type(term) is f.Joined:
        inner = term.parts
    elif type(term) is f.Field:
        inner = (term.owner,)
    elif isinstance(term, f.Result | f.Fallback | f.Client | f.NamedUrl):
        inner = tuple(each for each in astuple(term) if type(each) is not bool)
    else:
        return
    for each in inner:
        yield from within(each)


class _Reduction:
    def __init__(self, around: Surroundings) -> None:
        self._around = around
        self._steps = _MOST_STEPS

    def reduce(self, term: Term, frame: Frame | None) -> Term:
        if term is None or type(term) is str:
            return term
        self._steps -= 1
        if self._steps < 0:
            return HOLE
        match term:
            case f.Key():
                return self._held(term.key, f.VALUE, otherwise=term)
            case f.Elsewhere():
                return self.reduce(self._around.follow(term), None)
            case f.Joined():
                return self._joined(term, frame)
            case f.Parameter():
                return self._parameter(term, frame)
            case f.Field():
                return self._field(term, frame)
            case f.Result():
                function = key_of(self.reduce(term.function, frame))
                inner = Frame(function, self._record(term.arguments, frame))
                return self._held(function, f.RETURNED, inner, otherwise=HOLE)
            case f.Fallback():
                value = self.reduce(term.value, frame)
                if value not in (None, HOLE):
                    return value
                is_identity = type(term.default) is f.Key  # of the variable that holds this term
                return term.default if is_identity else self.reduce(term.default, frame)
            case f.Record():
                return self._record(term, frame)
            case f.Client():
                base, served = self.reduce(term.base, frame), self.reduce(term.application, frame)
                return replace(term, base=base, application=served)
            case f.NamedUrl():
                return f.NamedUrl(self.reduce(term.name, frame))
        return HOLE

    def _held(self, holder: str, name: str, frame: Frame | None = None, *, otherwise: Term) -> Term:
        found = self._around.held(holder, name) if holder else ()
        terms = [self.reduce(each.term, frame) for each in found if type(each) is f.Held]
        if not terms:
            return otherwise
        return terms[0] if all(each == terms[0] for each in terms) else HOLE

    def _joined(self, term: f.Joined, frame: Frame | None) -> Term:
        parts = [self.reduce(part, frame) for part in term.parts]
        for part in parts:
            if type(part) is f.NamedUrl:  # what stands around it is a host or a query
                return part
        text = "".join(map(text_of, parts))
        return text if len(text) <= _LONGEST_TEXT else HOLE

    def _parameter(self, term: f.Parameter, frame: Frame | None) -> Term:
        function = key_of(self.reduce(term.function, frame))
        if frame and frame.function == function:
            given = dict(zip(frame.arguments.names, frame.arguments.values, strict=True))
            return given.get(str(term.position), given.get(term.name, term.default))
        return f.Key(f"{function}({term.position})") if function else HOLE

    def _field(self, term: f.Field, frame: Frame | None) -> Term:
        owner = self.reduce(term.owner, frame)
        while type(owner) is f.Record:
            if term.name in owner.names:
                return owner.values[owner.names.index(term.name)]
            owner = owner.rest
        if owner is None:
            return None
        held = self._held(key_of(owner), term.name, otherwise=None)
        return self.reduce(term.written or HOLE, None) if held is None else held

    def _record(self, term: f.Record, frame: Frame | None) -> f.Record:
        values = tuple([self.reduce(value, frame) for value in term.values])
        return f.Record(term.names, values, self.reduce(term.rest, frame))
