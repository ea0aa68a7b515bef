"""The files that a `tsconfig.json` names, for the scan. It runs each time, so it parses nothing."""

import posixpath
import re
from collections.abc import Collection, Iterator

_NAMING_KEY = re.compile(r'"(?:extends|path)"\s*:\s*("[^"]*"|\[[^\]]*\])')
_TEXT = re.compile(r'"([^"]+)"')
_IN_PACKAGE = re.compile(r"(?:@[^/]+/)?([^/]+)/(.+)")


def may_name_bases(path: str) -> bool:
    """Whether a configuration file is worth reading for `bases`."""
    return posixpath.basename(path) != "package.json"


def bases(path: str, text: str, configurations: Collection[str]) -> Iterator[str]:
    """Where the files may be that it extends or refers to, among the project's packages too."""
    for spec in _TEXT.findall(" ".join(_NAMING_KEY.findall(text))):
        file = spec if spec.endswith(".json") else spec + ".json"
        if spec.startswith("."):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(path), file))
        elif named := _IN_PACKAGE.fullmatch(file):
            package, inside = named.groups()
            endings = f"/{package}/package.json", "config/package.json"
            homes = (each for each in configurations if f"/{each}".endswith(endings))
            yield from (posixpath.join(posixpath.dirname(home), inside) for home in homes)
