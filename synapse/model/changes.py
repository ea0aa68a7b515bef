"""The answer to `changes`."""

from typing import Literal

from msgspec import Struct

from synapse.model.knowledge import Decision, ForecastRow, OutdatedCitation
from synapse.model.notes import Rune
from synapse.model.records import BlindSpot, Diagnostic, Symbol


class Changed(Symbol, frozen=True):
    """A symbol whose own text differs. `former_signature` is set if its signature does too."""

    former_signature: str | None


class Renamed(Symbol, frozen=True):
    """A symbol that had another name or file. It is `edited` if more than that differs."""

    former_id: str
    edited: bool


class Broken(Symbol, frozen=True):
    """The symbol that uses `target` on `line` in a way that no longer works.

    For the `reason` `gone`, the target was removed or `became` another. For `signature`, the call
    or the override does not fit it, as `detail` says. A row that is not `certain` needs a look.
    """

    line: int
    edge: str
    target: str
    became: str | None
    certain: bool
    reason: Literal["gone", "signature"] = "gone"
    detail: str = ""


class SelectedTest(Symbol, frozen=True):
    """A `certain` test reaches the change by edges alone; the others by names and conventions."""

    certain: bool


class Partner(Symbol, frozen=True):
    """An untouched symbol that changed with `partner_of` in `count` commits."""

    partner_of: str
    count: int
    confidence: float


class Command(Struct, frozen=True):
    """A program with its arguments, to start without a shell. `cwd` is from the project's root."""

    cwd: str
    argv: tuple[str, ...]


class Changes(Struct, frozen=True):
    """The work tree, or the end of a range, against `commit`.

    A `removed` symbol has its lines as they were there. `commands` run the selected `tests`, and
    `test_arguments` has the same for each of pytest, go, cargo, vitest and jest that has any.
    `untested` is the edited code that no test reaches. `diagnostics` name the differing files that
    were not read or only in part, and those whose tests no command runs.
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
    blind_spots: tuple[BlindSpot, ...] = ()
    untested: tuple[Symbol, ...] = ()
    commands: tuple[Command, ...] = ()
    pending_commits: int = 0  # not yet read, so that `partners` may be incomplete
    decisions: tuple[Decision, ...] = ()  # the accepted ones on what was touched
    outdated_docs: tuple[OutdatedCitation, ...] = ()
    forecast: tuple[ForecastRow, ...] = ()  # advice, apart from the `partners`
