"""`changes`: what a diff changed, what it broke, and what to test.

`answer.py` puts the parts together. `base.py` reads the old files, and `difference.py` pairs their
symbols with today's. What is broken is found by resolving again with the old declarations:
`gone.py` for what was taken away, and `signatures.py` for what is now called differently.
`affected_tests.py` selects tests, and `commands.py` says how to run them.

A row is `certain` only if no reading of the code could make it fine, since `--check` fails a build
on it. Where that cannot be told, the row is still given, and says so.
"""
