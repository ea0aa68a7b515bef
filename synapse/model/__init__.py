"""Records, ids, errors and settings: what every other folder shares.

The records are what `Index` returns and `--json` prints, so their fields are a promise to users.
It imports no other folder.
"""
