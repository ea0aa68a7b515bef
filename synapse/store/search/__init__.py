"""The search indexes: words in SQLite's FTS5, and meanings as vectors.

Both are keyed by a symbol's number in the catalog, so a shifted line changes neither.
"""
