"""Formats that are read only for their outline, so that their parts can carry runes and heat.

Nothing in them calls or is called, so there are no rules. Each module reads one format. Only TOML
takes a grammar: the others' outlines follow from their tokens or their lines.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
