"""What the inference of untyped values needs to know of JavaScript."""

import re
from functools import partial
from importlib.resources import files

from synapse.facts.expressions import UNKNOWN
from synapse.facts.untyped import Untyped, member_lists
from synapse.languages.typescript import names as n

UNTYPED = Untyped(
    name="js",
    files=re.compile(r"^(?!(?:.*/)?vendor/).*(?:\.(?:[cm]?js|jsx|vue|svelte)|(?:^|/)[^./]+)$"),
    test_files=re.compile(r"[.-](?:test|spec)\.\w+$|(?:^|/)(?:tests?|spec|__tests__|__mocks__)/"),
    standard_scope=n.AMBIENT,
    builtin_types=member_lists(files(__package__).joinpath("builtin_types.txt").read_text("utf-8")),
    literal_types=5,
    storing={
        **dict.fromkeys(("push", "unshift", "add"), partial(n.library, "Array")),
        "set": partial(n.library, "Map", UNKNOWN),
    },
    registering=("add", "addEventListener", "addListener", "on", "once", "set"),
    constructor="constructor",
    prototype="prototype",
    calling=("call", "apply"),
)
