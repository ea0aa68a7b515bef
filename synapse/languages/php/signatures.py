"""PHP's parameters."""

from collections.abc import Sequence

from msgspec.structs import replace

from synapse.facts.signatures import Signature
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.scopes import Parameter
from synapse.languages.declarative.signatures import QuerySignatures


class PhpSignatures(QuerySignatures):
    """A function ignores further arguments, and a call names a parameter without its `$`."""

    def takes(self, definition: Construct, parameters: Sequence[Parameter]) -> Signature:
        plain = [each._replace(label=each.label.lstrip("&$")) for each in parameters]
        return replace(super().takes(definition, plain), more_by_position=True)
