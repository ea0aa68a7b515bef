"""What queries need to know of TypeScript and JavaScript."""

from synapse.languages.conventions import Conventions


class ScriptConventions(Conventions):
    """An `index` file stands for its folder."""

    constructor_names = ("constructor",)
    folder_module = "index"


CONVENTIONS = dict.fromkeys(
    ("typescript", "tsx", "javascript", "vue", "svelte"), ScriptConventions()
)
