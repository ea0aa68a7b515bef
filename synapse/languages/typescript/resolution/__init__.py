"""From a module specifier to the project's files, as Node, bundlers and `tsc` would go.

All of it reads the project through `World`, so an edit of a configuration file resolves again just
the files that asked about it. Start at `specifiers.py`. It tries the aliases of `projects.py`, then
the workspace of `workspaces.py`. `files.py` adds endings, and `settings.py` reads what
`configuration.py` and `aliases.py` have declared.
"""
