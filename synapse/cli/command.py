"""Declaring commands, and what they all do first: find the project and refresh its index."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Protocol

from synapse.cli.output import progress_bar, warn
from synapse.model.errors import NotIndexedError
from synapse.system.paths import find_root, home
from synapse.system.terminal import printable

if TYPE_CHECKING:
    from synapse.index import Index

Handler = Callable[["Index", Namespace], int | None]


class Argument(NamedTuple):
    """One argument of a command, kept until its parser is made."""

    names: tuple[str, ...]
    options: dict[str, Any]


def argument(*names: str, **options: Any) -> Argument:
    """What `ArgumentParser.add_argument` takes."""
    return Argument(names, options)


def from_here(spelling: str) -> str:
    """A file or `file:line` as an absolute path, if that file is in reach of the current folder.
    Any other spelling of a symbol stays as it is."""
    file = re.sub(r"(?::[0-9]+){1,2}\Z", "", spelling)
    return os.path.join(os.getcwd(), spelling) if "." in file and os.path.isfile(file) else spelling


def path_from_here(path: str) -> str:
    """Absolute, if the path is in reach of the current folder. Else it is taken from the root."""
    return os.path.abspath(path) if os.path.exists(path) else path


def positive(text: str) -> int:
    """The type of an argument that is a whole number above 0."""
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 2**31):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


SYMBOL = argument(
    "symbol", metavar="SYMBOL", type=from_here, help="an id, file:line, or a qualified or bare name"
)
JSON = argument("--json", action="store_true", help="print one JSON object")
KIND = argument("--kind", action="append", default=[], help="only this kind; may be repeated")
LANGUAGE = argument(
    "--language", action="append", default=[], help="only this one; may be repeated"
)
REFRESH = argument("--no-refresh", action="store_true", help="answer from the index as it is")


class Parser(ArgumentParser):
    """Its errors quote what was typed, so they are made printable."""

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class Command(Protocol):
    """What `COMMANDS` names: a `Single` or a `Group`."""

    def parser(self, prog: str, summary: str) -> ArgumentParser:
        """The parser of its arguments, with `summary` at the top of its help."""

    def run(self, args: Namespace) -> int:
        """Carry it out, and give the exit status."""


class Verb(Protocol):
    """A part of a `Group`."""

    def configure(self, parser: ArgumentParser, summary: str) -> ArgumentParser:
        """Give a parser this verb's help and arguments."""

    def run(self, args: Namespace) -> int:
        """Carry it out, and give the exit status."""


def describe(parser: ArgumentParser, summary: str, example: str) -> None:
    """Give a parser its help."""
    parser.description = f"{summary[0].upper()}{summary[1:]}."
    parser.epilog = f"example:\n  {example}".replace("%", "%%")
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.allow_abbrev = False  # or a later flag could break a script


class Single(NamedTuple):
    """A command that is one function, as `command` makes it."""

    handler: Handler
    arguments: tuple[Argument, ...]
    example: str
    creates: bool
    waits: bool

    def parser(self, prog: str, summary: str) -> ArgumentParser:
        return self.configure(Parser(prog=prog), summary)

    def configure(self, parser: ArgumentParser, summary: str) -> ArgumentParser:
        """Give a parser this command's help and arguments."""
        describe(parser, summary, self.example)
        for names, options in self.arguments:
            parser.add_argument(*names, **options)
        return parser

    def run(self, args: Namespace) -> int:
        from synapse.index import Index

        root = getattr(args, "root", None) or _find_root(self.creates)
        with Index.open(root, notify=warn) as index:
            if REFRESH in self.arguments:
                fresh = not index.is_stale() if args.no_refresh else self._refresh(index)
                if not fresh:
                    warn("the index is stale: this answer is from before the latest edits")
            return self.handler(index, args) or 0

    def _refresh(self, index: "Index") -> bool:
        """Tells whether the index is up to date."""
        with progress_bar() as progress:
            try:
                fresh = index.refresh(progress)
            except NotIndexedError:
                if not self.creates:
                    raise
            else:
                if fresh or not self.waits:
                    return fresh
            index.reindex(progress=progress)
        return True


class Group(NamedTuple):
    """A command with verbs, such as `rune add`. Each verb has its summary."""

    verbs: Mapping[str, tuple[Verb, str]]

    def parser(self, prog: str, summary: str) -> ArgumentParser:
        parser = Parser(prog=prog, description=f"{summary[0].upper()}{summary[1:]}.")
        verbs = parser.add_subparsers(dest="verb", metavar="VERB", required=True)
        for name, (verb, text) in self.verbs.items():
            verb.configure(verbs.add_parser(name, help=text), text)
        return parser

    def run(self, args: Namespace) -> int:
        verb, _summary = self.verbs[args.verb]
        return verb.run(args)


def command(
    *arguments: Argument, example: str, creates: bool = False, waits: bool = False
) -> Callable[[Handler], Single]:
    """Make a command of a function.

    With `REFRESH` among its arguments, the index is refreshed first. One that `waits` lets another
    writer finish, where others answer from the old index. One that `creates` an index makes it if
    there is none, in the current folder if there is no project around.
    """
    return lambda handler: Single(handler, arguments, example, creates, waits)


def _explain_root(root: str, start: str) -> None:
    """A root above the current folder can surprise, as where a home folder is a repository."""
    if root == start:
        return
    from synapse.scan.discovery import why_left_out

    alone = "`synapse reindex .` makes this folder a project of its own"
    if reason := why_left_out(root, os.path.relpath(start, root).replace(os.sep, "/")):
        warn(f"the project's root is {root}, and there {reason}; {alone}")
    elif not os.path.lexists(home(root)):
        warn(f"the project's root is {root}, the top of this git repository; {alone}")


def _find_root(creates: bool) -> str:
    start = os.getcwd()
    if root := find_root(start):
        _explain_root(root, start)
        return root
    if creates:
        return start
    raise NotIndexedError(
        f"{start} is in no indexed project", remedy="run `synapse reindex` in one"
    )
