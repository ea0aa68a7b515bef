"""A small project with two functions that are nothing alike."""

from tests.lineage.bodies import MEAN, PARSE, function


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


def cloned(source, project, *options):
    """`project` as a clone of `source`, not yet indexed."""
    project.git("clone", "-q", *options, source.root.as_uri(), ".")
    return project


def worktree(source, project):
    """`project` as an indexed worktree of `source`, on the branch `other`."""
    source.git("worktree", "add", "-qb", "other", project.root)
    project.index.reindex()
    return project


def file_of(project, text):
    """The file in `.runes/` of the rune with this text."""
    (file,) = (f for f in project.root.glob(".runes/*.md") if f"\n{text}\n" in f.read_text())
    return file
