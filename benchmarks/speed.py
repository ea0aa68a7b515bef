"""Whole commands of Synapse and of codegraph, in turn, beside the time that parsing alone takes."""

import argparse
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import tree_sitter
import tree_sitter_go
import tree_sitter_python

from benchmarks import peer
from benchmarks.corpora import corpus, scratch_copy
from benchmarks.measuring import SYNAPSE, hardware, run, seconds

# For each corpus: its main language, the file that is edited, a new call, and a called symbol.
CORPORA = {
    "django": (
        (tree_sitter_python, "*.py"),
        "django/db/models/query.py",
        "\n\ndef added{}():\n    return QuerySet().all()\n",
        "get_object_or_404",
    ),
    "gostd": (
        (tree_sitter_go, "*.go"),
        "net/http/transport.go",
        "\nfunc added{}() *Transport {{ return new(Transport).Clone() }}\n",
        "ParseHTTPVersion",
    ),
}
STEPS = ("cold", "unchanged", "shift", "edit", "callers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=CORPORA, default="django")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--plot", type=Path, metavar="FILE")
    args = parser.parse_args()
    floor = statistics.median(parse_floor(args.corpus) for _ in range(args.runs))
    print(f"{args.corpus}, medians of {args.runs}; {hardware()}")
    print(f"parsing alone, one core: {floor:.2f} s")
    medians = {}
    with scratch_copy(args.corpus) as ours, scratch_copy(args.corpus) as theirs:
        for root in ours, theirs:
            commit(root)
        for step in STEPS:
            pairs = [time_both(args.corpus, step, n, ours, theirs) for n in range(args.runs)]
            a, b = medians[step] = [statistics.median(times) for times in zip(*pairs, strict=True)]
            print(f"{step:10} synapse {a:6.2f} s   codegraph {b:6.2f} s   ratio {a / b:.2f}")
    if args.plot:
        plot(medians, floor, args.corpus, args.plot)


def time_both(name: str, step: str, number: int, ours: Path, theirs: Path) -> tuple[float, float]:
    _, _, _, called = CORPORA[name]
    if step == "callers":
        own, other = ["callers", called], ["callers", called]
    else:
        own, other = ["reindex"], ["init", "-y"] if step == "cold" else ["sync"]
    for root in ours, theirs:
        prepare(name, root, step, number)
    with tempfile.TemporaryDirectory() as home:
        env = peer.environment(Path(home))
        return run([SYNAPSE, *own], ours), run([peer.command(), *other], theirs, env)


def prepare(name: str, root: Path, step: str, number: int) -> None:
    _, edited, addition, _ = CORPORA[name]
    file = root / edited
    if step == "cold":
        for folder in ".synapse", ".codegraph":
            shutil.rmtree(root / folder, ignore_errors=True)
    elif step == "shift":
        file.write_bytes(b"\n" + file.read_bytes())
    elif step == "edit":
        file.write_bytes(file.read_bytes() + addition.format(number).encode())


def parse_floor(name: str) -> float:
    grammar, pattern = CORPORA[name][0]
    parser = tree_sitter.Parser(tree_sitter.Language(grammar.language()))
    sources = [path.read_bytes() for path in corpus(name).rglob(pattern) if path.is_file()]
    return seconds(lambda: sum(parser.parse(source).root_node.child_count for source in sources))


def commit(root: Path) -> None:
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for args in ["init"], ["add", "-A"], ["commit", "-m", "corpus"]:
        subprocess.run([*git, *args], cwd=root, check=True, capture_output=True)


def plot(medians: dict[str, list[float]], floor: float, name: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.2), layout="constrained")
    axes = figure.subplots()
    for side, (label, colour) in enumerate(
        [("Synapse", "#2563eb"), ("codegraph 1.6.1", "#9ca3af")]
    ):
        places = [n + 0.4 * side - 0.2 for n in range(len(medians))]
        bars = axes.barh(
            places, [pair[side] for pair in medians.values()], 0.4, label=label, color=colour
        )
        axes.bar_label(bars, fmt=" %.2f s", fontsize="small")
    axes.vlines(floor, -0.4, 0.4, colors="black", linestyles=":", label="parsing alone, one core")
    axes.set_yticks(range(len(medians)), list(medians))
    axes.set(title=f"Whole commands on {name}", xlabel="seconds (less is better)", xmargin=0.1)
    axes.invert_yaxis()
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main()
