"""What prose says of code, and whether that still holds.

A name that means no symbol today may never have meant one, and most never did. What tells is the
commit at which its section was last edited: `past.py` binds the name there, and follows the symbol
to today. So nothing has to be recorded beforehand.

`documents.py` says which prose counts, `reading.py` finds the citations of a file, `today.py` binds
them now, and `check.py` is `docs check`. Decision records take their ties from the same parts.
"""
