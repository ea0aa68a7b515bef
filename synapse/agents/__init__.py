"""Coding agents: telling them what they should know, and keeping a trace of what they did.

An agent seldom asks for runes, so `hook.py` answers its tool events, with what `telling.py` finds
to be news. `transcripts/` reads what agents have logged, one reader each, and `importing.py` keeps
the reads and edits in those. Both ways yield the one record of `touches.py`, since the agents'
tools differ in little but their names.

Only the agent, the run, the time, the symbol and one line of the request are stored. Code and
output pass through, and are kept nowhere. `api.py` is `Index.agents`.
"""
