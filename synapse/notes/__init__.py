"""Runes and sigils: what users write about symbols, and how it stays on them.

`runes`, `sigils` and `portability` are the public faces of `Index`. All three work on a `Page` of
the `notebook`: `memory.db` and one generation of the graph, open together and in step. `rekey`
brings them into step, `sharing` does the same for `.runes/`, and `migration` takes in keys of older
id schemes. No SQL is here; that is in `synapse.memory`.
"""
