"""Carrying runes, sigil members and heat from one generation to the next.

Ids change when code is renamed or moved, and what is keyed by them must follow. Start at `follow`.
It asks `files` what differs from the last rekey, has `moves` carry rows across that difference,
and has `search` find the symbols of rows that came from elsewhere or that a checkout displaced.
`search` calls git as a `witness`, which follows a `trail` through past `versions` of the files.
Which symbol became which in any one step is the business of `synapse.lineage`.
"""
