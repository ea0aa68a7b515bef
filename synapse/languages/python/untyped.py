"""What the inference of untyped values needs to know of Python."""

import re
from functools import partial
from importlib.resources import files

from synapse.facts.expressions import UNKNOWN
from synapse.facts.untyped import Untyped, member_lists
from synapse.languages.python.vocabulary import BUILTINS, builtin

_LISTED = partial(builtin, "list")

UNTYPED = Untyped(
    name="python",
    files=re.compile(r"(?:\.pyw?|\.ipynb|(?:^|/)[^./]+)$"),
    test_files=re.compile(r"(?:^|/)(?:test_[^/]*|tests?|[^/]*_test|conftest)\.py$|(?:^|/)tests?/"),
    standard_scope=BUILTINS,
    builtin_types=member_lists(files(__package__).joinpath("builtin_types.txt").read_text("utf-8")),
    literal_types=6,
    storing={
        **dict.fromkeys(("append", "appendleft", "insert", "add"), _LISTED),
        "setdefault": partial(builtin, "dict", UNKNOWN),
    },
    registering=("add", "connect", "put", "register", "submit"),
    constructor="__init__",
    counts_arguments=True,
    descriptor="__get__",
    partials=("partial", "partialmethod"),
)
