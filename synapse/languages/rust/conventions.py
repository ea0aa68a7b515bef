"""What queries need to know of Rust."""

import re
from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader

_OF_A_TRAIT = re.compile(r"<.* as .*>\.")


class RustConventions(Conventions):
    """A method that implements a trait has a qualified name such as `<Cart as Display>.fmt`."""

    folder_module = "mod"

    def top_level_name(self, qualified_name: str) -> str:
        return qualified_name.lstrip("<").partition(".")[0].partition(" as ")[0]

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return bool(_OF_A_TRAIT.match(symbol.qualified_name))

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.rust.signatures import RustSignatures

        return RustSignatures()


CONVENTIONS = {"rust": RustConventions()}
