"""The only code that knows git.

`layout.py` reads git's folders without starting it, since every command needs them. All else goes
through the runner in `command.py`, which keeps a cloned repository from running anything.
`repositories.py` joins submodules and clones to one project; start there for diffs and blobs.
"""
