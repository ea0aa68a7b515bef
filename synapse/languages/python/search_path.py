"""The folders that a file adds to `sys.path`, where it spells them from `__file__`."""

import posixpath
import re

from tree_sitter import Node

from synapse.facts.expressions import Special
from synapse.languages.nodes import parts
from synapse.languages.python.forms import AddedRoots
from synapse.languages.python.vocabulary import ADDED_TO_PATH
from synapse.languages.python.walker import PythonWalker

_ADDITION = re.compile(rb"\bsys\.path(?:\.(insert|append|extend)\(| *\+=|\[0?:0\] *=| *= *\[)")
_ROOT = "/\0" * 8  # stands for the project's folder, with room to climb out of it
_UNCHANGED = frozenset({"abspath", "realpath", "normpath", "resolve", "absolute", "as_posix"})
_JOINING = frozenset({"join", "joinpath", "Path", "PurePath", "str", "fspath"})
_CONSTANTS = {"pardir": "..", "curdir": ".", "sep": "/"}
_MOST_DEPTH = 24


def declare_added_roots(walker: PythonWalker, root: Node) -> None:
    """Say which of the project's folders this file puts before and after the others."""
    if b"sys.path" not in walker.source:
        return
    before: list[str] = []
    after: list[str] = []
    for match in _ADDITION.finditer(walker.source):
        addition = root.descendant_for_byte_range(*match.span())
        while addition and addition.type in ("binary_operator", "attribute"):
            addition = addition.parent
        if addition is None or not addition.type.endswith(("call", "assignment")):
            continue  # in a comment or a string
        spelled = (_Speller(walker).text(node) for node in _added(addition))
        paths = [posixpath.normpath(text) + "/" for text in spelled if text]
        folders = [path[len(_ROOT) + 1 : -1] for path in paths if path.startswith(_ROOT + "/")]
        if match[1] in (b"append", b"extend") or match[0].endswith(b"+="):
            after += folders
        else:
            before = folders + before
    if before or after:
        walker.declare(walker.path, ADDED_TO_PATH, Special(AddedRoots(tuple(before), tuple(after))))


def _added(addition: Node) -> list[Node]:
    added = parts(addition)[-1]
    if added.type == "argument_list" and parts(added):
        added = parts(added)[-1]
    elif added.type == "binary_operator":  # `[folder] + sys.path`
        added = parts(added)[0]
    return parts(added) if added.type in ("list", "tuple") else [added]


class _Speller:
    """Gives the path that an expression spells, or `None` if any part of it is not known."""

    def __init__(self, walker: PythonWalker) -> None:
        self._walker, self._steps = walker, 8 * _MOST_DEPTH

    def text(self, node: Node) -> str | None:
        self._steps -= 1
        if self._steps < 0 or node.has_error:
            return None
        inner, written = parts(node), self._walker.text
        match node.type:
            case "identifier":
                return self._variable(node)
            case "string_content":
                return written(node)
            case "string":
                return self._joined(inner[1:-1], "")
            case "parenthesized_expression" | "interpolation":
                return self.text(inner[0])
            case "binary_operator":
                return self._joined(inner, "/" if written(node.child(1)) == "/" else "")
            case "attribute" if written(inner[1]) == "parent":
                return self._above(inner[0], 1)
            case "attribute":
                return _CONSTANTS.get(written(inner[1]))
            case "subscript" if written(inner[0]).endswith(".parents"):
                levels = written(inner[1])
                return self._above(inner[0].child(0), int(levels) + 1) if levels.isdigit() else None
            case "call":
                return self._result(inner[0], parts(inner[1]))
        return None

    def _result(self, function: Node, arguments: list[Node]) -> str | None:
        name = self._walker.last_name(function)
        if name == "dirname" and arguments:
            return self._above(arguments[0], 1)
        if function.type == "attribute" and (name == "joinpath" or not arguments):
            arguments = [function.child(0), *arguments]
        return self._joined(arguments, "/") if name in _JOINING | _UNCHANGED else None

    def _variable(self, name: Node) -> str | None:
        """By the last assignment before it, in its block or one around that."""
        wanted = self._walker.text(name)
        if wanted == "__file__":
            return f"{_ROOT}/{self._walker.path}"
        node: Node | None = name
        while node := node and (node.prev_named_sibling or node.parent):
            is_earlier = node.end_byte <= name.start_byte and node.type == "expression_statement"
            if is_earlier and (statement := node.child(0)).type == "assignment":
                value = statement.child_by_field_name("right")
                if value and self._walker.text(statement.child(0)) == wanted:
                    return self.text(value)
        return None

    def _joined(self, nodes: list[Node], separator: str) -> str | None:
        texts = [text for text in map(self.text, nodes) if text is not None]
        return separator.join(texts) if len(texts) == len(nodes) else None

    def _above(self, node: Node, levels: int) -> str | None:
        path = self.text(node)
        return path and posixpath.normpath(path + "/.." * min(levels, _MOST_DEPTH))
