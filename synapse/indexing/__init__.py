"""Deriving an update and publishing it: the one path by which the index is written.

A first index is an update of an empty store, so the two cannot drift apart. `plan.py` decides
what there is to do, `build.py` derives it, `writers.py` fills the files, and `update.py` publishes.
"""
