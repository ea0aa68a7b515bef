"""A team's life as a state machine: no rune is lost, and none is current on a wrong symbol.

A comment above each definition tells the test which one it is, whatever its name and its file.
Lineage never sees it as a part of that definition. `SYNAPSE_LIVES=200` makes the search a long one.
"""

import os
import re
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from tests.conftest import Project

FILES = "a.py", "b.py", "c.py"
SHAPES = {
    "rich": (
        "def {name}(rows):\n    kept_{n} = filter_{n}(rows, limit_{n})\n"
        "    return merge_{n}(kept_{n}, weight_{n}, version=0)\n"
    ),
    "stub": "def {name}(doc):\n    raise NotImplementedError\n",
    "boilerplate": (
        "class {name}:\n    def __init__(self, session, config):\n        self.session = session\n"
        "        self.config = config\n\n"
        "    def run_{n}(self):\n        return call_{n}(version=0)\n"
    ),
    "twin": "def {name}(request):\n    return render(request, template(request.path), version=0)\n",
}
NAME = re.compile(r"(?<=^def )\w+|(?<=^class )\w+", re.MULTILINE)
WORDS = [
    "amber",
    "birch",
    "cedar",
    "delta",
    "ember",
    "fjord",
    "grove",
    "heron",
    "inlet",
    "jetty",
    "kelp",
    "lotus",
    "maple",
]
any_one = st.integers(0, 11)


class Tree(Project):
    """A work tree. All those of one repository have the same set of `private` texts."""

    def __init__(self, root, private):
        super().__init__(root)
        self.private = private

    def definitions(self):
        """The file and the text of each, by its number."""
        found = {}
        for file in FILES:
            text = self.read(file) if (self.root / file).exists() else ""
            for number, code in re.findall(r"# (\d+)\n\n(.*?)\n\n\n", text, re.DOTALL):
                found[int(number)] = file, f"{code}\n"
        return found

    def lay_out(self, definitions):
        for file in FILES:
            inside = [f"# {n}\n\n{code}\n\n" for n, (f, code) in definitions.items() if f == file]
            (self.root / file).unlink(missing_ok=True)
            if inside:
                self.write({file: "import os\n\n" + "".join(inside)})

    def symbol(self, number):
        """The id that a rune on this definition should have, and its code."""
        if (found := self.definitions().get(number)) is None:
            return None
        file, code = found
        name = NAME.search(code)[0]
        inner = f"{name}.__init__:method" if code.startswith("class") else f"{name}:function"
        return f"{file}:{inner}", code

    def filed(self, *paths):
        files = [self.root / path for path in paths] or self.root.glob(".runes/*.md")
        return {re.search(r"note \d+ on \d+", file.read_text())[0] for file in files}

    def uncommitted(self):
        paths = self.git("ls-files", "--others", "--", ".runes/*.md").split()
        return self.filed(*paths) if paths else set()

    def attempt(self, *args):
        try:
            self.git(*args)
        except subprocess.CalledProcessError:
            return False
        return True


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.numbers, self.trees, self.anchors = count(), [], {}

    def teardown(self):
        for tree in self.trees:
            tree.index.close()
        shutil.rmtree(self.folder)

    def fresh_name(self):
        number = next(self.numbers)
        return f"{WORDS[number % len(WORDS)]}{number}x"

    def define(self, definitions, shape, file):
        number = next(self.numbers)
        definitions[number] = file, SHAPES[shape].format(name=self.fresh_name(), n=number)

    def tree(self, which):
        return self.trees[which % len(self.trees)]

    def plant(self, private):
        self.trees.append(Tree(self.folder / self.fresh_name(), private))
        return self.trees[-1]

    @initialize(shares=st.booleans())
    def begin(self, shares):
        tree, definitions = self.plant(set()), {}
        for shape, file in zip([*SHAPES, "twin", "rich"], FILES * 2, strict=True):
            self.define(definitions, shape, file)
        tree.lay_out(definitions)
        tree.commit()
        tree.index.reindex()
        if shares:
            tree.index.memory.share()
        for number in definitions:
            self.note(tree, number, private=number % 4 == 0)
        tree.commit()

    def note(self, tree, number, private):
        text = f"note {next(self.numbers)} on {number}"
        self.anchors[text] = tree.symbol(number)
        if not tree.index.runes.add(self.anchors[text][0], text, private=private).shared:
            tree.private.add(text)

    @rule(
        which=any_one,
        how=st.sampled_from(["rename", "move", "change", "delete", "swap", "replace", "add"]),
        pick=any_one,
        shape=st.sampled_from(["rich", "stub", "boilerplate"]),
        file=st.sampled_from(FILES),
        then=st.sampled_from(["look", "commit", "both"]),
    )
    def edit(self, which, how, pick, shape, file, then):
        tree = self.tree(which)
        definitions = tree.definitions()
        numbers = list(definitions)
        number = numbers[pick % len(numbers)]
        home, code = definitions[number]
        if how == "rename":
            definitions[number] = home, NAME.sub(self.fresh_name(), code, 1)
        elif how == "move":
            definitions[number] = file, code
        elif how == "change":
            definitions[number] = (
                home,
                re.sub(r"version=\d+", f"version={next(self.numbers)}", code),
            )
        elif how == "swap":
            self.swap_names(definitions, [n for n in numbers if "kept_" in definitions[n][1]])
        if how in ("replace", "add"):
            self.define(definitions, shape, file)
        if how in ("replace", "delete") and len(definitions) > 1:
            del definitions[number]
        tree.lay_out(definitions)
        if then != "look":
            tree.commit()
        if then != "commit":
            self.look(tree)

    def swap_names(self, definitions, numbers):
        names = [NAME.search(definitions[number][1])[0] for number in numbers[:2]]
        for number, name in zip(numbers, reversed(names), strict=False):
            file, code = definitions[number]
            definitions[number] = file, NAME.sub(name, code, 1)

    @rule(which=any_one, pick=any_one, private=st.booleans())
    def add_a_rune(self, which, pick, private):
        tree = self.tree(which)
        tree.index.reindex()
        numbers = list(tree.definitions())
        self.note(tree, numbers[pick % len(numbers)], private)

    @rule(which=any_one, pick=any_one, how=st.sampled_from(["remove", "confirm", "share"]))
    def tend_a_rune(self, which, pick, how):
        tree = self.tree(which)
        if not (runes := sorted(self.look(tree), key=lambda rune: rune.text)):
            return
        rune = runes[pick % len(runes)]
        right = tree.symbol(int(rune.text.split()[-1]))
        if how == "confirm" and right:
            if rune.line and rune.symbol == right[0]:
                tree.index.runes.confirm(rune.id)
            else:
                tree.index.runes.move(rune.id, right[0])
            self.anchors[rune.text] = None  # other branches still have the earlier anchor
        elif how == "remove":
            tree.index.runes.remove(rune.id)
            tree.private.discard(rune.text)
        elif how == "share":
            tree.index.runes.share([rune.id])
            tree.private.discard(rune.text)

    @rule(which=any_one, back=st.integers(0, 4))
    def branch_off(self, which, back):
        tree = self.tree(which)
        tree.commit()
        tree.attempt("checkout", "-qb", self.fresh_name(), f"HEAD~{back}")
        self.look(tree)

    @rule(which=any_one, branch=any_one, how=st.sampled_from(["checkout", "merge"]))
    def meet_a_branch(self, which, branch, how):
        tree = self.tree(which)
        tree.commit()
        branches = tree.git("branch", "--format=%(refname:short)").split()
        if how == "checkout":
            tree.attempt("checkout", "-q", branches[branch % len(branches)])
        else:
            self.merge(tree, branches[branch % len(branches)])
        self.look(tree)

    def merge(self, tree, name):
        """One that conflicts, or that gives a definition twice, is taken back."""
        before = tree.git("rev-parse", "HEAD").strip()
        merged = tree.attempt("merge", "-q", "--no-edit", name)
        texts = "".join(tree.read(file) for file in FILES if (tree.root / file).exists())
        found = re.findall(r"^(?:def|class) \w+", texts, re.MULTILINE)
        if not (merged and 0 < len(found) == len(set(found)) == len(tree.definitions())):
            tree.git("reset", "-q", "--hard", before)

    @precondition(lambda self: len(self.trees) < 3)
    @rule(which=any_one, how=st.sampled_from(["worktree", "clone"]))
    def multiply(self, which, how):
        source = self.tree(which)
        source.commit()
        tree = self.plant(source.private if how == "worktree" else set())
        if how == "worktree":
            source.git("worktree", "add", "-qb", self.fresh_name(), tree.root)
        else:
            tree.git("clone", "-q", source.root, ".")
        self.look(tree)

    @precondition(lambda self: len(self.trees) > 1)
    @rule(which=any_one, other=any_one)
    def pull(self, which, other):
        tree, source = self.tree(which), self.tree(other)
        tree.commit(), source.commit()
        tree.git("fetch", "-q", source.root, "HEAD")
        self.merge(tree, "FETCH_HEAD")
        self.look(tree)

    @rule(which=any_one)
    def clean_or_remove(self, which):
        tree = self.tree(which)
        tree.private |= tree.uncommitted()
        if (tree.root / ".git").is_file():
            tree.index.close()
            self.trees.remove(tree)
            tree.git("worktree", "remove", "--force", tree.root)
        else:
            tree.git("add", "--", "*.py")
            tree.git("clean", "-xdfq")
        for each in self.trees:
            self.look(each)

    def look(self, tree):
        tree.index.reindex()
        runes = tree.index.runes.list()
        found = sorted((rune.text, rune.shared) for rune in runes)
        filed = tree.filed()
        assert found == sorted((text, text in filed) for text in filed | tree.private)
        for rune in runes:
            right = tree.symbol(int(rune.text.split()[-1]))
            if rune.status == "current":
                assert right and rune.symbol == right[0], rune
            if right and right == self.anchors[rune.text]:
                assert rune.status == "current", rune
        return runes


Life.TestCase.settings = settings(
    max_examples=int(os.environ.get("SYNAPSE_LIVES", "3")),
    stateful_step_count=20,
    phases=[Phase.generate],  # a life is too slow to shrink
    suppress_health_check=list(HealthCheck),
)
TestLife = Life.TestCase
