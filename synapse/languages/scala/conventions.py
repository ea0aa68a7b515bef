"""What queries need to know of Scala."""

from synapse.languages.declarative.conventions import QueryConventions
from synapse.model.records import Symbol

_RUN_BY_SYNTAX = "apply", "update", "unapply", "unapplySeq", "withFilter"


class ScalaConventions(QueryConventions):
    """A secondary constructor is named as its class, and an operator runs unnamed."""

    signatures = "jvm.signatures:JvmSignatures"
    constructors_take_type_name = True

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return symbol.name in _RUN_BY_SYNTAX or not symbol.name[0].isalpha()


CONVENTIONS = {"scala": ScalaConventions("scala")}
