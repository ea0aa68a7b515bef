"""How much the graph grows for each edit of an eight-symbol file, by the engine's own count.

A row slot is one `num_values` of a fixed-width column in `STORAGE_INFO('Symbol')`; a deleted row
keeps its slot. The predecessor counted the bytes of a 32-character hash column instead, so a slot
is 32 of its units. The exit status is 1 on a no-go.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec
from pathlib import Path
from statistics import mean
from typing import Any

from probes.arms import ARMS, BASELINE_ARMS, MOST_ROUNDS, Arm
from probes.baseline import LineKeyedGraph
from probes.written import written_by
from synapse import Index

OLD_UNITS_PER_SLOT = 32
LINE_SHIFT_LIMIT = 40  # old units a round
# Not filtered here, since Ladybug's build for Windows ignores a `WHERE` after `CALL`.
SLOTS = "CALL STORAGE_INFO('Symbol') RETURN column_name, num_values"


def row_slots(rows: Sequence[Sequence[Any]]) -> int:
    """The count in an answer to `SLOTS`."""
    return sum(count for column, count in rows if column == "start_line")


@dataclass
class Series:
    """Readings before the first round and after each. `bytes` is the size of the graph's file.

    The bytes that were written are those of the save, and those of bringing that file up to it.
    """

    engine: str
    ids: str
    arm: str
    expected: int
    slots: list[int] = field(default_factory=list)
    bytes: list[int] = field(default_factory=list)
    save_written: list[float] = field(default_factory=list)
    graph_written: list[float] = field(default_factory=list)
    ids_kept: bool = True

    def record(self, rows: Sequence[Sequence[Any]], graph: Path) -> None:
        self.slots.append(row_slots(rows))
        self.bytes.append(graph.stat().st_size)

    def growth(self, readings: list[int]) -> float:
        return (readings[-1] - readings[0]) / (len(readings) - 1)

    @property
    def old_units(self) -> float:
        return self.growth(self.slots) * OLD_UNITS_PER_SLOT

    @property
    def passes(self) -> bool:
        """An arm that should churn must do so, or the probe is measuring nothing."""
        if self.expected:
            return self.growth(self.slots) == self.expected
        return self.ids_kept and self.old_units <= LINE_SHIFT_LIMIT

    def line(self) -> str:
        """A row of the printed table."""
        churn = f"{self.growth(self.slots):7g}{self.old_units:11g}{self.growth(self.bytes):9.0f}"
        save = f"{mean(self.save_written):,.0f}" if self.save_written else "-"
        written = f"{save:>12}{mean(self.graph_written[1:]):13,.0f}"
        verdict = "ok" if self.passes else "WRONG"
        return f"{self.engine:9}{self.ids:12}{self.arm:13}{churn}{written}  {verdict}"


def measure(engine: str, name: str, arm: Arm, rounds: int) -> Series:
    series, seen = Series(engine, "stable", name, arm.slots), set()
    with tempfile.TemporaryDirectory() as scratch, Index.open(scratch) as index:
        (index.root / "synapse.toml").write_text(f'engine = "{engine}"\n')
        for n in range(rounds + 1):
            (index.root / "probe.py").write_text(arm.source(n))
            if n:
                series.save_written.append(written_by(index.update, ["probe.py"]))
            series.graph_written.append(written_by(index.reindex))
            (graph,) = index.root.glob(".synapse/db/graph-*.db")
            series.record(index.cypher(SLOTS).rows, graph)
            seen.add(tuple(symbol.id for symbol in index.symbols("probe.py")))
    series.ids_kept = len(seen) == 1
    return series


def measure_baseline(engine: str, name: str, arm: Arm, rounds: int) -> Series:
    series = Series(engine, "line-keyed", name, arm.slots)
    with tempfile.TemporaryDirectory() as scratch:
        graph = LineKeyedGraph(engine, Path(scratch))
        for n in range(rounds + 1):
            series.graph_written.append(written_by(graph.save, "probe.py", arm.source(n)))
            series.record(graph.query(SLOTS), graph.path)
    return series


def main(argv: Sequence[str] | None = None) -> int:
    engines = [engine for engine in ("ladybug", "kuzu") if find_spec(engine)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=8, help=f"1 to {MOST_ROUNDS}")
    parser.add_argument("--engine", choices=engines, action="append", help="default: all installed")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every reading")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw them (needs matplotlib)")
    args = parser.parse_args(argv)
    if not 1 <= args.rounds <= MOST_ROUNDS:
        parser.error(f"--rounds must be from 1 to {MOST_ROUNDS}")
    if args.plot and not find_spec("matplotlib"):
        parser.error("--plot needs matplotlib, which the dev extra installs")
    os.environ.pop("SYNAPSE_ENGINE", None)  # it would override each arm's engine
    results = []
    print(
        f"{'engine':9}{'ids':12}{'arm':13}{'slots':>7}{'old units':>11}{'grown':>9}"
        f"{'save wrote':>12}{'graph wrote':>13}  a round"
    )
    for engine in args.engine or engines:
        for run, arms in (measure, ARMS), (measure_baseline, BASELINE_ARMS):
            for name, arm in arms.items():
                results.append(s := run(engine, name, arm, args.rounds))
                print(s.line())
    go = all(series.passes for series in results)
    shift = max(s.old_units for s in results if s.ids == "stable" and s.arm.startswith("line_"))
    verdict = "GO" if go else "NO-GO"
    print(f"{verdict}: a line shift costs {shift:g} old units (limit {LINE_SHIFT_LIMIT})")
    if args.json:
        args.json.write_text(json.dumps({"go": go, "series": [asdict(s) for s in results]}))
    if args.plot:
        plot(results, args.plot)
    return 0 if go else 1


def plot(results: list[Series], path: Path) -> None:
    from matplotlib.figure import Figure

    engines = list(dict.fromkeys(series.engine for series in results))
    figure = Figure(figsize=(5 * len(engines), 3.5), layout="constrained")
    for engine, axes in zip(
        engines, figure.subplots(1, len(engines), squeeze=False)[0], strict=True
    ):
        for s in (series for series in results if series.engine == engine):
            grown = [slots - s.slots[0] for slots in s.slots]
            axes.plot(grown, "-" if s.ids == "stable" else "--", label=f"{s.ids}: {s.arm}")
        axes.set(title=engine, xlabel="round", ylabel="row slots added")
        axes.legend(fontsize="small")
    figure.savefig(path)


if __name__ == "__main__":
    sys.exit(main())
