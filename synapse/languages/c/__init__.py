"""C and C++.

`parsing` makes a tree of a file, with the help of `macros/`. `definitions`, `functions` and
`values` read it, and `rules` binds its names. A file's facts depend on the macros it borrows.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
