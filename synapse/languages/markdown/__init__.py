"""Markdown: a section for each heading, linked to what it points at or names.

So documentation is part of the graph, and a change to a symbol can name the prose about it. Start
at `sections.py`, which reads a file; `links.py` follows what it found.
"""

import tree_sitter_markdown

from synapse.languages.grammar import Grammar
from synapse.languages.markdown import sections
from synapse.languages.markdown.links import MarkdownRules
from synapse.languages.markdown.walker import MarkdownWalker
from synapse.languages.walker import Syntax, TreeLanguage

_GRAMMAR = Grammar(tree_sitter_markdown.language, recovers=False)

LANGUAGES = {
    "markdown": TreeLanguage(
        "markdown", Syntax(_GRAMMAR, sections), MarkdownWalker, MarkdownRules()
    )
}
