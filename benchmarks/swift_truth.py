"""A truth for `sites.py` from the Swift compiler's typed syntax trees.

python -m benchmarks.swift_truth FOLDER PREFIX DUMP... > TRUTH.json

Each DUMP is what `swiftc -dump-ast` prints for one module, whose paths start with PREFIX in place
of FOLDER. A module that another imports must be built with its `.swiftsourceinfo`.

Sites are the calls of functions, initialisers and subscripts. Operators are none, and nor are the
cases of enums or variables that hold a closure. Of variables, only computed ones are definitions.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

_DEFINITION = re.compile(
    r"\((class|struct|enum|protocol|typealias|associated_type|enum_element|func|constructor"
    r"|destructor|subscript|var)(?:_decl)? range=\[([^\]]*?):(\d+):\d+ - line:(\d+):\d+\]"
    r'[^"\n]*"([^"(]+)[^"]*"(.*)'
)
_USE = re.compile(
    r"\((?:declref|other_constructor_ref|subscript)_expr .*?location=(.+?):(\d+):(\d+) "
    r'.*?decl="(?P<name>[^"@\[]*)(?:@(?P<file>[^"]+?):(?P<line>\d+):\d+)?'
)
_WRITTEN = re.compile(rb"`?(\w+)`?(?:<[^()]*>)?\??\s*[({]")
_TYPES = "class", "struct", "enum"
_FUNCTIONS = "func", "constructor", "subscript"

Place = tuple[str, str, int]  # file, name, line


def main() -> None:
    folder, prefix, *dumps = sys.argv[1:]
    text = "".join(Path(dump).read_text("utf-8", "replace") for dump in dumps).replace(prefix, "")
    sources = {
        path.relative_to(folder).as_posix(): path.read_bytes().split(b"\n")
        for path in Path(folder).rglob("*.swift")
    }
    definitions: set[Place] = set()
    types, functions = defaultdict[str, set[Place]](set), set[Place]()
    for kind, file, first, last, name, rest in _DEFINITION.findall(text):
        if file in sources and (kind != "var" or "readImpl=getter" in rest):
            definitions.add((file, name, int(first)))
            if kind in _TYPES:
                types[name].add((file, name, int(first)))
            elif kind in _FUNCTIONS:
                functions |= {(file, name, line) for line in range(int(first), int(last) + 1)}

    sites = {}
    for use in _USE.finditer(text):
        file, line, column = use[1], int(use[2]), int(use[3])
        if file not in sources:
            continue
        source = b" " + sources[file][line - 1]
        *_, owner, name = re.sub(r"\([^()]*\)| extension", "", "." + use["name"]).strip().split(".")
        written = _WRITTEN.match(source, column)
        spelled = written[1].decode() if written else "subscript" if name == "subscript" else ""
        if not spelled or source[column - 1 : column] == b"@" or name not in (spelled, "init"):
            continue
        target = use["file"], name, int(use["line"] or 0)
        made = sorted(types[owner]) if name == "init" else []
        if target in functions:
            sites[file, line, column] = [file, line, spelled, [target], made]
        elif target[0] not in sources or name == "init":
            own = made if target[0] in sources else []
            sites[file, line, column] = [file, line, spelled, own, []]
    truth = {"definitions": sorted(definitions), "sites": [sites[at] for at in sorted(sites)]}
    json.dump({"corpus": folder, "method": "swiftc -dump-ast", **truth}, sys.stdout)


if __name__ == "__main__":
    main()
