"""What the query of shell scripts cannot say: which words are run, and where a path leads."""

import re
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Call, Expr, Function, Import, Special
from synapse.facts.file import EdgeKind
from synapse.languages.declarative.captures import Construct, Handler, QuerySyntax
from synapse.languages.declarative.definitions import define
from synapse.languages.declarative.scopes import Routine
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.shell import sourcing
from synapse.languages.shell.forms import Word

_NAME = re.compile(r"[\w:.+@][\w:.+@/-]*")
_FIRST_WORDS = re.compile(r"""(?:^["']?|[;&|{(\n])\s*([\w:.][\w:.-]*)""")
_TITLE = re.compile(r"""@test\s+["']?(.*?)["']?\s*""", re.DOTALL)
_DIRECTIVE = re.compile(r"#\s*shellcheck\s.*\bsource=(?!/dev/null)(\S+)")
_SET_BY_THE_SHELL = re.compile(r"IFS|PATH|HOME|PWD|LANG|LC_\w+|OPTIND|PS\d|TZ")
_DECLARING = "comment", "function_definition", "variable_assignment", "declaration_command"
# Commands that run their first argument that is no option, and those that run a text.
_RUNNING = frozenset({"run", "time", "coproc", "!"})
_EVALUATING = frozenset({"trap", "eval"})
_NAMING = frozenset({"complete", "compgen"})


class Given(NamedTuple):
    """A variable's value. After the branch that gives it, the variable may have another."""

    value: Node
    holds_until: int


class ShellWalker(QueryWalker):
    """Every function is global, wherever it is defined."""

    def __init__(self, path: str, source: bytes, syntax: QuerySyntax) -> None:
        super().__init__(path, source, syntax)
        self.variables: set[str] = set()  # those that are symbols
        self.values: dict[str, list[Given]] = {}  # by variable, in order

    def walk(self, root: Node) -> None:
        is_bats = self.path.endswith(".bats")
        runs_code = any(each.type not in _DECLARING for each in root.named_children)
        if self.source.startswith(b"#!") and runs_code and not is_bats:
            self.outline[0].tags = ("entry",)
        if is_bats or self.outline[0].tags:
            self.declare(self.path, sourcing.IS_PROGRAM, OUTSIDE)
        for key in sourcing.keys_of_file(self.path):
            self.declare(sourcing.FILES + key, self.path, OUTSIDE)
        super().walk(root)

    def word_for(self, name: str, given_to: str = "") -> Expr:
        """What a function's name, or a variable's with its `$`, means in this file."""
        return Special(Word(self.path, name, given_to))

    def pattern(self, node: Node, within: frozenset[str] = frozenset()) -> str:
        """A path with a `*` for each part that is not known. Variables are put in."""
        if node.type in ("word", "string_content", "raw_string", "number"):
            return self.text(node).strip("'")
        if node.type in ("string", "concatenation"):
            return "".join(self.pattern(part, within) for part in node.named_children)
        name = self.text(node).strip("${}") if node.type.endswith("expansion") else ""
        if name in self.values and name not in within and len(within) < 4:
            given = self.values[name]
            certain = [each for each in given if each.holds_until >= node.end_byte]
            return (
                self.pattern((certain[-1] if certain else given[0]).value, within | {name}) or "*"
            )
        return "*"


def read_function(walker: ShellWalker, construct: Construct) -> None:
    """A function, or a test of Bats, which the grammar is given as one."""
    node = construct.all("name")[0]
    name = walker.take(node)
    if title := _TITLE.fullmatch(
        walker.between(node.start_byte, construct.all("body")[0].start_byte)
    ):
        name = " ".join(title[1].split())
        construct.settings |= {"test": "", "unnamed": ""}
    elif name.startswith("test") and not walker.path.endswith(".bats"):
        construct.settings["test"] = ""  # as shUnit2 and bashunit find them
    elif name == "main":
        construct.settings["entry"] = ""
    with define(walker, construct, name, "function") as definition:
        if not title:
            walker.declare(walker.dialect.named(name), walker.path, Function(definition.id))
        with walker.running(Routine(definition.id)):
            walker.children(construct.node)


def read_command(walker: ShellWalker, construct: Construct) -> None:
    """A call of the command's name, and of the function that it is known to run."""
    node, arguments = construct.all("name")[0], construct.all("argument")
    name = walker.text(node).strip("\"'")
    _call(walker, name, node.start_byte)
    plain = [each for each in arguments if not walker.text(each).startswith(("-", "!"))]
    if plain and name in _RUNNING:
        node, *plain = plain
        name = walker.text(node).strip("\"'")
        _call(walker, name, node.start_byte)
    elif plain and name in _EVALUATING:
        for first in _FIRST_WORDS.finditer(walker.text(plain[0])):
            _call(walker, first[1], plain[0].start_byte + first.start(1))
    if name not in walker.dialect.builtins or name in _NAMING:
        for each in plain:
            if _NAME.fullmatch(word := walker.text(each).strip("\"'")):
                given_to = "" if name in _NAMING else name
                walker.reference(walker.word_for(word, given_to), each.start_byte)


def read_source(walker: ShellWalker, construct: Construct) -> None:
    """`source`, and the `load` of Bats. ShellCheck's directive above it overrules the path."""
    node, is_load = construct.all("path")[0], walker.text(construct.one("verb")) == "load"
    pattern = re.sub(r"\*+", "*", walker.pattern(node))
    if is_load:
        _call(walker, "load", construct.node.start_byte)
        if not walker.path.endswith((".bats", ".bash")):
            return
        pattern += "" if pattern.endswith((".bash", ".sh")) else ".bash"
    above = construct.node.prev_named_sibling
    if above and (directive := _DIRECTIVE.match(walker.text(above))):
        pattern = "*/" + directive[1].removeprefix("SCRIPTDIR/")
    module = Import(walker.path, pattern)
    walker.link(EdgeKind.IMPORTS, module, node.start_byte)
    walker.declare(walker.path, sourcing.SOURCES, module)
    key = sourcing.key_of_pattern(walker.path, pattern)
    walker.declare(sourcing.SOURCED + key, walker.path, OUTSIDE)


def read_assignment(walker: ShellWalker, construct: Construct) -> None:
    """The first assignment outside functions makes a symbol, unless it is for one command."""
    node, value = construct.node, construct.one("value")
    name, around = walker.text(construct.one("name")), node.parent or node
    if value:
        block = around.parent if around.type == "declaration_command" else around
        walker.values.setdefault(name, []).append(Given(value, (block or node).end_byte))
    is_lasting = not walker.in_code and around.type != "command" and name.isidentifier()
    if is_lasting and name not in walker.variables and not _SET_BY_THE_SHELL.fullmatch(name):
        walker.variables.add(name)
        walker.take(construct.one("name"))
        if around.type == "declaration_command" and around.named_children[-1:] == [node]:
            construct.node = around if len(re.findall(r"\w=", walker.text(around))) == 1 else node
        with define(walker, construct, name, "constant" if name.isupper() else "variable") as own:
            walker.declare(walker.dialect.named("$" + name), walker.path, UNKNOWN, own.id)
            walker.visit(value)


def read_declaration(walker: ShellWalker, construct: Construct) -> None:
    """In a function, `local` and `declare` hide the variables of their names."""
    declared = construct.node.named_children
    if walker.in_code and not any(re.fullmatch(r"-\w*g\w*", walker.text(n)) for n in declared):
        for node in declared:
            walker.visit(node.child_by_field_name("value"))
            walker.bind(walker.text(node.child_by_field_name("name") or node), UNKNOWN)


def read_loop(walker: ShellWalker, construct: Construct) -> None:
    """A loop's variable stands for the first thing that it goes through."""
    name = walker.take(construct.one("name"))
    if value := construct.one("value"):
        walker.values.setdefault(name, []).append(Given(value, construct.node.end_byte))


def read_variable(walker: ShellWalker, construct: Construct) -> None:
    """The use of a variable that is no local."""
    name = walker.text(construct.node)
    if name.isidentifier() and not walker.local(name):
        walker.reference(walker.word_for("$" + name), construct.node.start_byte)


def _call(walker: ShellWalker, name: str, at: int) -> None:
    if _NAME.fullmatch(name) and name not in walker.dialect.builtins:
        walker.call(Call(walker.word_for(name)), at)


READERS: dict[str, Handler] = {
    "definition.function": read_function,
    "import.file": read_source,
    "value.call": read_command,
    "value.name": read_variable,
    "bind.assignment": read_assignment,
    "bind.declaration": read_declaration,
    "bind.loop": read_loop,
}
