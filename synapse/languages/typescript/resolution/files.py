"""From a path without an ending, or of built output, to the source file."""

import posixpath
import re
from typing import NamedTuple

from synapse.facts.language import World
from synapse.languages.paths import join
from synapse.languages.typescript.resolution.projects import project_at
from synapse.languages.typescript.resolution.settings import Words, first, words

_ENDINGS = ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue"
_SOURCES = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_OUTPUT = re.compile(r"(?:(?:dist|build|lib|out|esm?|cjs|umd|types|dts|modern|legacy)(?:-\w+)?/)+")
_OUTPUT_ENDING = re.compile(r"(?:\.(?:d|min|esm?|cjs|umd))*\.[cm]?[jt]sx?$")


class Files(NamedTuple):
    """The project's files as one platform sees them: its `suffixes` are tried before an ending."""

    world: World
    suffixes: Words = ("",)

    def file_or_folder(self, path: str, only_folder: bool = False) -> str:
        """The file at `path`, or the entry point of that folder."""
        if not only_folder and (file := self._file(path)):
            return file
        if self.world.has_file(manifest := join(path, "package.json")):
            entries = (self.source(path, entry) for entry in words(self.world, manifest, "main"))
            if file := first(entries):
                return file
        return self._index(path)

    def source(self, home: str, target: str) -> str:
        """The file of a package's entry point. Built output stands for its source."""
        world, path, places = self.world, join(home, target), []
        stem = _OUTPUT_ENDING.sub("", path)
        if world.has_file(configuration := join(home, "tsconfig.json")):
            project = project_at(world, configuration)
            out = first(project.places(world, "outDir") or ())
            if out and stem.startswith(out + "/"):
                roots = project.places(world, "rootDir") or (join(home, "src"),)
                places.append(join(roots[0], stem[len(out) + 1 :]))
        relative = _OUTPUT_ENDING.sub("", posixpath.normpath(target))
        guesses = []
        if output := _OUTPUT.match(relative + "/"):
            rest = relative[output.end() :]
            places.append(join(home, f"src/{rest}"))
            guesses = [join(home, f"{source}/{rest}") for source in (".", "source", "lib")]
        return first(self._file(place) or self._index(place) for place in (*places, path, *guesses))

    def _file(self, path: str) -> str:
        stem, ending = posixpath.splitext(path)
        sources = _SOURCES.get(ending, ())
        forms = [stem + suffix + each for suffix in self.suffixes for each in sources]
        if not forms and ending in (*_ENDINGS, ".svelte"):
            forms.append(path)
        forms += [path + suffix + each for suffix in self.suffixes for each in _ENDINGS]
        return first(filter(self.world.has_file, forms))

    def _index(self, folder: str) -> str:
        return self._file(join(folder, "index"))
