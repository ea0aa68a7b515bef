"""The only code that knows the graph engine: Ladybug, or Kuzu, whose interface is the same.

The graph serves `cypher` and `export`, and other tools that open its file. Loading the engine is
slow, so other questions go to the catalog. `store.py` has the tables.
"""
