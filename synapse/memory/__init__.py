"""The sole owner of `memory.db`: the user's data, which is never rebuilt."""
