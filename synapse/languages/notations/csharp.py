"""How C# is written."""

from synapse.languages.notations.notation import Notation

NOTATION = Notation(
    common_words=(
        "class struct enum interface const var public private protected internal static override "
        "async await return new if else for foreach while in is as try catch throw this base null "
        "true false void int string bool get set NotImplementedException"
    ),
    conventional_names=r"Main|ToString|Equals|GetHashCode|Dispose",
)
