"""Expanding the project's own macros, where they make what the graph should show.

A macro can declare types, members and functions, and it can name what is called. The grammar sees
none of that, so such uses are replaced before a file is parsed, and the facts are then moved back
to the text as it was written. Any other use stays a call of the macro.

`loans` brings a file the macros of its headers, `uses` finds what is worth expanding, `expander`
does what the preprocessor would, and `expanded` keeps the way back.
"""
