"""Declaring a command of `workspace/executeCommand`, and reading its arguments.

A symbol or a rune is spelled as on the command line, or as `{uri, id}`, where `uri` is any file or
folder of its project. A symbol may also be the place `{textDocument, position}`.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

from lsprotocol import types
from msgspec import to_builtins
from pygls.exceptions import JsonRpcInvalidParams

from synapse import Sites
from synapse.lsp.projects import Project
from synapse.lsp.server import Server, failure
from synapse.model.errors import InvalidInputError, SymbolLookupError, SynapseError
from synapse.model.notes import Rune

Parameter = Literal["symbol", "rune id", "text", "uri"]


class Named(NamedTuple):
    """A symbol or a rune, and the project that has it."""

    project: Project
    spelling: str


def declare(server: Server, name: str, run: Callable[..., object], *parameters: Parameter) -> None:
    """`run` gets the server, then a `Named` for each symbol or rune, and text for the others."""

    def handler(ls: Server, *arguments: object) -> object:
        try:
            values = [_read(ls, *pair) for pair in zip(parameters, arguments, strict=False)]
            if len(arguments) != len(parameters) or None in values:
                raise JsonRpcInvalidParams(f"{name} takes [{', '.join(parameters)}]")
            return to_builtins(run(ls, *values), enc_hook=ls.protocol.unstructure)
        except SynapseError as error:
            raise failure(error) from error

    server.command(name)(handler)
    server.parameters[name] = parameters


def project_of(ls: Server, uri: str) -> Project:
    """The project with this file or folder."""
    if project := ls.projects.holding(uri):
        return project
    raise InvalidInputError(f"{uri} is in none of the workspace's folders")


def runes_named(project: Project, spelling: str) -> list[Rune]:
    """The runes whose ids start so."""
    return [rune for rune in project.reader.runes.list() if rune.id.startswith(spelling)]


def _read(ls: Server, kind: Parameter, given: object) -> Named | str | None:
    match kind, given:
        case "text" | "uri", str(text):
            return text
        case "symbol" | "rune id", {"uri": str(uri), "id": str(spelling)}:
            return Named(project_of(ls, uri), spelling)
        case "symbol", str(spelling):
            return _wherever(ls, spelling, lambda project: project.index.symbol(spelling))
        case "rune id", str(spelling):
            return _wherever(ls, spelling, lambda project: runes_named(project, spelling))
        case "symbol", {
            "textDocument": {"uri": str(uri)},
            "position": {"line": int(line), "character": int(character)},
        } if min(line, character) >= 0 and max(line, character) < 2**31:
            project = project_of(ls, uri)
            return Named(project, _symbol_at(project, uri, types.Position(line, character)))
    return None


def _wherever(ls: Server, spelling: str, find: Callable[[Project], object]) -> Named:
    """In the one project that has it. If none has, the first will say what is wrong."""
    projects, having = [*ls.projects], []
    if not projects:
        raise InvalidInputError("the workspace has no folder")
    if len(projects) > 1:
        for project in projects:
            with suppress(SynapseError):
                if find(project):
                    having.append(project)
    if len(having) > 1:
        roots = " and ".join(str(project.index.root) for project in having)
        raise InvalidInputError(f"{spelling} is in {roots}", remedy="give it as {uri, id}")
    return Named((having or projects)[0], spelling)


def _symbol_at(project: Project, uri: str, position: types.Position) -> str:
    """The saved id of the symbol that is named at a place, or else of the one around it."""

    def query(sites: Sites) -> str:
        document = project.places.document(sites, uri)
        if document is None:
            raise SymbolLookupError(f"{uri} is not indexed")
        mention = project.places.mention(sites, uri, position)
        named = [symbol.definition for symbol in mention.symbols] if mention else []
        if len(named) > 1:
            ids = [each.id for each in named]
            raise SymbolLookupError(
                f"this name may mean {' or '.join(ids)}; go to one of them", ids
            )
        own = named[0] if named else project.places.around(document, position).definition
        if saved_id := sites.saved_id(own.id):
            return saved_id
        raise SymbolLookupError(f"{own.qualified_name} is only in the buffer; save the file first")

    return project.index.serving.ask(query)
