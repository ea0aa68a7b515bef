"""What queries need to know of Java."""

from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader


class JavaConventions(Conventions):
    """A constructor is named as its class."""

    constructors_take_type_name = True

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.java.signatures import JavaSignatures

        return JavaSignatures()


CONVENTIONS = {"java": JavaConventions()}
