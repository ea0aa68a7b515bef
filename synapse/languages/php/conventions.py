"""What queries need to know of PHP."""

import re

from synapse.languages.declarative.conventions import QueryConventions
from synapse.model.records import Symbol

_RUN_BY_SYNTAX = re.compile(
    r"__\w+|offset(?:Get|Set|Exists|Unset)|getIterator|jsonSerialize|scope[A-Z]\w*|[gs]et\w+Attribute"
)


class PhpConventions(QueryConventions):
    """Magic methods run unnamed, as do the scopes and the accessors of Eloquent."""

    signatures = "php.signatures:PhpSignatures"
    constructor_names = ("__construct",)
    override_parameters = "at-least"

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return symbol.kind == "method" and bool(_RUN_BY_SYNTAX.fullmatch(symbol.name))


CONVENTIONS = {"php": PhpConventions("php")}
