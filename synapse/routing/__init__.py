"""Routes and requests, in terms that belong to no language or framework.

A URL is rarely written in one place: a constant gives its start, a mount in a second file its
middle, and a decorator in a third its end. So each file only states its own part (`forms.py`), and
the parts are put together later: values by `terms.py`, prefixes by `mounts.py`, and requests with
routes by `directory.py`, which compares URLs as `urls.py` reads them.

All of it is pure, because it runs twice. `languages/http/` runs it on one file, to give routes
their ids. `resolve/http.py` runs it on the project, to make the edges.
"""

from typing import Final

SCOPES: Final = "http:"  # how the names of all the scopes that hold these statements start
