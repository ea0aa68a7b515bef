"""From a component file to its facts: the scripts first, then the template."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from synapse.facts.expressions import UNKNOWN, Alias, Attr, Expr, Function, Import
from synapse.facts.file import Declaration, EdgeKind, Facts
from synapse.facts.language import Rules
from synapse.languages.http.reader import read_http
from synapse.languages.typescript import names as n
from synapse.languages.typescript.components.blocks import Blocks, Script, attribute_text
from synapse.languages.typescript.components.markup import UnclosedError
from synapse.languages.typescript.components.template import Template
from synapse.languages.typescript.http import ScriptHttp
from synapse.languages.typescript.registry import register_by_path
from synapse.languages.typescript.walker import ScriptWalker
from synapse.languages.walker import Syntax
from synapse.model.records import Diagnostic
from synapse.model.settings import Limits

_NOT_A_LINE_END = re.compile(rb"[^\n]")


@dataclass(frozen=True, eq=False)
class ComponentLanguage:
    """A `Language`. `syntaxes` are by the `lang` of a script; `split` and `read` are its own."""

    name: str
    split: Callable[[bytes, Blocks], None]
    read: Callable[[Template, Blocks], Expr]
    syntaxes: Mapping[str, Syntax]
    rules: Rules
    standard_library: Callable[[], Sequence[Declaration]]

    def extract(self, path: str, source: bytes, limits: Limits) -> Facts:
        blocks, unclosed = Blocks(), []
        try:
            self.split(source, blocks)
        except UnclosedError as error:
            unclosed.append((error.at, len(source)))
        written = [attribute_text(source, script.tag, "lang") for script in blocks.scripts]
        syntax = self.syntaxes[
            next((each for each in written if each and each in self.syntaxes), "")
        ]
        root, unparsed = syntax.grammar.parse(_only(blocks.scripts, source), limits.nesting)

        walker = ScriptWalker(path, source, syntax)
        walker.is_component = True
        walker.walk(root)
        read_http(ScriptHttp(walker, root))
        _import_outer_scripts(walker, blocks.scripts)
        walker.in_template = True
        template = Template(walker, syntax.grammar)
        _export_component(walker, self.read(template, blocks))

        facts = walker.finish(sorted([*unparsed, *template.unparsed, *unclosed]))
        if blocks.foreign:
            message = f"a template in {blocks.foreign} is not read, so its uses are not seen"
            facts.diagnostics.append(Diagnostic(path, "unread-template", message))
        return facts

    def prelude(self) -> Sequence[Declaration]:
        return self.standard_library()


def _only(scripts: list[Script], source: bytes) -> bytes:
    """`source` with all but its scripts blanked."""
    kept: list[bytes] = []
    at = 0
    for _, (start, end) in scripts:
        kept += _NOT_A_LINE_END.sub(b" ", source[at:start]), source[start:end], b"\n;"
        at = end + 2  # the line end and the semicolon stand in the place of `</`
    return b"".join(kept)


def _import_outer_scripts(walker: ScriptWalker, scripts: list[Script]) -> None:
    """`<script src="./cart.ts">` has the component's options."""
    for script in scripts:
        if (src := script.tag.get("src")) and src.value:
            module = Import(walker.path, walker.between(*src.value))
            walker.link(EdgeKind.IMPORTS, module, src.value.start)
            walker.default_export = Attr(module, "default")


def _export_component(walker: ScriptWalker, instance: Expr) -> None:
    if walker.default_export is not UNKNOWN:
        walker.reference(walker.default_export, -1)
    component = Function(walker.module, returns=instance)
    walker.declare(walker.path, "default", component)
    walker.declare(walker.path, n.TYPE + "default", Alias(instance, walker.module))
    walker.declare(walker.module, n.STATIC + "prototype", instance)
    register_by_path(walker, component)
