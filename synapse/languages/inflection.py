"""How Rails and Laravel derive one name from another."""

import re

_PLURALS = (r"ies$", "y"), (r"(ss|sh|ch|x|tus|bus|ias)es$", r"\1"), (r"people$", "person")


def singular(name: str) -> str:
    """By the common rules of English."""
    for ending, replacement in _PLURALS:
        if re.search(ending, name):
            return re.sub(ending, replacement, name)
    return name if name.endswith(("ss", "us")) else name.removesuffix("s")


def plural(name: str) -> str:
    """The reverse of `singular`. A plural stays as it is."""
    if name.endswith(("ss", "us", "sh", "ch", "x")):
        return f"{name}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", name.removesuffix("s")) + "s"
