"""Score call edges against compiler-derived ground truth.

Both sides are reduced to distinct (caller, callee) pairs. A symbol is matched to a true
definition by file, name and line. Overloads count as one definition, and so do a class and its
constructor. A caller that is not a function (class body, variable, lambda) becomes the innermost
named function around it, or the module. An edge that is not in the truth is wrong, unless it
touches code that the oracle did not analyse, or its caller has a site of that name which the oracle
left "unknown" or marked "neutral" (decorator, property access, macro, conversion, alias, call in a
nested function), or it only links a method to an override. Those edges are "unjudged".
"""

import re
from collections import defaultdict
from typing import Any, NamedTuple

TYPE_KINDS = {"class", "struct", "interface", "trait", "enum", "type"}
Place = tuple[str, str, int]  # file, name, line; line 0 is the module
Pair = tuple[Place, Place]


class Def(NamedTuple):
    file: str
    name: str
    line: int
    start: int
    end: int
    kind: str
    same: int  # index of the definition that stands for this one


class Truth:
    def __init__(self, data: dict[str, Any]) -> None:
        self.defs = [Def(*row) for row in data["defs"]]
        self.by_file: dict[str, list[Def]] = {file: [] for file in data["files"]}
        for d in self.defs:
            self.by_file[d.file].append(d)
        self.skipped: dict[str, list[range]] = defaultdict(list)
        for file, start, end in data["skipped"]:
            self.skipped[file].append(range(start, end + 1))
        self.pairs: dict[str, set[Pair]] = defaultdict(set)  # by kind of site
        self.inherited: dict[Pair, set[Pair]] = defaultdict(set)  # Sub() that runs Base.__init__
        for file, _, caller, callee, how, inherited in data["calls"]:
            pair = self.node(file, caller), self.node(file, callee)
            self.pairs[how].add(pair)
            if inherited >= 0:
                self.inherited[pair[0], self.node(file, inherited)].add(pair)
        self.excused = {(self.node(f, c), name) for f, c, name in data["unknown"] + data["neutral"]}
        self.no_namesake = {self.node("", index) for index in data["no_namesake"]}

    def node(self, file: str, index: int) -> Place:
        return (file, "", 0) if index < 0 else self.defs[self.defs[index].same][:3]

    def analysed(self, file: str, _name: str, line: int) -> bool:
        return file in self.by_file and not any(line in span for span in self.skipped[file])

    def find(self, file: str, name: str, line: int) -> Def | None:
        near = [d for d in self.by_file[file] if d.name == name and d.start - 2 <= line <= d.end]
        if not near and not name.isidentifier():  # computed names have no agreed spelling
            near = [d for d in self.by_file[file] if d.line == line and d.name.startswith("[")]
        return min(near, key=lambda d: abs(d.line - line), default=None)

    def caller(self, file: str, name: str, line: int) -> Place:
        d = self.find(file, name, line)
        if d is None or d.kind in TYPE_KINDS:
            around = (x for x in self.by_file[file] if x.start <= line <= x.end)
            functions = (x for x in around if x.kind not in TYPE_KINDS)
            d = max(functions, key=lambda x: x.start, default=None)
        return self.node(file, d.same if d else -1)

    def callee(self, file: str, name: str, line: int) -> Place:
        d = self.find(file, name, line)
        return self.node(file, d.same) if d else (file, name, line)


def place(file: str, name: str, line: int) -> Place:
    bare = name if name.startswith("[") else re.split(r"\.|::", name)[-1]
    return file.removeprefix("./"), bare, line


def judge(truth: Truth, edges: list[Pair]) -> tuple[set[Pair], set[Pair], set[Pair], set[Pair]]:
    """Return the right, wrong, missed and unjudged pairs."""
    expected = set().union(*truth.pairs.values())
    right, wrong, unjudged = set[Pair](), set[Pair](), set[Pair]()
    for source, target in set(edges):
        if not (truth.analysed(*source) and truth.analysed(*target)):
            unjudged.add((source, target))
            continue
        pair = caller, callee = truth.caller(*source), truth.callee(*target)
        if pair in expected:
            right.add(pair)
        elif pair in truth.inherited and target[1] != callee[1]:  # the constructor, not its class
            right |= truth.inherited[pair]
        elif (caller, callee[1]) in truth.excused or (caller, target[1]) in truth.excused:
            unjudged.add(pair)
        elif caller in truth.no_namesake and caller[1] == callee[1] and caller != callee:
            unjudged.add(pair)  # not a call site: the tool links a method to its override
        else:
            wrong.add(pair)
    return right, wrong, expected - right, unjudged
