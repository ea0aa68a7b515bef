"""The reader of Swift: its table, its manifests, and repairs for what its grammar rejects."""

import posixpath
import re

import tree_sitter_swift
from tree_sitter import Node

from synapse.facts.expressions import Special
from synapse.facts.file import Declaration
from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.grammar import Grammar, blank
from synapse.languages.swift import patterns, walker
from synapse.languages.swift.forms import TARGETS, Target
from synapse.languages.swift.members import SwiftMembers
from synapse.languages.swift.rules import SwiftRules

SWIFT = Dialect(
    name="swift",
    default_imports=(),
    constructor="init",
    implicit_self=True,
    implicit_parameters=("$0", "$1", "$2"),
    overloads="labels",
    statics_apart=True,
)

_REPAIRS = (
    # The empty tuple as a value.
    blank(rb"(?:[(,=:{?]|\breturn|\bin|\n)\s*(\(\))(?!\s*(?:->|throws|async|in\b))", filler=b"_"),
    # `#error` among members, and `#if` among cases or around an attribute.
    blank(rb"^[ \t]*(#(?:if|elseif|else|endif|error|warning)\b.*)", re.MULTILINE),
    blank(rb"\b(?:if|while|switch)\b[^{}\n]*?\b(await) "),  # its block is taken for a closure
    blank(rb"\(((?:@\w+ )?\([^()\n]*\)[\w ]*-> [^()\n]+)\)\.self\b", filler=b"_"),
    blank(rb"\bin (try[?!]?(?: await)?) "),
    blank(rb"\bfunc <(<[A-Z][^(\n]*>)\("),  # the operator `<`, with type parameters
    blank(rb"^[ \t]*(_read|yield &?)", re.MULTILINE),
    blank(rb"\\(\.\[[^\]\n]*\])"),  # a key path that starts with a subscript
)
_TYPE_ARGUMENTS = rb"(<[A-Z\[(][\w ,.?:\[\]<>]{0,200}?>)"
_without_type_arguments = blank(rb"\b[A-Z]\w*" + _TYPE_ARGUMENTS + rb"\.[a-z]")
_without_inner_ones = blank(rb"\w\.[A-Z]\w*" + _TYPE_ARGUMENTS + rb"\(")

_TARGET = re.compile(r"\.(?:\w*[tT]arget|macro|plugin)\(\s*name:\s*\"([^\"]+)\"")
_PATH = re.compile(r"\bpath:\s*\"([^\"]*)\"")
_IN_BRACKETS = re.compile(r"\[[^\[\]]*\]")


class SwiftGrammar(Grammar):
    """It takes `Box<Item>.make()` and `Shop.Box<Item>()` for comparisons, and reports no error."""

    def parse(self, source: bytes, nesting: int) -> tuple[Node, list[tuple[int, int]]]:
        return super().parse(_without_inner_ones(_without_type_arguments(source)), nesting)


def read_manifest(path: str, text: str) -> list[Declaration]:
    """The folders of the modules of a `Package.swift`: the usual ones, and each `path:`."""
    folders = dict.fromkeys(("Sources", "Tests", "Plugins"), "")
    for target in _TARGET.finditer(text):
        arguments, count = text[target.end() :], 1
        while count:  # a dependency is spelled like a target, but stands in a list
            arguments, count = _IN_BRACKETS.subn("", arguments)
        if found := _PATH.search(arguments.partition(")")[0]):
            folders[found[1]] = re.sub(r"\W", "_", target[1])
    root = posixpath.dirname(path)
    return [
        Declaration(TARGETS, posixpath.normpath(posixpath.join(root, each)), Special(Target(name)))
        for each, name in folders.items()
    ]


LANGUAGES = {
    "swift": QueryLanguage(
        SWIFT,
        SwiftGrammar(tree_sitter_swift.language, _REPAIRS),
        readers=walker.READERS | patterns.READERS,
        walker=walker.SwiftWalker,
        rules=SwiftRules(SWIFT, SwiftMembers(SWIFT)),
        configure=read_manifest,
    )
}
