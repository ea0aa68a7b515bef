"""What queries need to know of Kotlin."""

from synapse.languages.declarative.conventions import QueryConventions
from synapse.model.records import Symbol


class KotlinConventions(QueryConventions):
    """A secondary constructor is named as its class, and an operator runs unnamed."""

    signatures = "jvm.signatures:JvmSignatures"
    constructors_take_type_name = True

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return "operator" in symbol.signature.partition("(")[0].split()


CONVENTIONS = {"kotlin": KotlinConventions("kotlin")}
