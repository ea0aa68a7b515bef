"""Which symbol became which, and whether its code is still the same.

An id holds a file and a name, so a rename or a move ends it. Runes, heat and diffs all have to see
past that, from save to save, from commit to commit, and from an export that was made long ago. So
all here is a pure function of fingerprints, which can be stored, and knows nothing of the index,
of git or of any one language. A wrong pair is worse than none: on doubt a symbol has no successor.

Start at `matching.trace`. It keeps its pairs in a `pairing.Pairing`, draws candidates from a
`shortlist`, and has `scoring` weigh them by their `likeness` and their place. `fingerprint.py` says
what is known of a symbol, and its `same_code` decides between `current` and `stale`.
"""
