"""Languages that are described, not programmed: a tree-sitter query and a table of rules.

Most languages are made of the same few things under other names. So a language's `query.scm` says
which of its nodes are definitions, calls, imports and so on, and its `Dialect` says how it binds
names. One walker and one set of rules do the rest, through the same resolver as any other language.
`docs/declarative.md` has the vocabulary of captures.

`language.py` puts a language together. `captures.py` runs the query, and `walker.py` makes a pass
over its results, with the records of `scopes.py`; `definitions.py`, `bindings.py`, `values.py` and
`types.py` read one group of constructs each. What a file cannot know alone it writes down as one of
the `forms.py`, which `rules.py` evaluates with `members.py` and `overloads.py`.

Where a query cannot say something, a language adds a handler, or overrides a method of
`QueryWalker` or `QueryRules`.
"""
