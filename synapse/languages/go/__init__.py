"""Go: its source as facts, and its rules for packages, members and interfaces.

Go declares every type, so a single pass can say what each name means. The rules are left with what
spans files: import paths, build constraints, embedding, and interfaces, which a type implements
without naming them.

Start at `vocabulary.py`, which says how Go maps to the shared expressions. Extraction has its state
in `walker.py` and its handlers in the modules that `reader.py` lists. Resolution starts in
`rules.py`.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
