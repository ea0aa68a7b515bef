"""A `Language` from a grammar, a query and a table."""

from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files

from synapse.facts.file import PRELUDE, Declaration
from synapse.facts.language import Rules
from synapse.languages import family
from synapse.languages.declarative import bindings, definitions, types, values
from synapse.languages.declarative.captures import Handler, QuerySyntax
from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.rules import QueryRules
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.grammar import Grammar
from synapse.languages.http.shapes import HttpSyntax
from synapse.languages.walker import TreeLanguage
from synapse.model.settings import Limits

_READERS = definitions.READERS | bindings.READERS | values.READERS | types.READERS


class QueryLanguage(TreeLanguage):
    """Reads `query.scm` in the language's package, and `library.stub` if that has one.

    `readers` add kinds of construct, or replace those of the vocabulary.
    """

    def __init__(
        self,
        dialect: Dialect,
        grammar: Grammar,
        *,
        readers: Mapping[str, Handler] | None = None,
        walker: type[QueryWalker] = QueryWalker,
        rules: Rules | None = None,
        configure: Callable[[str, str], list[Declaration]] | None = None,
        http: type[HttpSyntax] | None = None,
    ) -> None:
        self.dialect, self._folder = dialect, files(f"synapse.languages.{family(dialect.name)}")
        all_readers = {**_READERS, **(readers or {})}
        self.syntax = QuerySyntax(grammar, self._folder / "query.scm", dialect, all_readers)
        rules, self._query_walker = rules or QueryRules(dialect), walker
        super().__init__(dialect.name, self.syntax, walker, rules, configure=configure, http=http)

    def walked(self, source: bytes) -> QueryWalker:
        """A walker that has read a text of no file."""
        root, _ = self.syntax.grammar.parse(source, Limits().nesting)
        walker = self._query_walker(self.name, source, self.syntax)
        walker.walk(root)
        return walker

    def prelude(self) -> Sequence[Declaration]:
        """The stub, and the standard types that the query names and the stub does not."""
        stub, found = self._folder / "library.stub", []
        if stub.is_file():
            path = f"{PRELUDE}{self.name}.stub"
            found = self.extract(path, stub.read_bytes(), Limits()).declarations
        query, scope = self.syntax.query, self.dialect.prelude
        settings = map(query.pattern_settings, range(query.pattern_count))
        named = {name for each in settings for key in ("type", "result") if (name := each.get(key))}
        named -= {each.name for each in found if each.scope == scope}
        return [*found, *(Declaration(scope, n, self.dialect.foreign(n)) for n in sorted(named))]
