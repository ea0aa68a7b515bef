"""The reader of C and C++: their grammars, walker and rules put together."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from synapse.facts.file import PRELUDE, Declaration, Facts, Preface
from synapse.facts.language import Rules, World
from synapse.languages.c import definitions, functions, statements, values
from synapse.languages.c.macros import loans
from synapse.languages.c.parsing import CPP, C, parse
from synapse.languages.c.rules import CRules
from synapse.languages.c.vocabulary import STUB
from synapse.languages.c.walker import CWalker
from synapse.languages.grammar import Grammar
from synapse.languages.walker import Syntax
from synapse.model.settings import Limits

_SYNTAXES = {
    grammar: Syntax(grammar, values, statements, functions, definitions) for grammar in (C, CPP)
}


class _CFamily:
    """A `Language`, and a `Borrower`."""

    def __init__(self, grammar: Grammar) -> None:
        self.rules: Rules = CRules()
        self._grammar = grammar

    def preface(self, path: str, source: bytes) -> Preface:
        return loans.read_preface(path, source)

    def borrow(self, world: World, path: str, wants: bytes) -> bytes:
        return loans.borrow(world, path, wants)

    def extract(self, path: str, source: bytes, limits: Limits, loan: bytes = b"") -> Facts:
        parsed = parse(path, source, self._grammar, loans.unpack_loan(loan), limits.nesting)
        walker = CWalker(path, parsed, _SYNTAXES[parsed.grammar])
        definitions.read_file(walker, parsed.root)
        return walker.finish(parsed.errors)

    def prelude(self) -> Sequence[Declaration]:
        return _standard_library()


@cache
def _standard_library() -> Sequence[Declaration]:
    stub = files(__package__).joinpath(STUB).read_bytes()
    return LANGUAGES["cpp"].extract(PRELUDE + STUB, stub, Limits()).declarations


LANGUAGES = {"c": _CFamily(C), "cpp": _CFamily(CPP)}
