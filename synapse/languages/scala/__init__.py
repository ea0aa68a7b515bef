"""Scala 2 and 3: their syntax, read into the terms of `jvm`, so that they share names with Java.

Start at `query.scm`. `walker.py` and `code.py` have what a query cannot say, and `library.stub`
describes enough of the standard library to follow a value through its collections.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
