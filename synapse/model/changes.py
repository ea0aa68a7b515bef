"""The answer to `changes`."""

from msgspec import Struct

from synapse.model.notes import Rune
from synapse.model.records import Diagnostic, Symbol


class Changed(Symbol, frozen=True):
    """A symbol whose own text differs. `former_signature` is set if its signature does too."""

    former_signature: str | None


class Renamed(Symbol, frozen=True):
    """A symbol that had another name or file. It is `edited` if more than that differs."""

    former_id: str
    edited: bool


class Broken(Symbol, frozen=True):
    """The symbol that still uses `target` on `line`, though it is gone or `became` another.

    It is not `certain` if the name may now mean something outside the project.
    """

    line: int
    edge: str
    target: str
    became: str | None
    certain: bool


class SelectedTest(Symbol, frozen=True):
    """A `certain` test reaches the change by edges alone; the others by names and conventions."""

    certain: bool


class Partner(Symbol, frozen=True):
    """An untouched symbol that changed with `partner_of` in `count` commits."""

    partner_of: str
    count: int
    confidence: float


class Changes(Struct, frozen=True):
    """The work tree against `commit`. A `removed` symbol has its lines as they were there.

    `test_arguments` has those for each of pytest, go, cargo, vitest and jest that has tests to
    run. `diagnostics` name the differing files that were not read, or only in part.
    """

    commit: str | None
    added: tuple[Symbol, ...]
    removed: tuple[Symbol, ...]
    changed: tuple[Changed, ...]
    renamed: tuple[Renamed, ...]
    broken: tuple[Broken, ...]
    tests: tuple[SelectedTest, ...]
    test_total: int
    test_arguments: dict[str, tuple[str, ...]]
    diagnostics: tuple[Diagnostic, ...]
    runes: tuple[Rune, ...] = ()
    partners: tuple[Partner, ...] = ()
    nested_commits: dict[str, str | None] = {}  # as `commit`, for each submodule or clone
