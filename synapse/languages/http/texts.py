"""Putting texts together, within bounds on how large a term may grow."""

from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from synapse.routing import forms as f
from synapse.routing.forms import HOLE, Term
from synapse.routing.terms import within

_LONGEST_TEXT = 300
_LARGEST_TERM = 40  # in terms: more would let a few assignments double one without end


def is_url_piece(text: str) -> bool:
    """Whether a text could be part of a URL that has a path."""
    return "/" in text and not any(mark in text for mark in " \n\\")


def joined(parts: Iterable[Term]) -> Term:
    """Texts one after another, with neighbouring literals merged."""
    merged: list[Term] = []
    for part in parts:
        for piece in part.parts if type(part) is f.Joined else (part,):
            if type(piece) is str and merged and type(last := merged[-1]) is str:
                merged[-1] = last + piece
            elif piece != "":
                merged.append(piece)
    if any(type(piece) is str and len(piece) > _LONGEST_TEXT for piece in merged):
        return HOLE
    if len(merged) > 1:
        return bounded(f.Joined(tuple(merged)))
    return merged[0] if merged else ""


def bounded(term: Term) -> Term:
    """`term`, or a hole if it has grown too large. It first loses the parts that are no text."""
    if _fits(term, _LARGEST_TERM):
        return term
    if type(term) is f.Joined:
        term = f.Joined(tuple(map(_kept, term.parts)))
    elif type(term) is f.Result:
        values = tuple(map(_kept, term.arguments.values))
        term = f.Result(term.function, replace(term.arguments, values=values))
    return term if _fits(term, _LARGEST_TERM) else HOLE


def _kept(part: Term) -> Term:
    return part if type(part) is f.Joined or _fits(part, _LARGEST_TERM // 8) else HOLE


def _fits(term: Term, size: int) -> bool:
    return not any(True for _ in islice(within(term), size, None))
