"""Where C# differs from Java by mere data, and the scopes that only C# has."""

from typing import Final

from synapse.languages.nominal import vocabulary as v

# Declares the files that have global usings. With such a path after it, the scope of those.
GLOBAL_USINGS: Final = "csharp:global:"
EXTENSIONS: Final = "csharp:extension:"  # with a name after it; declares them by their namespace

_REALS = "float double decimal"
CSHARP: Final = v.Dialect(
    name="csharp",
    core=("System",),
    boolean="bool",
    widening={
        "bool": "",
        "sbyte": f"short int long {_REALS}",
        "byte": f"short ushort int uint long ulong {_REALS}",
        "short": f"int long {_REALS}",
        "ushort": f"int uint long ulong {_REALS}",
        "char": f"ushort int uint long ulong {_REALS}",
        "int": f"long {_REALS}",
        "uint": f"long ulong {_REALS}",
        "long": _REALS,
        "ulong": _REALS,
        "float": "double",
        "double": "",
        "decimal": "",
    },
    boxes={},
    steps={v.ITERATE: ("GetEnumerator", "Current"), v.AWAIT: ("Result",)},
    inherits_from_interfaces=False,
    spreads_last=False,
    reifies=True,
)
