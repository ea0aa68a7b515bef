"""Python: reads source into facts, and says how Python finds modules and members.

Nothing is imported or run. Most Python has no types, so the walker follows each local name in
source order and records where its value came from; the resolver works out the rest.

Start at `walker.py`, which holds the state of one pass, and `modules.py`, where a file's reading
begins and ends. The other modules that `reader.py` lists each read one family of nodes.
`rules.py` and `finder.py` answer the resolver, and `forms.py` is what the two sides share.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.reader")
