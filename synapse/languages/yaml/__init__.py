"""YAML: a symbol for each key, two levels deep.

That is enough to pin a note on a job or a service, while deeper keys would crowd out the code.
Keys refer to nothing, so there are no rules. Start at `keys.py`.
"""

from synapse.languages.lazy import languages_from

__getattr__ = languages_from(f"{__name__}.keys")
