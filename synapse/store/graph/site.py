"""Where the engine works on a graph: in the graph's folder, unless it cannot read that path."""

import os
import shutil

from synapse.system.plain import plain_spelling, plain_temporary_folder


class Site:
    """`path` is what the engine opens for `graph`: that file, or a copy that `leave` moves back."""

    def __init__(self, graph: str, read_only: bool) -> None:
        self._graph, self._read_only = graph, read_only
        folder, name = os.path.split(graph)
        plain = plain_spelling(folder)
        self._is_away = plain is None
        self._folder = plain_temporary_folder() if plain is None else plain
        self.path = os.path.join(self._folder, name)
        if self._is_away and os.path.exists(graph):
            shutil.copyfile(graph, self.path)

    def bring(self, file: str) -> str:
        """The path at which the engine finds a file from the graph's folder, which may move."""
        path = os.path.join(self._folder, os.path.basename(file))
        if self._is_away:
            shutil.move(file, path)
        return path

    def leave(self) -> None:
        """Once the engine has closed the graph. A second call does nothing."""
        if not self._is_away:
            return
        try:
            if not self._read_only and os.path.exists(self.path):
                shutil.move(self.path, self._graph)
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)
