"""C and C++."""

import re
from collections.abc import Sequence
from importlib.resources import files

import tree_sitter_c
import tree_sitter_cpp

from synapse.facts.file import PRELUDE, Declaration, Facts
from synapse.facts.language import Rules
from synapse.languages.c import definitions, functions, values
from synapse.languages.c.directives import preprocess
from synapse.languages.c.recovery import hollow_out, is_macro_argument, simplify
from synapse.languages.c.repairs import repair
from synapse.languages.c.rules import CRules
from synapse.languages.c.vocabulary import STUB
from synapse.languages.c.walker import CWalker
from synapse.languages.grammar import Grammar
from synapse.languages.walker import Syntax
from synapse.model.settings import Limits

_C = Grammar(tree_sitter_c.language, recovers=False)
_CPP = Grammar(tree_sitter_cpp.language, recovers=False)
_SYNTAXES = {grammar: Syntax(grammar, values, functions, definitions) for grammar in (_C, _CPP)}
_ONLY_CPP = re.compile(rb"\w::\w|\b(?:class|namespace|using)\s+\w|\btemplate\s*<|\bnamespace\s*\{")


class _CFamily:
    """The grammars read a file only after `preprocess` and `repair`."""

    def __init__(self, grammar: Grammar) -> None:
        self.rules: Rules = CRules()
        self._grammar = grammar

    def extract(self, path: str, source: bytes, limits: Limits) -> Facts:
        plain, code, asides = preprocess(source)
        uses, heads, bodies, unclosed = repair(code)
        uses += simplify(code)
        text = bytes(code)
        may_be_c = path.lower().endswith(".h") and not _ONLY_CPP.search(text)
        grammar = _C if may_be_c else self._grammar
        root, unparsed = grammar.parse(text, limits.nesting)
        if unparsed and may_be_c:
            other, fewer = _CPP.parse(text, limits.nesting)
            if _size(fewer) < _size(unparsed):
                grammar, root, unparsed = _CPP, other, fewer
        if unparsed and (emptied := hollow_out(code, root, unparsed, bodies, grammar)):
            text = bytes(code)
            root, unparsed = grammar.parse(text, limits.nesting)
            unclosed += ((aside.start, aside.end) for aside in emptied)
            uses = [u for u in uses if not any(e.start <= u.start < e.end for e in emptied)]
            uses += emptied
        walker = CWalker(path, source, _SYNTAXES[grammar], plain, asides + uses, heads)
        definitions.read_file(walker, root)
        errors = [span for span in unparsed if not is_macro_argument(root, text, span)]
        return walker.finish(sorted(errors + unclosed))

    def prelude(self) -> Sequence[Declaration]:
        stub = files(__name__).joinpath(STUB).read_bytes()
        return LANGUAGES["cpp"].extract(PRELUDE + STUB, stub, Limits()).declarations


def _size(ranges: list[tuple[int, int]]) -> int:
    return sum(end - start + 1 for start, end in ranges)


LANGUAGES = {"c": _CFamily(_C), "cpp": _CFamily(_CPP)}
