"""Decision records: Markdown files that give the reasons for code, tied to its symbols.

The files are the truth, and are never written. `finding.py` knows where they are, and `reading.py`
what each convention calls a title and a status. `ties.py` finds their symbols, and remembers them
in `memory.db`, where they follow renames. An explicit tie is a member of a sigil, and so is shared
and travels as sigils do. `register.py` puts all that together, and `api.py` is `Index.decisions`.
"""
