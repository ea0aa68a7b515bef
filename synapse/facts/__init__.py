"""What extractors say of a file, and the resolver reads.

Facts depend on one file alone, and those that the resolver reads hold no position. That is what
lets an edit be compared with the stored facts, and a shifted line cost no resolution. Start at
`file.py`; `expressions.py` is what a name can mean, and `language.py` the seam to languages.
"""
