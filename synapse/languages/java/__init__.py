"""Java: its syntax, read into the terms of `nominal`, whose rules then bind the names.

Start at `walker.py`. `definitions.py` reads imports and types, `members.py` methods and fields, and
`statements.py` and `values.py` their code. `library.stub` describes enough of the JDK to follow a
value through its collections and streams.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
