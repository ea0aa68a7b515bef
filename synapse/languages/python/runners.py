"""How Python's tests are run."""

from collections.abc import Sequence
from functools import cache

from synapse.languages.conventions import IndexedProject, Runner, path_argument
from synapse.model.records import Symbol


def pytest(project: IndexedProject, tests: Sequence[Symbol]) -> tuple[str, ...]:
    """Node ids. A method runs in its class and in each heir, but not in a mere mixin."""

    @cache
    def is_collected(owner: Symbol) -> bool:
        if owner.name.startswith("Test"):
            return True
        bases = (each.signature.partition("(")[2] for each in project.ancestors(owner))
        return any("TestCase" in listed for listed in bases)

    classes = project.types_having(tests)
    node_ids = set()
    for test in tests:
        if test.id not in classes:
            node_ids.add(f"{path_argument(test.file)}::{test.name}")
        for owner in filter(is_collected, classes.get(test.id, ())):
            nesting = owner.qualified_name.replace(".", "::")
            node_ids.add(f"{path_argument(owner.file)}::{nesting}::{test.name}")
    return tuple(sorted(node_ids))


RUNNERS: dict[str, Runner] = {"pytest": pytest}
