"""Finding the files that changed, and the worker processes that turn them into facts and edges.

`discovery.py` walks the folder under `rules.py`, `survey.py` compares it with the index, and
`workers.py` hands out the work. Grammars run only in workers, because some inputs crash them, and
that must cost no more than one file.
"""
