"""A SQLite database as a stack of files that never change: a whole one, and layers of pages on it.

A save changes a few dozen pages of a catalog that may have forty thousand. SQLite is handed a file
that reads each page from the highest layer that has it, and collects what is written in memory. So
all SQL is that of one plain database, and nothing that a reader has open is ever written. SQLite's
own log would need shared memory and locks, which a network drive and a read-only folder lack.

A layer is its pages, then the number of each, then how many pages the database has.
"""

import os
import sys
from array import array
from collections.abc import Iterator, Sequence
from io import FileIO
from typing import Final, cast

import apsw

from synapse.system.files import open_deletable

PAGE_BYTES: Final = 4096
_NUMBER_BYTES = 4

Stack = tuple[str, ...]  # the path of a whole file, then those of its layers from the lowest up


class Pages:
    """The database that a stack adds up to. `unsaved` has the pages that were written since."""

    def __init__(self, stack: Stack) -> None:
        self._whole = open_deletable(stack[0])
        self.unsaved: dict[int, bytes] = {}
        self.count = self._whole.seek(0, os.SEEK_END) // PAGE_BYTES
        self.layers: list[Layer] = []
        self._layer_of: dict[int, Layer] = {}
        for path in stack[1:]:
            self._add(Layer(path))

    def save(self, path: str) -> None:
        """Make a new top layer of the `unsaved` pages."""
        self._write(path, sorted(self.unsaved))
        self.unsaved = {}

    def merge(self, lowest: int, path: str) -> None:
        """Make a new top layer that hides those from the place `lowest` up."""
        merged = set(self.layers[lowest:])
        self._write(path, sorted(n for n, layer in self._layer_of.items() if layer in merged))

    def visible(self) -> Iterator[tuple[int, "Layer"]]:
        """The number of each page that a layer gives to the database, with that layer."""
        return iter(sorted(self._layer_of.items()))

    def page(self, number: int) -> bytes:
        """One page, counting from 0."""
        return self.xRead(PAGE_BYTES, number * PAGE_BYTES)

    # What SQLite calls. It never reads across the end of a page, and it writes whole ones.

    def xRead(self, amount: int, offset: int) -> bytes:
        number = offset // PAGE_BYTES
        if page := self.unsaved.get(number):
            start = offset % PAGE_BYTES
            return page[start : start + amount]
        if layer := self._layer_of.get(number):
            return _read(layer.file, amount, layer.offsets[number] + offset % PAGE_BYTES)
        return _read(self._whole, amount, offset)

    def xWrite(self, data: bytes, offset: int) -> None:
        number, page = offset // PAGE_BYTES, bytes(data)
        if number >= self.count or page != self.page(number):
            self.unsaved[number] = page
            self.count = max(self.count, number + 1)

    def xFileSize(self) -> int:
        return self.count * PAGE_BYTES

    def xFileControl(self, op: int, ptr: int) -> bool:
        return False

    def xSectorSize(self) -> int:
        return PAGE_BYTES

    def xDeviceCharacteristics(self) -> int:
        return 0

    def xLock(self, level: int) -> None:
        """Each connection has pages of its own, so there is nobody to lock out."""

    def xUnlock(self, level: int) -> None:
        """See `xLock`."""

    def xSync(self, flags: int) -> None:
        """Only `save` writes to the disk."""

    def xClose(self) -> None:
        for layer in self.layers:
            layer.file.close()
        self._whole.close()

    def _add(self, layer: "Layer") -> None:
        self.layers.append(layer)
        self._layer_of.update(dict.fromkeys(layer.offsets, layer))
        self.count = layer.database_pages

    def _write(self, path: str, numbers: Sequence[int]) -> None:
        with open(path, "xb", buffering=1 << 20) as file:
            file.writelines(map(self.page, numbers))
            file.write(array("I", [*numbers, self.count]))
        self._add(Layer(path))


class Layer:
    """An open layer. `offsets` has the place of each of its pages."""

    def __init__(self, path: str) -> None:
        self.name = os.path.basename(path)
        self.file = open_deletable(path)
        count = self.file.seek(0, os.SEEK_END) // (PAGE_BYTES + _NUMBER_BYTES)
        end = self.file.seek(count * PAGE_BYTES)
        *numbers, self.database_pages = array("I", self.file.readall())
        self.offsets = dict(zip(numbers, range(0, end, PAGE_BYTES), strict=True))


class FileSystem(apsw.VFS):
    """Gives one connection its `pages` as its database, and ordinary temporary files."""

    def __init__(self, pages: Pages) -> None:
        self.name, self._pages = f"layers-{id(self)}", pages
        super().__init__(self.name, "")

    def xOpen(self, name: str | apsw.URIFilename | None, flags: list[int]) -> apsw.VFSFile:
        if not flags[0] & apsw.SQLITE_OPEN_MAIN_DB:
            return super().xOpen(name, flags)
        flags[1] = flags[0]
        return cast(apsw.VFSFile, self._pages)

    def xAccess(self, pathname: str, flags: int) -> bool:
        """SQLite asks whether there is a journal."""
        return False


def _read(file: FileIO, amount: int, offset: int) -> bytes:
    """Without moving the file's position where a forked host could share that."""
    if sys.platform == "win32":
        file.seek(offset)
        return file.read(amount)
    return os.pread(file.fileno(), amount, offset)
