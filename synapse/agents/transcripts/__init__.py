"""What agents log, read as a stream of `Deed`s. Nothing here writes to a transcript.

`sources.py` gives the rows of a file or a database from any position. A `Reader` is fed those one
at a time, and each agent's module says only what its rows mean. `finding.py` knows where agents
keep their transcripts, and which reader a file needs.

The formats change with the agents' releases, so a row that is not understood is counted and passed.
"""
