"""The whole URLs of an application's routes, against its OpenAPI document.

Two routes agree if their methods and URLs do, whatever their parameters are named.
"""

import json
import re
from argparse import ArgumentParser
from pathlib import Path

from synapse import Index, Symbol

_PARAMETER = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}|:\w+|<[^<>]*>")
_METHODS = {"get", "post", "put", "patch", "delete", "head", "options"}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("document", type=Path, help="OpenAPI as JSON")
    parser.add_argument(
        "--without", default="$^", help="a pattern for the ids of routes that the document omits"
    )
    args = parser.parse_args()
    paths = json.loads(args.document.read_bytes())["paths"]
    listed = {
        _plain(f"{method.upper()} {url}")
        for url, operations in paths.items()
        for method in operations.keys() & _METHODS
    }
    with Index.open(args.root) as index:
        index.reindex()
        symbols = (each for each in index.export() if isinstance(each, Symbol))
        ids = [each.id for each in symbols if each.kind == "route"]
        kept = (each for each in ids if not re.search(args.without, each))
        found = {_plain(url) for each in kept for url in index.show(each).urls}
    for title, urls in ("missing", listed - found), ("not listed", found - listed):
        for url in sorted(urls):
            print(f"{title}: {url}")
    both = len(listed & found)
    print(
        f"{len(listed)} listed, precision {both / len(found):.3f}, recall {both / len(listed):.3f}"
    )


def _plain(url: str) -> str:
    return _PARAMETER.sub("{}", url)


if __name__ == "__main__":
    main()
