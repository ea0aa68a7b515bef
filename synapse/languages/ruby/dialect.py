"""Ruby's table, and what it takes from the lists of its standard types' methods."""

import re
from importlib.resources import files
from typing import Final

from synapse.facts.expressions import Expr, Name, Of
from synapse.facts.file import PRELUDE
from synapse.facts.untyped import Untyped, member_lists
from synapse.languages.declarative.dialect import EACH, ITEM, Dialect

PREPENDED: Final = "<prepended>"  # in a class: a module whose methods come before its own
YIELDS: Final = "&"  # after a method's name: a function that gives what the method's block gets
EXAMPLES: Final = "ruby:examples"  # the scope of what every group of RSpec examples inherits
TEST_FILES: Final = r"(?:^|/)(?:tests?|specs?)/|(?:^|/)(?:test|spec)_[^/]*$|_(?:test|spec)\.rb$"

# The first three paragraphs: what needs no receiver, what all objects have, and all classes.
_LISTS = member_lists(files(__package__).joinpath("standard_methods.txt").read_text("utf-8"))
KERNEL: Final = _LISTS[0] | _LISTS[1]
OF_CLASSES: Final = KERNEL | _LISTS[2]
STANDARD: Final = frozenset[str]().union(*_LISTS[3:])  # of the other types


def controller_scope(full_name: str) -> str:
    """Where routes find a controller. Only an application knows if `api` is `Api` or `API`."""
    return f"ruby:controller:{full_name.lower()}"


def collection(name: str, element: Expr) -> Expr:
    """An `Array`, a `Hash` or a `Relation` that holds `element`."""
    return Of(Name(PRELUDE + "ruby", name), (element,))


RUBY: Final = Dialect(
    name="ruby",
    separators=("::",),
    builtins=KERNEL,
    line_comment="#",
    constructor="initialize",
    assignment_declares=True,
    functions_see_locals=False,
    statics_apart=True,
    reopens=True,
    last_mixin_wins=True,
    steps={ITEM: ("[]",), EACH: (f"each{YIELDS}",)},
    test_files=TEST_FILES,
    untyped=Untyped(
        name="ruby",
        files=re.compile(r"(?:\.(?:rb|rake|ru)|(?:^|/)[^./]+)$"),
        test_files=re.compile(TEST_FILES),
        standard_scope=PRELUDE + "ruby",
        builtin_types=tuple(_LISTS[1] | {"[]", "<<"} | methods for methods in _LISTS[3:]),
        literal_types=5,
        storing=dict.fromkeys(("push", "unshift"), lambda element: collection("Array", element)),
        registering=("add", "push"),
        constructor="initialize",
        calling=("new",),
        only_instances=True,
        universal=_LISTS[1],
    ),
)
