"""Lua, as a query and a table for `declarative`.

Lua declares nothing but locals: modules and classes are tables that get their members by
assignment. So `assignments.py` and `places.py` make the symbols, and `tables.py` makes a type of
each table.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
