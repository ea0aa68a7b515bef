"""What queries need to know of C#."""

from synapse.languages.conventions import Conventions
from synapse.languages.signatures import SignatureReader


class CSharpConventions(Conventions):
    """A constructor is named as its class."""

    constructors_take_type_name = True

    def signature_reader(self) -> SignatureReader:
        from synapse.languages.csharp.signatures import CSharpSignatures

        return CSharpSignatures()


CONVENTIONS = {"csharp": CSharpConventions()}
