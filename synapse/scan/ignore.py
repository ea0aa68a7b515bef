"""The patterns of `.gitignore` files, which a test holds against git's own reading of them.

Git itself cannot do this job: it knows no `.synapseignore`, no UTF-16 and no folder outside a
repository, and it reads its whole index to judge one saved file. Python's libraries try one
pattern after another, which takes twenty times as long or more, and a pattern such as
`*a*a*a*a*a*a*a*b` hangs them. Those in Rust only walk whole trees.
"""

import re
from itertools import groupby
from typing import NamedTuple

_TOKEN = re.compile(r"\\.|\*+|\?|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]])*+\]|.", re.DOTALL)
_IN_BRACKETS = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?")
_ANY_FOLDERS = "(?:[^/]+/)*"
_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "digit": "0-9",
    "lower": "a-z",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


class IgnoreFile:
    """The lines, comments apart, for the paths below one folder. A folder's path ends in `/`."""

    def __init__(self, lines: list[str], ignore_case: bool) -> None:
        rules = [rule for line in lines if (rule := _translate(line))]
        flags = re.DOTALL | re.ASCII | re.IGNORECASE if ignore_case else re.DOTALL
        # The last match wins, so runs of one verdict are tried from the end, each as one regex.
        self._runs: list[tuple[bool, re.Pattern[str], re.Pattern[str]]] = []
        for ignores, group in groupby(reversed(rules), key=lambda rule: rule.ignores):
            run = list(group)
            by_name = _any_of([rule.regex for rule in run if not rule.anchored], flags)
            by_path = _any_of([rule.regex for rule in run if rule.anchored], flags)
            self._runs.append((ignores, by_name, by_path))

    def verdict(self, path: str, name: str) -> bool | None:
        """Whether the entry is ignored, or `None` if no pattern speaks of it."""
        for ignores, by_name, by_path in self._runs:
            if by_name.fullmatch(name) or by_path.fullmatch(path):
                return ignores
        return None


class _Rule(NamedTuple):
    ignores: bool
    anchored: bool  # to its folder; other rules match a name at any depth
    regex: str


def _any_of(regexes: list[str], flags: re.RegexFlag) -> re.Pattern[str]:
    return re.compile("|".join(regexes) or "(?!)", flags)


def _translate(line: str) -> _Rule | None:
    trimmed = line.rstrip(" ")
    ends_in_escaped_space = trimmed.endswith("\\") and trimmed != line
    line = trimmed + " " if ends_in_escaped_space else trimmed
    pattern = line.removeprefix("!").removesuffix("/")
    if not pattern:
        return None
    *folders, last = pattern.removeprefix("/").split("/")
    parts = [_ANY_FOLDERS if part == "**" else _segment(part) + "/" for part in folders]
    if folders and last == "**":
        parts.append(_ANY_FOLDERS + "[^/]+")
    else:
        parts.append(_segment(last))
    ending = "/" if line.endswith("/") else "/?"
    return _Rule(not line.startswith("!"), "/" in pattern, "".join(parts) + ending)


def _segment(glob: str) -> str:
    """Each run between stars is matched once, atomically, so that no pattern takes long."""
    runs = [""]
    for token in _TOKEN.findall(glob):
        if token[0] == "*":
            runs.append("")
        elif token == "?":
            runs[-1] += "[^/]"
        elif token[0] == "[" and len(token) > 2:
            runs[-1] += _brackets(token[1:-1])
        else:
            runs[-1] += re.escape(token[-1])
    first, *rest = runs
    middle = "".join(f"(?>[^/]*?{run})" for run in rest[:-1])
    return f"(?=[^/]){first}{middle}[^/]*{rest[-1]}" if rest else first


def _brackets(inside: str) -> str:
    negation = "^" if inside[0] in "!^" else ""
    members = ""
    for named, low, high in _IN_BRACKETS.findall(inside[len(negation) :]):
        if named:
            members += _CLASSES.get(named, "")
        else:
            members += re.escape(low) + (f"-{re.escape(high)}" if high >= low else "")
    return f"(?!/)[{negation}{members}]" if members else "(?!)"
