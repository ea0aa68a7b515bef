"""What queries need to know of PHP."""

import re
from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader

_RUN_BY_SYNTAX = re.compile(
    r"__\w+|offset(?:Get|Set|Exists|Unset)|getIterator|jsonSerialize|scope[A-Z]\w*|[gs]et\w+Attribute"
)


class PhpConventions(Conventions):
    """Magic methods run unnamed, as do the scopes and the accessors of Eloquent."""

    constructor_names = ("__construct",)
    override_parameters = "at-least"

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return symbol.kind == "method" and bool(_RUN_BY_SYNTAX.fullmatch(symbol.name))

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.php.signatures import PhpSignatures

        return PhpSignatures("php")


CONVENTIONS = {"php": PhpConventions()}
