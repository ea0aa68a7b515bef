"""Saying why a symbol is in the forecast."""

from collections.abc import Mapping

from synapse.forecast.habits import Habits
from synapse.forecast.signs import Sign
from synapse.model.records import Symbol

_MOST = 3
_LEAST_WEIGHT = 0.25  # of the odds' logarithm
# A commit or an edge is always worth saying, and any two texts have some words in common.
_LEAST_WEIGHTS = {
    Sign.TOGETHER: 0,
    Sign.USES: 0,
    Sign.USED: 0,
    Sign.SAME_TERMS: 0.6,
    Sign.NAMES_IT: 0.5,
    Sign.SAME_STEMS: 1.2,
}
# What a reader can best check comes first.
_WORDING = {
    Sign.TOGETHER: "changed with {name} in {both} of its {commits} commits",
    Sign.USES: "uses {name}",
    Sign.USED: "is used by {name}",
    Sign.AROUND: "holds {name}",
    Sign.INSIDE: "is part of {name}",
    Sign.SAME_NAME: "is named like {name}",
    Sign.SAME_TERMS: "shares {terms} with {name}",
    Sign.NAMES_IT: "has words of the name {name}",
    Sign.SAME_STEMS: "is worded like {name}",
    Sign.SAME_USES: "uses what {name} uses",
    Sign.NEAR: "stands near {name}",
    Sign.WITH_FILE: "has changed with {file}",
    Sign.LATELY: "was edited lately",
    Sign.HEAT: "is often edited",
    Sign.KIN_FILE: "its file is named like {file}",
    Sign.FILES_TOGETHER: "its file has changed with {file}",
    Sign.WRITTEN_ALONG: "its file has changed with {file}",
    Sign.LINKED_FILE: "its file has a link with {name}",
    Sign.SAME_FILE: "is in the same file",
}
_GOES_WITHOUT_SAYING = {
    Sign.TOGETHER: {Sign.WITH_FILE, Sign.FILES_TOGETHER},
    Sign.WITH_FILE: {Sign.FILES_TOGETHER},
    Sign.USES: {Sign.LINKED_FILE},
    Sign.USED: {Sign.LINKED_FILE},
    Sign.AROUND: {Sign.NEAR, Sign.SAME_FILE},
    Sign.INSIDE: {Sign.NEAR, Sign.SAME_FILE},
    Sign.SAME_NAME: {Sign.NAMES_IT},
    Sign.SAME_TERMS: {Sign.NAMES_IT, Sign.SAME_STEMS},
    Sign.NEAR: {Sign.SAME_FILE},
}


def reasons(
    habits: Habits, given: Symbol, other: str, weights: Mapping[Sign, float], terms: list[str]
) -> tuple[str, ...]:
    """At least one. `weights` has what each sign adds for the `other`, which shares the `terms`."""
    present = [sign for sign in _WORDING if weights.get(sign)]
    strong = [s for s in present if weights[s] >= _LEAST_WEIGHTS.get(s, _LEAST_WEIGHT)]
    implied = {each for sign in strong for each in _GOES_WITHOUT_SAYING.get(sign, ())}
    said = [sign for sign in strong if sign not in implied][:_MOST] or present[:1]
    commits = habits.of_symbol.get(given.id, [])
    facts = {
        "name": given.file if given.kind == "module" else given.qualified_name,
        "file": given.file,
        "commits": len(commits),
        "both": sum(other in commit.ids for commit in commits),
        "terms": " and ".join(terms[:2]) or "words",
    }
    return tuple(_WORDING[sign].format(**facts) for sign in said)
