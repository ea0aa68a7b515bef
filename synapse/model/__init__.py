"""Records, ids, errors and settings: what every other folder shares.

The records are what `Index` returns and `--json` prints, so their fields are a promise to users.
Nothing here does any work, and it imports no other folder.
"""
