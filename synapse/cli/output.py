"""Writing to terminals and pipes. Everything that is printed is made printable here."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from msgspec import json

from synapse.model.records import Progress, Symbol
from synapse.system.terminal import one_line, printable

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"
_WIDEST_PADDED = 60
_QUIET_SECONDS = 0.4  # work that is over sooner shows no progress bar


def say(text: str = "", style: str = "") -> None:
    """Print a line for a person. The `style` shows only on a terminal."""
    print(_styled(printable(text), style))


def warn(text: str) -> None:
    """Print a line on standard error."""
    print(f"synapse: {printable(text)}", file=sys.stderr)


def print_json(record: object) -> None:
    """Print a record as one line of JSON."""
    print_json_lines([record])


def print_json_lines(records: Iterable[object]) -> None:
    """Print a line of JSON for each record, in UTF-8 whatever the locale.

    The escapes that `printable` writes are valid in JSON too, so the data is kept.
    """
    print_text("".join(json.encode(record).decode() + "\n" for record in records))


def print_text(text: str) -> None:
    """A document for a file or another program: UTF-8, with `\\n` on every platform."""
    sys.stdout.flush()
    rest = memoryview(printable(text).encode())
    while rest:  # an unbuffered stream may take a part only
        rest = rest[sys.stdout.buffer.write(rest) :]


def table(rows: Iterable[Sequence[object]], styles: Sequence[str] = (), indent: str = "") -> None:
    """Aligned columns, each in its style."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST_PADDED) for column in zip(*cells, strict=False)]
    for row in cells:
        while row and not row[-1]:
            row.pop()
        padded = [*map(str.ljust, row[:-1], widths), *row[-1:]]
        print(indent + "  ".join(map(_styled, padded, [*styles, *[""] * len(row)])))


def symbol_table(
    symbols: Iterable[Symbol], *notes: Callable[[Any], object], indent: str = ""
) -> None:
    """A row for each symbol: where it is, its name and kind, and a column for each of `notes`."""
    rows = (
        (f"{s.file}:{s.start_line}", s.qualified_name, s.kind, *(note(s) for note in notes))
        for s in symbols
    )
    table(rows, (CYAN, BOLD, DIM), indent)


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """A callback that draws on stderr, or `None` where that is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    began, draw = time.monotonic(), None
    with ExitStack() as shown:

        def report(progress: Progress) -> None:
            nonlocal draw
            if draw or time.monotonic() - began > _QUIET_SECONDS:
                draw = draw or _start_bar(shown)
                draw(progress)

        yield report


def _start_bar(shown: ExitStack) -> Callable[[Progress], None]:
    from rich import console, progress

    columns = "{task.description}", progress.BarColumn(), "{task.fields[count]}"
    bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
    task = shown.enter_context(bar).add_task("", count="")

    def draw(step: Progress) -> None:
        text = f"{step.done:,}/{step.total:,}" if step.total > 1 else ""
        bar.update(
            task, description=step.phase, completed=step.done, total=step.total or 1, count=text
        )

    return draw


def _styled(text: str, style: str) -> str:
    plain = not style or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain or not sys.stdout.isatty() else f"\x1b[{style}m{text}\x1b[0m"
