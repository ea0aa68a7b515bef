"""Swift, as a query and a table for `declarative`.

`reader.py` has the table and the grammar's repairs. `walker.py` and `patterns.py` read what the
grammar leaves flat or nests wrongly, and `rules.py` knows modules, protocols and optionals.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
