"""The sole owner of `memory.db`, and of all SQL on it.

That file is the user's data. Unlike the index it is never rebuilt, so its schema changes only by
the numbered steps in `migrations/`, and a damaged or foreign file is reported and left alone.

`store` opens it, `rows` has the types of what users wrote, and each other module serves one group
of tables. `mirror` is the copy that all work trees have in common, and `shared` the files that a
team has in git. What a rune should do when its symbol changes is decided above, in `synapse.notes`.
"""
