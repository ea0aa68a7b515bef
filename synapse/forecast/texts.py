"""The words of symbols and of files' names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from synapse.facts.file import Definition
from synapse.model.ids import file_of
from synapse.store.catalog.reader import Catalog

_TERM = re.compile(r"[A-Za-z_]\w{2,}", re.ASCII)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]+")
_TEST_WORDS = frozenset({"test", "tests", "spec"})
_LONGEST_TEXT = 20_000  # bytes of one symbol that are compared
_FILES_HELD, _TEXTS_HELD = 200, 2000
_MOST_KIN = 4
_SHORTEST_WORD, _STEM = 3, 6  # letters


class Text(NamedTuple):
    """A symbol's own text, without its members': its names and words, and the stems in those."""

    definition: Definition
    terms: frozenset[str]
    stems: frozenset[str]
    size: int
    in_file: int  # how many symbols its file has


class _File(NamedTuple):
    outline: list[Definition]
    places: dict[str, int]  # in the outline, by id
    source: bytes


class Texts:
    """Reads one catalog, and holds on to what it read last."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._files: dict[str, _File] = {}
        self._texts: dict[str, Text] = {}

    def outline(self, path: str) -> list[Definition]:
        """The definitions of a file, the module first."""
        return self._file(path).outline

    def of(self, symbol_id: str) -> Text | None:
        """`None` for a symbol that has gone."""
        if known := self._texts.get(symbol_id):
            return known
        outline, places, source = self._file(file_of(symbol_id))
        if (place := places.get(symbol_id)) is None:
            return None
        own, pieces = outline[place], []
        at = own.start
        for start, end in sorted((d.start, d.end) for d in outline if d.parent == place):
            pieces.append(source[at:start])
            at = max(at, end)
        text = b" ".join([*pieces, source[at : own.end]])
        if len(self._texts) >= _TEXTS_HELD:
            self._texts = {}
        terms = frozenset(_TERM.findall(text[:_LONGEST_TEXT].decode("latin-1")))
        found = Text(own, terms, frozenset().union(*map(stems, terms)), len(text), len(outline))
        self._texts[symbol_id] = found
        return found

    def kin(self, path: str) -> list[str]:
        """The files that are named like this one, as its test or its header is."""
        others = [each for each in self._paths_by_words.get(file_words(path), ()) if each != path]
        if len(others) > _MOST_KIN:  # a name like `models.py` says something only close by
            others = [e for e in others if posixpath.dirname(e) == posixpath.dirname(path)]
        return others[:_MOST_KIN]

    @cached_property
    def _paths_by_words(self) -> Mapping[frozenset[str], list[str]]:
        paths = defaultdict(list)
        for path, _ in self.catalog.indexed_files():
            if words := file_words(path):
                paths[words].append(path)
        return paths

    def _file(self, path: str) -> _File:
        if known := self._files.get(path):
            return known
        if len(self._files) >= _FILES_HELD:
            self._files = {}
        outline = self.catalog.outline(path)
        places = {each.id: place for place, each in enumerate(outline)}
        found = _File(outline, places, self.catalog.source(path) if outline else b"")
        self._files[path] = found
        return found


@lru_cache(4096)
def name_words(name: str) -> frozenset[str]:
    """The words of a name in any style, but for those that mark a test."""
    return frozenset(map(str.lower, _WORD.findall(name))) - _TEST_WORDS


@lru_cache(16384)
def stems(name: str) -> frozenset[str]:
    """How its words begin, so that `completions` meets `complete`."""
    return frozenset(word[:_STEM] for word in name_words(name) if len(word) >= _SHORTEST_WORD)


def file_words(path: str) -> frozenset[str]:
    """Those of a file's name, without its endings."""
    return name_words(posixpath.basename(path).partition(".")[0])


@lru_cache(4096)
def is_of_tests(path: str) -> bool:
    """Whether a file or one of its folders is named for tests."""
    return not _TEST_WORDS.isdisjoint(map(str.lower, _WORD.findall(path)))
