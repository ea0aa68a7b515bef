"""C#: its syntax, read into the terms of `nominal`, and the rules that it has beyond Java's.

Start at `walker.py`. `definitions.py` reads namespaces and types, `members.py` what is in them, and
`patterns.py` and `values.py` their code. `rules.py` adds extension methods and global usings.
`library.stub` describes enough of .NET to follow a value through its collections, LINQ and tasks.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
