"""What functions take and what calls give, for `changes`: from the same captures as the facts."""

from collections.abc import Sequence
from typing import cast

from synapse.facts.signatures import Arguments, Parameter, Shapes, Signature
from synapse.languages import language
from synapse.languages.declarative import scopes
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.signatures import SignatureReader, written


class QuerySignatures(SignatureReader):
    """For the declarative language `name`. One with other ways overrides `takes` or `gives`."""

    def __init__(self, name: str) -> None:
        self.language = cast(QueryLanguage, language(name))

    def read(self, source: bytes, definitions: Sequence[int], calls: Sequence[int]) -> Shapes:
        walker, shapes = self.language.walked(source), Shapes()
        for at in walker.callables.keys() & definitions:
            construct, routine = walker.callables[at]
            shapes.signatures[at] = [self.takes(construct, routine.parameters)]
        for at in walker.calls.keys() & calls:
            if not walker.calls[at].node.has_error:
                shapes.arguments[at] = self.gives(walker, walker.calls[at])
        return shapes

    def takes(self, definition: Construct, parameters: Sequence[scopes.Parameter]) -> Signature:
        """The signature of a function, or of a type that has parameters in its head."""
        rest = [each.construct for each in parameters if each.is_variadic]
        by_name = self.language.dialect.named_arguments
        return Signature(
            tuple(self._parameter(each) for each in parameters if not each.is_variadic),
            more_by_position=any(not each.has("keyword") for each in rest),
            more_by_name=any(each.has("keyword") or by_name for each in rest),
            result=written(definition.one("result")),
        )

    def gives(self, walker: QueryWalker, call: Construct) -> Arguments:
        """The arguments of a call. A trailing lambda may be for any parameter that is left."""
        wrappers = [walker.construct(node, "value.argument") for node in call.all("argument")]
        plain = [each for each in wrappers if not (each and each.has("spread"))]
        keywords = tuple(filter(None, (walker.word(each, "label") for each in plain if each)))
        around = call.node.parent
        return Arguments(
            count=len(plain) - len(keywords),
            keywords=keywords,
            spread=len(plain) < len(wrappers) or call.has("trailing"),
            result_used=around is None or around.type != "expression_statement",
        )

    def _parameter(self, parameter: scopes.Parameter) -> Parameter:
        dialect, construct = self.language.dialect, parameter.construct
        is_labelled = dialect.overloads == "labels" and parameter.label != "_"
        is_keyword = is_labelled or construct.has("keyword")
        return Parameter(
            written(construct.one("name")) if parameter.label == "_" else parameter.label,
            written(construct.one("type")),
            optional=parameter.is_optional,
            by_position=not is_keyword,
            by_name=is_keyword or dialect.named_arguments,
        )
