"""Rekeying and adopting stores that were written under older id schemes.

Such keys have no fingerprint, so lineage cannot help. `keys` works out instead what each live
symbol would have been called under each scheme, and a key is rewritten only if it means just one.
"""
