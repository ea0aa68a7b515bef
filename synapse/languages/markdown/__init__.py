"""Markdown: a section for each heading, linked to what it points at or names.

So documentation is part of the graph, and a change to a symbol can name the prose about it. Start
at `sections.py`, which reads a file; `links.py` follows what it found.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
