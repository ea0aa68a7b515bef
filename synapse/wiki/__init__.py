"""A few Markdown pages for a newcomer, made only of what the project says of itself.

`parts.py` cuts the project into the parts that get a page, `leading.py` picks their symbols,
`pages.py` words them, and `folder.py` writes them. Nothing in them depends on a line number, a time
or the history, so the same sources and runes give the same bytes, and a check in CI fails only when
something that they say changes.
"""
