"""Diagnostics: the uses that the work tree's changes broke, and the stale runes of open files."""

from lsprotocol import types

from synapse import Located, Sites, Span
from synapse.lsp.projects import Project
from synapse.lsp.server import Server
from synapse.model.changes import Broken
from synapse.model.errors import StorageError
from synapse.model.ids import SymbolId
from synapse.model.notes import Rune
from synapse.model.phrases import breakage
from synapse.system.terminal import one_line, printable

Problems = dict[str, list[types.Diagnostic]]  # by URI

_MOST_BROKEN = 1000
_MOST_TESTS = 3  # beside each broken use; `synapse.changes` has all


def publish_problems(ls: Server) -> None:
    """For each file whose problems differ from those that were last published."""
    problems: Problems = {}
    for project in ls.projects:
        problems |= _problems(ls, project)
    for uri in problems.keys() | ls.published.keys():
        if (now := problems.get(uri, [])) != ls.published.get(uri, []):
            params = types.PublishDiagnosticsParams(uri=uri, diagnostics=now)
            ls.text_document_publish_diagnostics(params)
    ls.published = dict(problems)


def runes_on(
    ls: Server, project: Project, sites: Sites, saved_ids: list[str]
) -> dict[str, tuple[Rune, ...]]:
    """The graph answers on, whatever is wrong with `memory.db`."""
    try:
        return project.index.serving.runes_on(sites, saved_ids)
    except StorageError as error:
        ls.log(f"runes are left out: {error}", types.MessageType.Warning)
        return {}


def stale_hint(project: Project, symbol: Located, rune: Rune) -> types.Diagnostic:
    """The hint on a symbol whose rune is stale."""
    return types.Diagnostic(
        range=project.places.name(symbol).range,
        message=printable(f"The code has changed since this rune was confirmed: {rune.text}"),
        severity=types.DiagnosticSeverity.Hint,
        code="stale-rune",
        source="synapse",
        data={"id": rune.id, "text": printable(rune.text)},
    )


def current(sites: Sites, saved_id: str) -> Located | None:
    """A saved symbol as it stands in the buffers, unless it is gone there."""
    return next(iter(sites.locate(filter(None, [sites.current_id(saved_id)]))), None)


def _problems(ls: Server, project: Project) -> Problems:
    def query(sites: Sites) -> Problems:
        problems = _broken_uses(project, sites)
        for path, uri in project.places.opened.items():
            for saved_id, runes in runes_on(ls, project, sites, sites.saved_ids_in(path)).items():
                if symbol := current(sites, saved_id):
                    stale = (rune for rune in runes if rune.status == "stale")
                    problems.setdefault(uri, []).extend(
                        stale_hint(project, symbol, rune) for rune in stale
                    )
        return problems

    return project.ask(query) or {}


def _broken_uses(project: Project, sites: Sites) -> Problems:
    problems: Problems = {}
    if not (project.changes and project.changes.broken):
        return problems
    tests = [
        types.DiagnosticRelatedInformation(
            location=project.places.name(symbol),
            message=one_line(f"test to run: {test.qualified_name}"),
        )
        for test in sorted(project.changes.tests, key=lambda test: not test.certain)[:_MOST_TESTS]
        if (symbol := current(sites, test.id))
    ]
    severities = types.DiagnosticSeverity
    for site in project.changes.broken[:_MOST_BROKEN]:
        if user := current(sites, site.id):
            who = "This file" if site.kind == "module" else site.qualified_name
            problem = types.Diagnostic(
                range=project.places.range(user.document, _span(user, site)),
                message=one_line(f"{who} {breakage(site)}"),
                severity=severities.Error if site.certain else severities.Warning,
                code="broken-use",
                source="synapse",
                related_information=tests or None,
            )
            problems.setdefault(project.places.uri(user.document.path), []).append(problem)
    return problems


def _span(user: Located, site: Broken) -> Span:
    """The target's name on the site's line, or else that line. It shifts with its symbol."""
    document = user.document
    line = site.line - site.start_line + user.definition.start_line
    start = document.line_starts[max(min(line, len(document.line_starts)) - 1, 0)]
    text = document.source[start:].partition(b"\n")[0]
    name = SymbolId.parse(site.target).qualified_name.rpartition(".")[2].encode()
    if name and (column := text.find(name)) >= 0:
        return Span(start + column, start + column + len(name))
    return Span(start + len(text) - len(text.lstrip()), start + len(text))
