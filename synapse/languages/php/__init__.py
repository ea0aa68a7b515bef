"""PHP, as a query and a table for `declarative`.

`reader.py` has the table, and `walker.py` what the query cannot say: how a name gets its namespace,
and the types in doc comments, which `docblocks.py` reads. `rules.py` adds the members that magic
methods and Eloquent make up. `laravel.py` reads routes.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
