"""Fitting the weights of the forecast, and timing it.

    python -m benchmarks.forecast fit PROJECT... [--commits 200]
    python -m benchmarks.forecast time PROJECT

Each project must be a clone with an index. `fit` prints what `synapse/forecast/ranking.py` should
hold. The shortlists that it learns from are chosen by the present weights, so run it twice after a
large change. To score the weights, use `synapse forecast --backtest`.
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synapse import Index, Symbol
from synapse.forecast.ranking import cases
from synapse.forecast.signs import Sign
from synapse.model.ids import FUNCTION_KINDS
from synapse.project.backtest import Trial, trials
from synapse.scan.run import Run

Numbers = NDArray[np.float64]
RESTRAINT = 0.5  # pulls each weight towards 0
ROUNDS = 25


class Question(NamedTuple):
    """One given symbol: the `signs` of each on its shortlist, and which of them were `edited`."""

    signs: Numbers
    edited: Numbers
    worth: float  # what each right answer adds to its commit's recall


def questions(past: Iterable[Trial]) -> Iterator[Question]:
    for edited, texts, habits in past:
        for given in sorted(edited):
            if found := list(cases(texts, habits, [given], {given})):
                signs = [[case.signs.get(sign, 0) for sign in Sign] for case in found]
                right = [case.text.definition.id in edited for case in found]
                worth = 1 / len(edited) / (len(edited) - 1)
                yield Question(np.array(signs, float), np.array(right, float), worth)


def fit_order(asked: list[Question]) -> Numbers:
    """The weights that put the edited symbols first: a softmax over each shortlist, by Newton."""
    weights = np.zeros(len(Sign))
    for _ in range(ROUNDS):
        slope, curve = RESTRAINT * weights, RESTRAINT * np.eye(len(Sign))
        for signs, edited, worth in asked:
            shares = np.exp(signs @ weights)
            shares /= shares.sum()
            centred = signs - shares @ signs
            slope -= worth * edited @ centred
            curve += worth * edited.sum() * (centred.T * shares) @ centred
        weights -= np.linalg.solve(curve, slope) / 2
    return weights


def fit_chances(asked: list[Question], weights: Numbers) -> Numbers:
    """The scale and the bias that turn a sum of weights into the logarithm of its odds."""
    sums = np.concatenate([each.signs @ weights for each in asked])
    edited = np.concatenate([each.edited for each in asked])
    # Each commit counts once, however many symbols it gives.
    counts = np.concatenate([np.full(len(each.edited), each.worth**0.5) for each in asked])
    inputs, line = np.column_stack([sums, np.ones(len(sums))]), np.zeros(2)
    for _ in range(ROUNDS):
        chances = 1 / (1 + np.exp(-inputs @ line))
        curve = (inputs.T * counts * chances * (1 - chances)) @ inputs
        line -= np.linalg.solve(curve, inputs.T @ (counts * (chances - edited)))
    return line


def fit(projects: list[Path], commits: int) -> None:
    asked: list[Question] = []
    for root in projects:
        with Index.open(root) as index:
            asked += questions(trials(index._project, commits, Run(index._project.workers)))
    weights = fit_order(asked)
    scale, bias = fit_chances(asked, weights)
    for sign, weight in zip(Sign, scale * weights, strict=True):
        print(f"    Sign.{sign.name}: {weight:.1f},")
    print(f"_BIAS = {bias:.1f}")


def measure(root: Path) -> None:
    """On an open index whose history is read. Each function is asked about for the first time."""
    with Index.open(root) as index:
        ids = [s.id for s in index.export() if isinstance(s, Symbol) and s.kind in FUNCTION_KINDS]
        first, *sample = random.Random(1).sample(ids, min(201, len(ids)))
        index.forecast([first])
        times = []
        for symbol_id in sample:
            began = time.process_time()
            index.forecast([symbol_id])
            times.append(1000 * (time.process_time() - began))
    median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"CPU: median {median:.0f} ms, 95% under {high:.0f} ms, most {max(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["fit", "time"])
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=200)
    args = parser.parse_args()
    if args.task == "fit":
        fit(args.projects, args.commits)
    else:
        measure(args.projects[0])


if __name__ == "__main__":
    main()
