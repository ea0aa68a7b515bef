"""Swift, as a query and a table for `declarative`.

`reader.py` has the table and the grammar's repairs. `walker.py` and `patterns.py` read what the
grammar leaves flat or nests wrongly, `rules.py` knows modules and optionals, and `members.py`
protocols.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
