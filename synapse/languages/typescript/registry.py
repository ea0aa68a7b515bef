"""Declares what other files may use without an import: global components and auto-imports.

A file cannot know whether its project has such a convention, so it only offers its names.
`wiring.py` decides whether they count.
"""

import posixpath
import re

from tree_sitter import Node

from synapse.facts.expressions import Attr, Expr, Import, Of, Special
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Registered
from synapse.languages.typescript.nodes import arguments
from synapse.languages.typescript.walker import ScriptWalker

_AUTO_IMPORTED = re.compile(r"(?:^|/)(?:composables|utils|stores)/")
_WORD_START = re.compile(r"(?:^|[-_./ ]+)(.)")
_WORD = re.compile(r"[A-Z][^A-Z]*")
_COMPONENT_ENDING = re.compile(r"(?:/index)?(?:\.(?:client|server|global))?\.vue\Z")


def register_by_call(walker: ScriptWalker, node: Node, result: Expr) -> None:
    """`app.component("price-tag", PriceTag)`."""
    call, args = walker.call_in(result), arguments(node)
    if call and len(call.args) == 2 and args[0].type == "string":
        name = pascal_case(walker.key(args[0]))
        registered = Registered(walker.path, call.args[1], by_convention=False)
        walker.declare(n.COMPONENTS + name, name, Special(registered))


def register_by_path(walker: ScriptWalker, component: Expr) -> None:
    """`components/shop/Cart.vue` is `Cart`, or `ShopCart` where folders count."""
    _, folder, inside = f"/{walker.path}".partition("/components/")
    if not folder or not inside.endswith(".vue"):
        return
    folders, stem = posixpath.split(_COMPONENT_ENDING.sub("", inside))
    name, words = pascal_case(stem), _WORD.findall(pascal_case(folders))
    # Words with which the name begins are not said twice.
    cut = next(i for i in range(len(words) + 1) if name.startswith("".join(words[i:])))
    registered = Special(Registered(walker.path, component, by_convention=True))
    for each in dict.fromkeys((name, "".join(words[:cut]) + name)):
        walker.declare(n.COMPONENTS + each, each, registered)


def register_exports(walker: ScriptWalker) -> None:
    """The exports of a file in a folder that is imported automatically."""
    if _AUTO_IMPORTED.search(walker.path) and not n.TEST_FILE.search(walker.path):
        for key in walker.published:
            if key.scope == walker.path and not key.name.startswith(n.TYPE):
                registered = Registered(walker.path, key, by_convention=True)
                walker.declare(n.AUTO_IMPORTS + key.name, key.name, Special(registered))


def component_members(walker: ScriptWalker, options: Expr) -> Expr:
    """An instance of the component that has these options, as the stub of Vue describes it."""
    return Of(Attr(Import(walker.path, "vue"), n.TYPE + "$Members"), (options,))


def pascal_case(name: str) -> str:
    """`PriceTag` for `price-tag`."""
    return _WORD_START.sub(lambda start: start[1].upper(), name)
