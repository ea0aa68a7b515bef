"""The symbols of a file, from its unsaved buffer if it has one."""

from synapse.model.errors import SymbolLookupError
from synapse.model.records import Symbol
from synapse.project.parts import Project
from synapse.queries import lookup
from synapse.system.paths import StrPath


def symbols(project: Project, file: StrPath) -> tuple[Symbol, ...]:
    """`Index.symbols`."""
    if unsaved := _unsaved_symbols(project, file):
        return unsaved
    return project.read(lambda snapshot: tuple(lookup.in_file(snapshot, file).values()))


def symbol_at(project: Project, file: StrPath, line: int) -> Symbol:
    """`Index.symbol_at`."""
    unsaved = _unsaved_symbols(project, file)
    if not unsaved:
        return project.read(lambda snapshot: lookup.at_line(snapshot, file, line).symbol)
    module = unsaved[0]
    if not 1 <= line <= module.end_line:
        raise SymbolLookupError(
            f"the buffer of {module.file} has lines 1 to {module.end_line}, and no {line}"
        )
    around = (s for s in reversed(unsaved) if s.start_line <= line <= s.end_line)
    return min(around, key=lambda symbol: symbol.end_line - symbol.start_line)


def _unsaved_symbols(project: Project, file: StrPath) -> tuple[Symbol, ...]:
    """Empty where the saved file has the answer."""
    path = project.path_of(file)
    if not project.has_buffer(path):
        return ()
    unsaved = project.read(lambda snapshot: project.buffers.over(snapshot).files.get(path))
    if unsaved is None:
        return ()
    if unsaved.skipped:
        reason = unsaved.diagnostics[0].message
        raise SymbolLookupError(f"the buffer of {path} is not read: {reason}")
    module, *others = unsaved.outline
    others.sort(key=lambda definition: definition.start)
    return tuple(definition.symbol(path) for definition in [module, *others])
