"""A small project with two functions that are nothing alike."""

from tests.lineage.test_matching import MEAN, PARSE, function


def module(parse="a", mean="b"):
    return function(parse, PARSE) + "\n\n" + function(mean, MEAN)


def noted(project):
    """The project, indexed, with the runes "parses" on `a` and "averages" on `b`."""
    project.save({"m.py": module()})
    project.index.runes.add("a", "parses", author="Ada")
    project.index.runes.add("b", "averages", author="Ada")
    return project


def places(project):
    """For each rune, the name of its symbol with `?` if it is stale; or `None` for an orphan."""
    return {
        rune.text: rune.line and rune.symbol.split(":")[1] + "?" * (rune.status == "stale")
        for rune in project.index.runes.list()
    }
