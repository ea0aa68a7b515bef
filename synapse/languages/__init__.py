"""Source to facts, one package for each language, and the table that says which reads what.

Importing this module loads no grammar: a run that finds nothing changed needs only the table.
"""

import re
from collections.abc import Collection, Mapping
from functools import cache
from importlib import import_module
from typing import Final, NamedTuple, cast

from synapse.facts.language import Language
from synapse.model.errors import InvalidInputError
from synapse.model.settings import SETTINGS_FILE


class Entry(NamedTuple):
    """`package` provides `LANGUAGES[name]`. Of configuration files, only TOML has symbols."""

    package: str
    extensions: str
    grammar: str  # its module, if it has one
    configuration: str = ""  # a pattern for the end of a path, from a folder boundary
    dialect_of: str = ""  # the language that users also mean it by
    base_ending: str = ""  # of files that configure if another names them, by `bases.py`
    borrows: bool = False  # its reader is a `Borrower`
    platform: str = ""  # the package whose languages it shares its names with, if not its own


_PY_CONFIGURATION = (
    r"pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(?:ini|toml)"
    r"|[^/]*requirements[^/]*\.txt|requirements/[^/]*\.txt"
)
_TS_CONFIGURATION = (
    r"package\.json|[^/]*[tj]sconfig[^/]*\.json|[^/]*(?:ts|typescript-)config/[^/]*\.json"
)

ENTRIES: Final = {
    "python": Entry("python", ".py .pyi .pyw .ipynb", "tree_sitter_python", _PY_CONFIGURATION),
    "typescript": Entry(
        "typescript",
        ".ts .mts .cts",
        "tree_sitter_typescript",
        _TS_CONFIGURATION,
        base_ending=".json",
    ),
    "tsx": Entry("typescript", ".tsx", "tree_sitter_typescript", dialect_of="typescript"),
    "javascript": Entry("typescript", ".js .jsx .mjs .cjs", "tree_sitter_javascript"),
    "vue": Entry("typescript", ".vue", "tree_sitter_typescript"),
    "svelte": Entry("typescript", ".svelte", "tree_sitter_typescript"),
    "go": Entry("go", ".go", "tree_sitter_go", r"go\.mod|go\.work"),
    "rust": Entry("rust", ".rs", "tree_sitter_rust", r"Cargo\.toml"),
    "java": Entry("java", ".java", "tree_sitter_java", r"pom\.xml|build\.gradle(?:\.kts)?"),
    "kotlin": Entry("kotlin", ".kt .kts", "tree_sitter_kotlin", platform="java"),
    "scala": Entry("scala", ".scala .sc", "tree_sitter_scala", platform="java"),
    "csharp": Entry(
        "csharp", ".cs", "tree_sitter_c_sharp", r"[^/]*\.csproj|Directory\.Build\.(?:props|targets)"
    ),
    "c": Entry("c", ".c", "tree_sitter_c", borrows=True),
    "cpp": Entry(
        "c",
        ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tpp .cu .cuh .ino",
        "tree_sitter_cpp",
        borrows=True,
    ),
    "php": Entry("php", ".php .phtml", "tree_sitter_php"),
    "lua": Entry("lua", ".lua", "tree_sitter_lua", r"[^/]*\.rockspec"),
    "shell": Entry("shell", ".sh .bash .ksh .bats", "tree_sitter_bash"),
    "swift": Entry("swift", ".swift", "tree_sitter_swift", r"Package\.swift"),
    "ruby": Entry("ruby", ".rb .rake .ru .gemspec", "tree_sitter_ruby"),
    "markdown": Entry("markdown", ".md .markdown", "tree_sitter_markdown"),
    "yaml": Entry("yaml", ".yml .yaml", "tree_sitter_yaml"),
    "toml": Entry("outlines", ".toml", "tree_sitter_toml"),
    "rst": Entry("outlines", ".rst", ""),
    "sql": Entry("outlines", ".sql", ""),
    "protobuf": Entry("outlines", ".proto", ""),
}

# The programs that a script's `#!` line may name, without their versions.
INTERPRETERS: Final = {
    "python": "python pythonw pypy ipython micropython uv",
    "javascript": "node nodejs zx gjs qjs",
    "typescript": "deno bun tsx ts-node ts-node-script ts-node-esm",
    "go": "gorun",
    "rust": "rust-script cargo",
    "java": "java jbang",
    "kotlin": "kotlin kotlinc kscript",
    "scala": "scala scala-cli amm",
    "csharp": "dotnet dotnet-script",
    "c": "tcc",
    "swift": "swift",
    "php": "php",
    "ruby": "ruby jruby truffleruby",
    "lua": "lua luajit texlua resty",
    "shell": "sh bash dash ash ksh mksh bats",
}
SCRIPT_HEAD: Final = 256  # as many bytes as it takes to tell a script's language

# The test runners whose arguments `changes --format` prints, each with its language's package.
PRINTED_RUNNERS: Final = {
    "pytest": "python",
    "go": "go",
    "cargo": "rust",
    "vitest": "typescript",
    "jest": "typescript",
}


@cache
def language(name: str) -> Language:
    """The reader of a language in `ENTRIES`. Its package and grammar are loaded now."""
    package = import_module(f"{__name__}.{ENTRIES[name].package}")
    return cast(Language, package.LANGUAGES[name])


def family(name: str) -> str:
    """The package that reads a language."""
    return ENTRIES[name].package


def platform(name: str) -> str:
    """Languages of one platform call one another directly."""
    return ENTRIES[name].platform or ENTRIES[name].package


def with_dialects(names: Collection[str]) -> list[str]:
    """These languages, and those that are dialects of them."""
    return [name for name, entry in ENTRIES.items() if name in names or entry.dialect_of in names]


class Classifier:
    """Tells the language of a path. `extensions` are the further ones of the settings."""

    def __init__(self, extensions: Mapping[str, str]) -> None:
        self._by_extension = {
            e: n for n, entry in ENTRIES.items() for e in entry.extensions.split()
        }
        for extension, name in extensions.items():
            if name not in ENTRIES:
                raise InvalidInputError(
                    f"{SETTINGS_FILE}: extensions: {name!r} is not one of {', '.join(ENTRIES)}"
                )
            self._by_extension["." + extension.lower().lstrip(".")] = name
        self._longest = max(extension.count(".") for extension in self._by_extension)
        patterns = (f"(?P<{n}>{e.configuration})" for n, e in ENTRIES.items() if e.configuration)
        self._configuration = re.compile(rf"(?:^|/)(?:{'|'.join(patterns)})\Z")

    def __call__(self, path: str, data: bytes = b"") -> str | None:
        """`data` is the file's content, or its start. Only a script's language depends on it."""
        if path == SETTINGS_FILE:
            return None
        found, dot = None, len(path)
        for _ in range(self._longest):
            dot = max(path.rfind(".", 0, dot), 0)
            found = self._by_extension.get(path[dot:].lower(), found)
        has_two_endings = "." in path[:dot].rpartition("/")[2]  # as `build.gradle.kts` has
        if (found is None or has_two_endings) and (match := self._configuration.search(path)):
            return match.lastgroup
        if found is None and data and may_be_script(path):
            return _interpreted(data)
        return found


def may_be_script(path: str) -> bool:
    """A file without an extension is in the language that its `#!` line names, if it has one."""
    return "." not in path.rpartition("/")[2][1:]


def is_configuration(name: str, path: str) -> bool:
    """Whether `path` configures the language `name`, as `go.mod` does."""
    pattern, base_ending = ENTRIES[name].configuration, ENTRIES[name].base_ending
    if base_ending and path.endswith(base_ending):
        return True
    return bool(pattern and re.search(rf"(?:^|/)(?:{pattern})\Z", path))


def _interpreted(data: bytes) -> str | None:
    """The first program on the line that is known: those before it only start it, as `env` does."""
    head = data[:SCRIPT_HEAD].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if not head.startswith(b"#!"):
        return None
    for word in head[2:].decode("latin-1").partition("\n")[0].split():
        program = re.sub(r".*[/\\]|[\d.]*(?:\.exe)?$", "", word.strip("\"'"))
        for name, programs in INTERPRETERS.items():
            if program in programs.split():
                return name
    return None
