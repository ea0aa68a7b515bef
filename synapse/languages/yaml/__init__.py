"""YAML: a symbol for each key, two levels deep.

That is enough to pin a note on a job or a service, while deeper keys would crowd out the code.
Keys refer to nothing, so there are no rules. Start at `walker.py`.
"""

import tree_sitter_yaml

from synapse.facts.language import Rules
from synapse.languages.grammar import Grammar, blank
from synapse.languages.walker import Syntax, TreeLanguage
from synapse.languages.yaml.walker import YamlWalker

# Helm and Jinja templates are YAML once their tags are gone.
_GRAMMAR = Grammar(tree_sitter_yaml.language, [blank(rb"(?<!\$)(\{\{.*?\}\}|\{%.*?%\})")])

LANGUAGES = {"yaml": TreeLanguage("yaml", Syntax(_GRAMMAR), YamlWalker, Rules())}
