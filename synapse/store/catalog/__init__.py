"""The catalog: each file's facts, its symbols and its edges, in one SQLite file per generation.

It is the cache that makes updates incremental, and it answers the queries that must take a
millisecond, where the graph engine takes thirty.
"""
