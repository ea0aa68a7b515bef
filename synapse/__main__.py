"""`python -m synapse`."""

import os
import sys

# `-m` puts the current folder first on the path, where an indexed file could pass for a library.
if sys.path and sys.path[0] == os.getcwd():
    del sys.path[0]

from synapse.cli import main

main()
