"""What queries need to know of Kotlin."""

from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader


class KotlinConventions(Conventions):
    """A secondary constructor is named as its class, and an operator runs unnamed."""

    constructors_take_type_name = True

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return "operator" in symbol.signature.partition("(")[0].split()

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.jvm.signatures import JvmSignatures

        return JvmSignatures("kotlin")


CONVENTIONS = {"kotlin": KotlinConventions()}
