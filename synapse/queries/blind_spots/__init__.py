"""Places that name a symbol where the graph cannot see, so that "no callers" is never a false calm.

There are three kinds: a file that no extractor reads, such as a template; a file whose import of
the symbol's module did not resolve; and a string. None becomes an edge, since a name alone proves
nothing. A warning that is mostly false gets ignored, so each kind asks for more than the name:
`naming.py` has the rules, and `search.py` applies them.
"""
