"""Everything under `.synapse/db/`: the catalog, the graph and the search index.

All of it is derived from the sources, and safe to delete. Together the files are a generation,
which never changes once it is published, so readers need no lock. `publish.py` makes one, and
`snapshot.py` reads one.
"""
