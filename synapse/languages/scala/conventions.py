"""What queries need to know of Scala."""

from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader


_RUN_BY_SYNTAX = "apply", "update", "unapply", "unapplySeq", "withFilter"


class ScalaConventions(Conventions):
    """A secondary constructor is named as its class, and an operator runs unnamed."""

    constructors_take_type_name = True

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return symbol.name in _RUN_BY_SYNTAX or not symbol.name[0].isalpha()

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.jvm.signatures import JvmSignatures

        return JvmSignatures("scala")


CONVENTIONS = {"scala": ScalaConventions()}
