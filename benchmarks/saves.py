"""What a save costs an open index: in a whole project, and in the edited package alone."""

import argparse
import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import scratch_copy
from benchmarks.measuring import hardware, median_ms, seconds
from benchmarks.speed import CORPORA, prepare
from probes.written import written
from synapse import Index


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=CORPORA, action="append", help="default: all")
    parser.add_argument("--saves", type=int, default=100)
    parser.add_argument("--pause", type=float, default=2, help="seconds between saves")
    args = parser.parse_args()
    print(hardware())
    for name in args.corpus or CORPORA:
        with scratch_copy(name) as whole, tempfile.TemporaryDirectory() as scratch:
            alone, package = Path(scratch).resolve(), Path(CORPORA[name][1]).parent
            shutil.copytree(whole / package, alone / package)
            for manifest in whole.glob("go.mod"):
                shutil.copy(manifest, alone)
            for root in whole, alone:
                with Index.open(root) as index:  # so that no worker of a first index is counted
                    index.reindex()
                    index.runes.add(CORPORA[name][1], "A save has a rune to follow.", author="a")
            for step in "shift", "edit":
                measure(name, step, whole, alone, args.saves, args.pause)


def measure(name: str, step: str, whole: Path, alone: Path, saves: int, pause: float) -> None:
    """The two projects take turns. The bytes are those of the whole one, its graph's included."""
    times: dict[Path, list[float]] = {whole: [], alone: []}

    def save(index: Index, number: int) -> None:
        prepare(name, index.root, step, number)
        times[index.root].append(seconds(lambda: index.update([CORPORA[name][1]])))

    with Index.open(whole) as large:
        with Index.open(alone) as small:
            start, others = written(), 0.0
            for number in range(saves):
                time.sleep(pause)
                save(large, number)
                saved, before = time.monotonic(), written()
                save(small, number)
                others += written() - before
            before = written()
        others += written() - before
        while _phase(whole) != "complete":
            time.sleep(0.1)
        lag = time.monotonic() - saved
    megabytes = (written() - start - others) / saves / 1e6
    ours, floor = median_ms(times[whole]), median_ms(times[alone])
    print(
        f"{name}, {step}: {ours:.0f} ms (mean {statistics.mean(times[whole]) * 1000:.0f}),"
        f" {ours / floor:.2f} times the package's {floor:.0f} ms; {megabytes:.2f} MB a save;"
        f" the graph's file is current {lag:.0f} s after the last"
    )


def _phase(root: Path) -> str:
    return str(json.loads((root / ".synapse" / "db" / "index_state.json").read_bytes())["phase"])


if __name__ == "__main__":
    main()
