"""What queries need to know of Go."""

from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader


class GoConventions(Conventions):
    """No type says which interfaces it implements."""

    implements_unsaid = True

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.go.signatures import GoSignatures

        return GoSignatures()


CONVENTIONS = {"go": GoConventions()}
