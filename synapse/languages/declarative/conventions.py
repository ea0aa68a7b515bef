"""What queries need to know of any language of this tier."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader


class QueryConventions(Conventions):
    """Calls are judged by the captures of the query of the `language`."""

    signatures = "declarative.signatures:QuerySignatures"
    """The class that reads them. Only a worker imports it."""

    def __init__(self, language: str) -> None:
        self._language = language

    def signature_reader(self) -> "SignatureReader":
        reader: SignatureReader = resolve_name(f"synapse.languages.{self.signatures}")(
            self._language
        )
        return reader
