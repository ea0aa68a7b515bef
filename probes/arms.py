"""The edits that the churn probe makes, each as the text of one file at round `n`."""

from collections.abc import Callable
from typing import NamedTuple

SYMBOLS = 8
MOST_ROUNDS = 100  # past that, the graph would compact itself in mid-measurement


class Arm(NamedTuple):
    """`slots` is the growth in row slots that a round must show."""

    source: Callable[[int], str]
    slots: int


def chain(padding: int = 0, value: int = 0, name: str = "step3") -> str:
    """Eight functions, each of which calls the one before."""
    names = [name if place == 3 else f"step{place}" for place in range(SYMBOLS)]
    results = ["0", *(f"{callee}()" for callee in names)]
    return "\n" * padding + "".join(
        f"def {own}():\n    return {results[place]} + {value if place == 5 else 0}\n\n"
        for place, own in enumerate(names)
    )


def twins(n: int) -> str:
    """Eight functions of one name, shifted and edited, which only their ordinals tell apart."""
    branches = (
        f"if x == {i}:\n    def same(): return {i + n * (i == 5)}\n" for i in range(SYMBOLS)
    )
    return "\n" * n + "".join(branches)


ARMS = {
    "line_add": Arm(lambda n: chain(padding=n), 0),
    "line_remove": Arm(lambda n: chain(padding=MOST_ROUNDS - n), 0),
    "body_edit": Arm(lambda n: chain(value=n), 0),
    "rename": Arm(lambda n: chain(name=f"renamed{n}"), 1),
    "collision": Arm(twins, 0),
}
BASELINE_ARMS = {
    "line_add": Arm(ARMS["line_add"].source, 8),
    "body_edit": Arm(ARMS["body_edit"].source, 1),
}
