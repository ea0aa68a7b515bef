"""From the text of a file to a tree: directives out, macros expanded or erased, then a grammar."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Node

from synapse.languages.c.directives import Aside, Preprocessed, erase, preprocess
from synapse.languages.c.forms import Replacement
from synapse.languages.c.macros.expanded import Expanded, Span
from synapse.languages.c.macros.uses import find_expansions
from synapse.languages.c.recovery import hollow_out, is_macro_argument
from synapse.languages.c.repairs import repair
from synapse.languages.c.rewrites import simplify
from synapse.languages.grammar import Grammar, TooDeepError

C = Grammar(tree_sitter_c.language, recovers=False)
CPP = Grammar(tree_sitter_cpp.language, recovers=False)

_ONLY_CPP = re.compile(rb"\w::\w|\b(?:class|namespace|using)\s+\w|\btemplate\s*<|\bnamespace\s*\{")


class Parsed(NamedTuple):
    """All offsets are those of `expanded.text`."""

    expanded: Expanded
    grammar: Grammar
    root: Node
    plain: bytes  # the text without comments and the insides of literals
    asides: list[Aside]
    heads: dict[int, int]  # the end of each macro that heads a function body, by its start
    errors: list[Span]


def parse(
    path: str, source: bytes, grammar: Grammar, borrowed: Sequence[Replacement], nesting: int
) -> Parsed:
    """Expansions that do not parse are taken back: first those with errors, and then all."""
    preprocessed = preprocess(source)
    expansions = find_expansions(path, preprocessed, borrowed)
    best = None
    while expansions:
        expanded = Expanded(source, expansions)
        try:
            parsed = _parse(path, expanded, preprocess(expanded.text), grammar, nesting)
        except TooDeepError:
            break
        if not parsed.errors:
            return parsed
        sound = [] if best else expanded.without(parsed.errors)
        best = _better(best, parsed)
        expansions = sound if len(sound) < len(expansions) else []
    return _better(best, _parse(path, Expanded(source), preprocessed, grammar, nesting))


def _better(fuller: Parsed | None, plainer: Parsed) -> Parsed:
    """An error that both have must not cost the expansions, though its size may differ."""
    return fuller if fuller and _size(fuller.errors) <= 2 * _size(plainer.errors) else plainer


def _parse(
    path: str, expanded: Expanded, preprocessed: Preprocessed, grammar: Grammar, nesting: int
) -> Parsed:
    plain, code, asides = preprocessed
    for aside in expanded.asides:
        erase(code, aside.start, aside.end)
    uses, heads, bodies, unclosed = repair(code)
    uses += simplify(code, bodies) + expanded.asides
    text = bytes(code)
    may_be_c = path.lower().endswith(".h") and not _ONLY_CPP.search(text)
    grammar = C if may_be_c else grammar
    root, unparsed = grammar.parse(text, nesting)
    if unparsed and may_be_c:
        other, fewer = CPP.parse(text, nesting)
        if _size(fewer) < _size(unparsed):
            grammar, root, unparsed = CPP, other, fewer
    if unparsed and (emptied := hollow_out(code, root, unparsed, bodies, grammar)):
        text = bytes(code)
        root, unparsed = grammar.parse(text, nesting)
        unclosed += ((aside.start, aside.end) for aside in emptied)
        uses = [u for u in uses if not any(e.start <= u.start < e.end for e in emptied)]
        uses += emptied
    errors = [span for span in unparsed if not is_macro_argument(root, text, span)]
    return Parsed(expanded, grammar, root, plain, asides + uses, heads, sorted(errors + unclosed))


def _size(ranges: list[Span]) -> int:
    return sum(end - start + 1 for start, end in ranges)
