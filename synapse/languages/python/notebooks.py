"""Jupyter notebooks, whose code cells are one module.

The grammar is given the code alone. What is stored is that code in its place: each line stands
where the file has it, and all else is blank. So positions are the file's, while outputs and
counters, which change at every run, change no hash.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator

import msgspec
from msgspec import Raw, Struct

from synapse.facts.file import Facts
from synapse.facts.text import measure
from synapse.languages.walker import TreeLanguage
from synapse.model.settings import Limits

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_SOURCE_KEY = re.compile(rb'"source"\s*:\s*')
_PIECE = re.compile(rb"\\ud[89ab]..\\u....|\\u....|\\.|[^\\]+", re.IGNORECASE)
_CELL_MAGIC = re.compile(rb"\s*%%(\w+)")
_RUN_AS_PYTHON = frozenset({b"time", b"timeit", b"capture", b"prun", b"debug", b"memit"})
# What IPython adds to Python. Each group is blanked; the second leaves a statement in its place.
_MAGIC = re.compile(
    rb"^(?!.*(?:\"{3}|'{3}))[ \t]*(?:\w[\w, ]*= *)?(?:(%(?:time|prun) +(?=\w))"
    rb"|((?:%%?[A-Za-z]|!(?!=)|\?)(?:.*\\\n)*.*|[\w.]+\?\??$))",
    re.MULTILINE,
)


class PythonLanguage(TreeLanguage):
    """Python, in files of its own or in notebooks."""

    def stored_text(self, path: str, source: bytes) -> bytes:
        """What the index keeps of a file, and what the offsets of its facts refer to."""
        return _Notebook(source).text if _is_notebook(path) else source

    def extract(self, path: str, source: bytes, limits: Limits) -> Facts:
        if not _is_notebook(path):
            return super().extract(path, source, limits)
        notebook = _Notebook(source)
        return notebook.place(super().extract(path, notebook.code, limits))


class _Cell(Struct):
    cell_type: str
    source: Raw = Raw()


class _Named(Struct):
    name: str | None = None
    language: str | None = None


class _Metadata(Struct):
    kernelspec: _Named = msgspec.field(default_factory=_Named)
    language_info: _Named = msgspec.field(default_factory=_Named)


class _File(Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


class _Notebook:
    """`code` is for the grammar, and `text` is to be stored. Raises `ValueError` if unreadable."""

    def __init__(self, source: bytes) -> None:
        self._code, self._text = bytearray(), bytearray()
        self._in_code, self._in_text = [0], [0]  # where each piece starts in the one and the other
        done = 0
        for literals in _code_cells(source):
            start = len(self._code)
            for literal in literals:
                self._skip(source[done : literal.start() + 1])
                if literal is literals[0]:  # so that a syntax error is reported on its true line
                    self._code += b"\n" * (self._text.count(b"\n") - self._code.count(b"\n"))
                self._copy(literal[0][1:-1])
                done = literal.end() - 1
            self._code[start:] = _MAGIC.sub(_without_magic, self._code[start:]) + b"\n"
        self._skip(source[done:])
        self.code, self.text = bytes(self._code), bytes(self._text)

    def place(self, facts: Facts) -> Facts:
        """Move the facts of `code` to their places in `text`. The hashes stay those of the code."""
        hashes = [definition.content_hash for definition in facts.outline]
        for each in facts.outline:
            each.start, each.name_start = self._moved(each.start), self._moved(each.name_start)
            each.end = min(self._moved(each.end - 1) + 1, len(self.text))
        facts.outline[0].start, facts.outline[0].end = 0, len(self.text)
        measure(facts.outline, self.text)
        for definition, content_hash in zip(facts.outline, hashes, strict=True):
            definition.content_hash = content_hash
        facts.offsets = [self._moved(offset) if offset >= 0 else -1 for offset in facts.offsets]
        return facts

    def _moved(self, offset: int) -> int:
        piece = max(bisect_right(self._in_code, offset) - 1, 0)
        return max(self._in_text[piece] + offset - self._in_code[piece], 0)

    def _skip(self, between: bytes) -> None:
        """Keep only the line ends, and the column at which the next code starts."""
        *lines, last = between.split(b"\n")
        self._text += b"\n" * len(lines) + b" " * len(last.decode("utf-8", "replace"))

    def _copy(self, escaped: bytes) -> None:
        """An escape is longer than what it means. Spaces make that up, once no string is open."""
        owed = quotes = 0
        for piece in _PIECE.findall(escaped):
            meant = piece
            if piece.startswith(b"\\"):
                meant = json.loads(b'"%b"' % piece).encode("utf-8", "replace")
                owed += len(piece) - 1
                quotes += meant.count(b'"')
            elif quotes % 2 == 0 and self._text.endswith((b'"', b"\t")):
                self._text += b" " * owed
                owed = 0
            if meant == b"\r":
                continue
            self._in_code.append(len(self._code))
            self._in_text.append(len(self._text))
            self._code += meant
            self._text += meant.replace(b"\n", b" ")


def _is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _code_cells(source: bytes) -> Iterator[list[re.Match[bytes]]]:
    """The strings that make up each cell of Python."""
    try:
        file = msgspec.json.decode(source, type=_File)
    except msgspec.DecodeError as error:
        raise ValueError(f"not a notebook of format 4: {error}") from error
    about = file.metadata
    language = about.kernelspec.language or about.language_info.name or "python"
    if "python" not in language.lower():
        raise ValueError(f"its kernel runs {language}")
    keys = _SOURCE_KEY.finditer(source)
    for cell in file.cells:
        if not (raw := bytes(cell.source)):
            continue
        start = next((key.end() for key in keys if source.startswith(raw, key.end())), len(source))
        literals = list(_STRING.finditer(source, start, start + len(raw)))
        magic = _CELL_MAGIC.match(literals[0][0], 1) if literals else None
        if cell.cell_type == "code" and (not magic or magic[1] in _RUN_AS_PYTHON):
            yield literals


def _without_magic(line: re.Match[bytes]) -> bytes:
    if line[1]:  # `%time work()` still calls it
        before = line[0][: -len(line[1])]
        return before + (b"" if b"=" in before else b"0;").ljust(len(line[1]))
    return line[0][: -len(line[2])] + b"0" + re.sub(rb"[^\n]", b" ", line[2][1:])
