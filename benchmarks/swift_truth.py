"""A truth for `sites.py`, from the index that the Swift compiler writes as it builds.

python benchmarks/swift_truth.py FOLDER STORE LIBRARY > TRUTH.json

STORE is the `-index-store-path` of a build of FOLDER with `-index-include-locals`, and LIBRARY is
the toolchain's `libIndexStore`. Sites are the calls of functions, initialisers and subscripts.
Operators are none, and nor are the cases of enums or variables that hold a closure. Definitions are
types, aliases, cases, functions, and the properties with a getter in the source.
"""

import ctypes as c
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

# The numbers of indexstore.h.
_DEFINITION, _CALL, _IMPLICIT = 1 << 1, 1 << 5, 1 << 8
_TYPES, _ALIAS, _CASE, _INIT = (5, 6, 7, 8), 11, 15, 22
_FUNCTIONS = 12, 16, 17, 18, _INIT, 23
_GENERIC_PARAMETER, _RECORD = 1013, 2


class Occurrence(NamedTuple):
    file: str
    line: int
    column: int
    name: str
    key: str  # the same for every occurrence of one symbol
    kind: int
    roles: int

    @property
    def place(self) -> tuple[str, str, int]:
        return self.file, self.name.removeprefix("getter:"), self.line


class _Text(c.Structure):
    _fields_ = ("data", c.c_void_p), ("length", c.c_size_t)


class Store:
    def __init__(self, path: str, library: str) -> None:
        self._path, self._library = Path(path), c.CDLL(library)
        self._store = self._ask("store_create", path.encode(), None)

    def occurrences(self, folder: Path) -> Iterator[Occurrence]:
        for unit in self._path.glob("v*/units/*"):
            reader = self._ask("unit_reader_create", self._store, unit.name.encode(), None)
            for path, name in self._each("unit_reader_dependencies", reader, self._record):
                if name and Path(path).is_relative_to(folder):
                    record = self._ask("record_reader_create", self._store, name.encode(), None)
                    file = Path(path).relative_to(folder).as_posix()
                    for found in self._each("record_reader_occurrences", record, self._occurrence):
                        yield found._replace(file=file)

    def _record(self, dependency: c.c_void_p) -> tuple[str, str]:
        is_record = self._ask("unit_dependency_get_kind", dependency, gives=c.c_int) == _RECORD
        name = self._text("unit_dependency_get_name", dependency) if is_record else ""
        return self._text("unit_dependency_get_filepath", dependency), name

    def _occurrence(self, found: c.c_void_p) -> Occurrence:
        line, column, symbol = c.c_uint(), c.c_uint(), self._ask("occurrence_get_symbol", found)
        self._ask("occurrence_get_line_col", found, c.byref(line), c.byref(column))
        is_generic = self._ask("symbol_get_subkind", symbol, gives=c.c_int) == _GENERIC_PARAMETER
        return Occurrence(
            "",
            line.value,
            column.value,
            self._text("symbol_get_name", symbol).partition("(")[0],
            self._text("symbol_get_usr", symbol),
            0 if is_generic else self._ask("symbol_get_kind", symbol, gives=c.c_int),
            self._ask("occurrence_get_roles", found, gives=c.c_uint64),
        )

    def _each(self, what: str, reader: c.c_void_p, read: Any) -> list[Any]:
        found: list[Any] = []

        def collect(_: int, item: int) -> bool:
            found.append(read(c.c_void_p(item)))
            return True

        callback = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_void_p)(collect)
        self._ask(f"{what}_apply_f", reader, None, callback)
        return found

    def _text(self, what: str, of: c.c_void_p) -> str:
        text = self._ask(what, of, gives=_Text)
        return c.string_at(text.data, text.length).decode()

    def _ask(self, what: str, *arguments: Any, gives: Any = c.c_void_p) -> Any:
        function = getattr(self._library, f"indexstore_{what}")
        function.restype = gives
        answer = function(*arguments)
        return c.c_void_p(answer) if gives is c.c_void_p else answer


def main() -> None:
    folder, store, library = sys.argv[1:]
    found = sorted(set(Store(store, library).occurrences(Path(folder))))
    declared = {each.key: each for each in found if each.roles & _DEFINITION}
    written = {key: each for key, each in declared.items() if not each.roles & _IMPLICIT}
    types = [each for each in written.values() if each.kind in _TYPES]
    definitions = {
        each.place
        for each in written.values()
        if each.kind in (*_TYPES, *_FUNCTIONS, _ALIAS, _CASE) and ":" not in each.place[1]
    }
    lines = {file: Path(folder, file).read_bytes().split(b"\n") for file in {e.file for e in found}}
    sites = []
    for use in found:
        is_call = use.roles & _CALL and use.kind in _FUNCTIONS and use.name.isidentifier()
        if use.roles & (_IMPLICIT | _DEFINITION) or not (is_call or use.name == "subscript"):
            continue
        if lines[use.file][use.line - 1][: use.column - 1].endswith(b"@"):  # a property wrapper
            continue
        targets = [written[use.key].place] if use.key in written else []
        owners = [each for each in types if use.kind == _INIT and use.key.startswith(each.key)]
        made = [max(owners, key=lambda each: len(each.key)).place] if owners else []
        sites.append([use.file, use.line, use.name, targets or made, made])
    truth = {"corpus": Path(folder).name, "method": "the index store of swiftc"}
    json.dump(truth | {"definitions": sorted(definitions), "sites": sites}, sys.stdout)


if __name__ == "__main__":
    main()
