"""Other programs' stores, and our own rows under older id schemes.

Of a foreign store only the columns with symbol keys are known, so it is changed as little as can
be, all at once, and after a backup. Which id a key means is decided in `synapse.notes.migration`.
"""
