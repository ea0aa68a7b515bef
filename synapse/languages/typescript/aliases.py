"""The aliases in the configuration of a bundler, which is code: as far as it is plain to read.

They are declared as `paths` in a scope for the file's folder, with targets from the root.
"""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from synapse.facts.expressions import Special
from synapse.languages.nodes import parts
from synapse.languages.paths import join
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import PathMapping
from synapse.languages.typescript.nodes import CASTS, arguments, first_operand
from synapse.languages.typescript.walker import ScriptWalker

_BUNDLERS = "vite|vitest|svelte|nuxt|astro|webpack|rspack|rsbuild|rollup|vue|craco|babel"
_CONFIGURATION = re.compile(rf"(?:^|[/.])(?:{_BUNDLERS})\.(?:\w+\.)?config\.[^/]*\Z")
_OWN_FOLDER = frozenset({"__dirname", "import.meta.dirname", "process.cwd()"})
_PREFIX_PATTERN = re.compile(r"/\^?((?:[\w@~#-]|\\[/$.])+)/")  # such as `/^@\//`
_MOST_DEPTH = 8  # of constants that are made of one another


def declare_aliases(walker: ScriptWalker, root: Node) -> None:
    """Read each `alias: …` of the file, if it configures a bundler."""
    if not _CONFIGURATION.search(walker.path):
        return
    reader, folder = _Reader(walker, root), posixpath.dirname(walker.path)
    for name, place in reader.aliases():
        name = name.removesuffix("*").rstrip("/")
        place = join(folder, place.removesuffix("*").lstrip("/"))
        for pattern, target in (name.removesuffix("$"), place), (f"{name}/*", join(place, "*")):
            walker.declare(n.ALIASES + folder, "paths", Special(PathMapping(pattern, (target,))))


class _Reader:
    def __init__(self, walker: ScriptWalker, root: Node) -> None:
        self.walker = walker
        self.named: dict[str, list[Node]] = {}  # the values of properties and variables
        self.constants: dict[str, Node] = {}
        pending = [root]
        for node in pending:
            pending += node.named_children
            key = node.child_by_field_name("key") or node.child_by_field_name("name")
            value = node.child_by_field_name("value")
            if key is not None and value is not None:
                self.named.setdefault(walker.key(key), []).append(value)
                if node.type == "variable_declarator":
                    self.constants[walker.text(key)] = value

    def aliases(self) -> Iterator[tuple[str, str]]:
        """Each name, with its path from the file's folder."""
        for table in self.named.get("alias", ()):
            for name, value in self._entries(self.constants.get(self.walker.text(table), table)):
                if name and (place := self._path(value)):
                    yield name, place
        for files in self.named.get("files", ()):  # SvelteKit's `kit.files.lib`
            if place := self._path(self._members(files).get("lib")):
                yield "$lib", place

    def _entries(self, table: Node) -> Iterator[tuple[str, Node]]:
        """Of `{ name: path }`, or of `[{ find: name, replacement: path }]`."""
        yield from self._members(table).items()
        for entry in map(self._members, parts(table) if table.type == "array" else ()):
            if (find := entry.get("find")) and (replacement := entry.get("replacement")):
                prefix = _PREFIX_PATTERN.fullmatch(self.walker.text(find))
                if prefix or find.type == "string":
                    name = prefix[1].replace("\\", "") if prefix else self.walker.key(find)
                    yield name, replacement

    def _members(self, literal: Node) -> dict[str, Node]:
        return {
            self.walker.key(key): value
            for pair in (parts(literal) if literal.type == "object" else ())
            if (key := pair.child_by_field_name("key"))
            and (value := pair.child_by_field_name("value"))
        }

    def _path(self, node: Node | None, depth: int = 0) -> str | None:
        """What a text comes to, with `.` for the file's folder; `None` if that is not plain."""
        if node is None or depth > _MOST_DEPTH:
            return None
        kind, text = node.type, self.walker.text(node)
        if text in _OWN_FOLDER:
            return "."
        if text in ("import.meta.url", "__filename"):
            return posixpath.basename(self.walker.path)
        if kind == "string_fragment":
            return text
        if kind == "identifier":
            return self._path(self.constants.get(text), depth + 1)
        if kind in CASTS or kind == "template_substitution" or text.endswith(").pathname"):
            return self._path(first_operand(node), depth)
        is_call = kind in ("call_expression", "new_expression")
        if not is_call and kind not in ("string", "template_string", "binary_expression"):
            return None
        found = [self._path(each, depth) for each in (arguments if is_call else parts)(node)]
        pieces = [part for part in found if part is not None]
        if len(pieces) < len(found):
            return None
        return self._result(node, pieces) if is_call else "".join(pieces)

    def _result(self, call: Node, pieces: list[str]) -> str:
        """Any other function, be it `resolve`, `join` or the file's own, is taken to join paths."""
        callee = self.walker.text(first_operand(call)).rpartition(".")[2]
        if callee == "dirname" and pieces:
            return join(pieces[0], "..") or "."
        if callee == "URL" and len(pieces) == 2:
            return join(posixpath.dirname(pieces[1]), pieces[0]) or "."
        return "/".join(pieces)
