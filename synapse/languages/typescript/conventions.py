"""What queries need to know of TypeScript and JavaScript."""

import re
from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions, IndexedProject

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader

_TYPED_SCRIPT = re.compile(r"""<script[^>]*\blang=["']?t""")


class ScriptConventions(Conventions):
    """An `index` file stands for its folder, and only the type checker counts arguments."""

    constructor_names = ("constructor",)
    folder_module = "index"
    override_parameters = "at-most"

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect

    def checks_arguments(self, project: IndexedProject, path: str) -> bool:
        return self._dialect != "javascript"

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.typescript.signatures import ScriptSignatures

        return ScriptSignatures(with_jsx=self._dialect != "typescript")


class ComponentConventions(ScriptConventions):
    """A Vue or Svelte file says itself whether its script is TypeScript."""

    def checks_arguments(self, project: IndexedProject, path: str) -> bool:
        return bool(_TYPED_SCRIPT.search(project.source(path)))

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.typescript.signatures import ComponentSignatures

        return ComponentSignatures(with_jsx=False)


CONVENTIONS = {
    **{name: ScriptConventions(name) for name in ("typescript", "tsx", "javascript")},
    **{name: ComponentConventions(name) for name in ("vue", "svelte")},
}
