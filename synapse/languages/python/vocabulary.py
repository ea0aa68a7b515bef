"""The names that the walker writes into facts and the rules look for there."""

from typing import Final

from synapse.facts.expressions import Expr, Name, Of
from synapse.facts.file import PRELUDE

STUB: Final = "builtins.stub"

# Scopes that are no file or class.
BUILTINS: Final = PRELUDE + STUB
LIBRARY: Final = PRELUDE + "standard"  # any standard module that the stub describes
FOLDERS: Final = "python:folder:"  # + a folder: declares `EXISTS` if a module lies below it
PACKAGES: Final = "python:package:"  # + a package's name: declares each folder that holds one
ROOTS: Final = "python:roots"  # declares `ON_PATH` for each file that names import roots
DEPENDENCIES: Final = "python:dependencies"  # declares each module that a manifest requires
AS_PACKAGE: Final = "python:imported:"  # + a name: declares `EXISTS` if an import leads through it
RELATIONS: Final = (
    "python:relations:"  # + a class's name: declares the fields that are made from it
)

# Members that no source can spell.
EXISTS: Final = "exists"
ON_PATH: Final = "roots"
EXPORTED: Final = "<all>"  # of a module whose `__all__` is a plain list
FIELDS: Final = "<fields>"  # of a named tuple: its items in order
KEYS: Final = "<keys>"  # of a typed dictionary
ADDED_TO_PATH: Final = "<path>"  # of a module that changes `sys.path`
IMPORTS_OWN_NAME: Final = "<namesake>"  # of a `redis.py` that has `import redis`
FIXTURE: Final = "<fixture>"  # + its name, of the module or class that defines a fixture
PLUGINS: Final = "<plugins>"  # of a module with `pytest_plugins`

# The names of `Step`s. A digit is one too: a constant index, or a place in an unpacking.
ITERATE: Final = "iterate"
ENTER: Final = "enter"
INDEX: Final = "index"
KEY: Final = "'"  # + the text of a string literal that is used as an index


def builtin(name: str, *args: Expr) -> Expr:
    """An instance of a class of the stub, with its type arguments."""
    return Of(Name(BUILTINS, name), args)
