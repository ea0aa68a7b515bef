"""What queries need to know of C#."""

from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader


class CSharpConventions(Conventions):
    """A constructor is named as its class."""

    constructors_take_type_name = True

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.csharp.signatures import CSharpSignatures

        return CSharpSignatures()


CONVENTIONS = {"csharp": CSharpConventions()}
