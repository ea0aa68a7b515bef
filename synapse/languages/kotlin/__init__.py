"""Kotlin: its syntax, read into the terms of `jvm`, so that it shares its names with Java.

Start at `query.scm`. `grammar.py` mends what the grammar misreads, and `library.stub` describes
enough of the standard library to follow a value through its scope functions and collections.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
