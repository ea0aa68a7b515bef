"""What the functions of Kotlin and Scala take, for `changes`."""

from collections.abc import Sequence

from msgspec.structs import replace

from synapse.facts.signatures import Signature
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.scopes import Parameter
from synapse.languages.declarative.signatures import QuerySignatures


class JvmSignatures(QuerySignatures):
    """An override has the defaults of what it overrides, which its own file does not show."""

    def takes(self, definition: Construct, parameters: Sequence[Parameter]) -> Signature:
        signature = super().takes(definition, parameters)
        if not definition.has("overrides"):
            return signature
        lenient = tuple(replace(each, optional=True) for each in signature.parameters)
        return replace(signature, parameters=lenient)
