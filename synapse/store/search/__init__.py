"""The search indexes: words in SQLite's FTS5, and meanings as vectors.

Words are keyed by a symbol's number in the catalog, and vectors by their text, so a shifted line
changes neither.
"""
