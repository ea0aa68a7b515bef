"""`.runes/`: the runes and sigils that a team keeps in git, a file for each.

The files are the truth, and the store holds a copy of what they say beside its own bindings.
`folder` lists, reads and writes the files, `markdown` is their format, and `ledger` is what the
store remembers of them. When to do which is decided above, in `synapse.notes.sharing`.

Only the Markdown files directly in `.runes/` are runes and sigils. Other kinds of file get a
folder of their own there, which a release that does not know them passes over.
"""
