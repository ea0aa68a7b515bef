"""Ruby, as a query and a table for `declarative`, with Rails and the test frameworks.

`reader.py` has the table. Ruby spells much as calls that other languages have syntax for, so
`calls.py` reads a call, and hands those that define something to `macros.py`. `walker.py` keeps
track of `self` and of nesting, and `rules.py` finds constants. The frameworks are in `rails.py`,
`routes.py`, `examples.py` and `factories.py`.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
