"""Shell scripts, as a query and a table for `declarative`.

A shell has one space of names, which all the files that it sources share. `sourcing.py` works out
which files those are, and `rules.py` finds a name among them.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
