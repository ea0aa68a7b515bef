"""Finding the module that an import names, and what a module holds."""

import posixpath
from collections.abc import Iterator

from synapse.facts.expressions import OUTSIDE, Outside, Scope, form_of
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Value, unnamed
from synapse.languages.libraries import Libraries
from synapse.languages.paths import join, upward
from synapse.languages.python.forms import AddedRoots, ExportList, ImportRoots, Library, StarImport
from synapse.languages.python.standard import STANDARD_MODULES
from synapse.languages.python.vocabulary import (
    ADDED_TO_PATH,
    AS_PACKAGE,
    BUILTINS,
    DEPENDENCIES,
    EXISTS,
    EXPORTED,
    FOLDERS,
    IMPORTS_OWN_NAME,
    LIBRARY,
    ON_PATH,
    PACKAGES,
    ROOTS,
)
from synapse.model.ids import module_id

LIBRARIES = Libraries("python")
_NOTHING_ADDED = AddedRoots()

# The standard modules that hold or hand on the project's values, and the stub's name for each type.
_DESCRIBED = frozenset(
    {"typing", "typing_extensions", "collections", "contextlib", "contextvars", "copy"}
    | {"queue", "asyncio", "weakref", "itertools", "concurrent", "builtins", "dataclasses"}
    | {"functools", "importlib", "operator", "heapq", "pickle", "random"}
)
_SYNONYMS = {
    name: described
    for described, names in {
        "list": "List MutableSequence deque Deque",
        "set": "Set FrozenSet frozenset AbstractSet MutableSet WeakSet",
        "dict": "Dict Mapping MutableMapping OrderedDict defaultdict DefaultDict ChainMap "
        "WeakKeyDictionary WeakValueDictionary",
        "Iterable": "Iterable Collection AsyncIterable Reversible ValuesView KeysView",
        "Iterator": "Iterator Generator AsyncIterator AsyncGenerator",
        "Sequence": "Sequence",
        "ContextManager": "ContextManager AbstractContextManager AsyncContextManager "
        "AbstractAsyncContextManager",
        "ContextVar": "ContextVar",
        "Queue": "Queue SimpleQueue LifoQueue PriorityQueue",
        "Future": "Future Task",
        "ReferenceType": "ReferenceType ref",
        "chain": "chain islice cycle",
        "copy": "copy deepcopy replace",
        "closing": "closing aclosing nullcontext",
        "staticmethod": "partial partialmethod cache singledispatch update_wrapper",
        "property": "cached_property",
        "wraps": "wraps lru_cache",
    }.items()
    for name in names.split()
}


def find_module(world: World, origin: str, spec: str) -> Value:
    """The module that `spec`, such as `a.b` or `..c`, names in the file `origin`.

    It is the same in all the files of a folder that leave `sys.path` alone.
    """
    folder, added = origin.rpartition("/")[0], _added_roots(world, origin)
    key = "python", folder, spec, added
    return world.remember(key, lambda: _find_module(world, folder, spec, added))


def module_member(world: World, module: Scope, name: str) -> Value:
    """What a module binds to `name`; failing that, a package's submodule."""
    if module.key == LIBRARY:
        if name in ("abc", "futures"):
            return module
        return world.value_of(world.declared(BUILTINS, _SYNONYMS.get(name, ""))) or OUTSIDE
    found = world.plain_member(module, name)
    if found is None or type(found) is Outside:
        folder, _, file = module.key.rpartition("/")
        if file.startswith("__init__."):
            return _module_at(world, join(folder, name)) or found
    return found


def library_member(world: World, library: Library, name: str) -> Value:
    """What the stub of a dependency's module declares; failing that, a module with a stub."""
    stub = LIBRARIES.find(library.name)
    if stub and stub.declared(stub.path, name):
        return unnamed(world.plain_member(Scope(stub.path), name))
    inner = f"{library.name}.{name}"
    return Library(inner) if _leads_to_stub(inner) else OUTSIDE


def starred_member(world: World, star: StarImport, name: str) -> Value:
    """What `from module import *` binds to `name`."""
    module = world.evaluate(star.module)
    if type(module) is not Scope:
        return world.member(module, name)
    declared = world.declared(module.key, EXPORTED)
    listed = form_of(declared[0].value, ExportList) if declared else None
    is_exported = name in listed.names if listed else not name.startswith("_")
    return world.member(module, name) if is_exported else None


def _find_module(world: World, folder: str, spec: str, added: AddedRoots) -> Value:
    name = spec.lstrip(".")
    relative = name.replace(".", "/")
    if dots := len(spec) - len(name):
        return _module_at(world, join(folder, "../" * (dots - 1) + relative))
    top = name.partition(".")[0]
    if top in _DESCRIBED:
        return Scope(LIBRARY)
    if top in STANDARD_MODULES:
        return OUTSIDE
    if folder.startswith(PRELUDE):
        return _library(name)
    bare_folder = None
    for root in _roots(world, folder, top, added):
        found = _module_at(world, join(root, relative))
        if found and found.symbol:
            return found
        bare_folder = bare_folder or found
        if world.has_file(join(root, f"{top}/__init__.py")):
            return found
    return bare_folder or _library(name)


def _added_roots(world: World, path: str) -> AddedRoots:
    """What the file at `path` adds to `sys.path`."""
    declared = world.declared(path, ADDED_TO_PATH)
    return (form_of(declared[0].value, AddedRoots) if declared else None) or _NOTHING_ADDED


def _library(name: str) -> Value:
    return Library(name) if LIBRARIES.find(name) or _leads_to_stub(name) else OUTSIDE


def _leads_to_stub(name: str) -> bool:
    return any(f"{described}.".startswith(f"{name}.") for described in LIBRARIES.stubs)


def _roots(world: World, folder: str, top: str, added: AddedRoots) -> Iterator[str]:
    """Where an absolute import is sought: the nearest folders first, then the whole project."""
    above = list(upward(folder))
    additions = [added, *(_added_roots(world, join(each, "conftest.py")) for each in above)]
    yield from (root for addition in additions for root in addition.before)
    for each in above:
        if not each or _may_be_root(world, each, top):
            yield from (each, join(each, "src"))
        if each == folder:
            yield from (root for addition in additions for root in addition.after)
    configured = (form_of(each.value, ImportRoots) for each in world.declared(ROOTS, ON_PATH))
    nearness = {home: place for place, home in enumerate(above)}
    for roots in sorted(filter(None, configured), key=lambda r: nearness.get(r.home, len(above))):
        yield from roots.folders
    homes = world.declared_in(PACKAGES + top)
    tops = [home for home in homes if not world.has_file(join(home, "__init__.py"))]
    # Among tests and examples, a package of a dependency's name is a stand-in, not the real one.
    if len(tops) == 1 and posixpath.basename(tops[0]) in ("src", "lib", "python"):
        yield tops[0]


def _may_be_root(world: World, folder: str, top: str) -> bool:
    """A folder without `__init__.py` may be a package too. Then its `redis.py` is not `redis`."""
    if world.has_file(f"{folder}/__init__.py"):
        return False
    sibling = f"{folder}/{top}.py"
    if world.has_file(sibling) and world.declared(sibling, IMPORTS_OWN_NAME):
        return False
    is_namesake = world.has_file(sibling) or world.has_file(f"{folder}/{top}/__init__.py")
    if not is_namesake or not world.declared(DEPENDENCIES, top.lower()):
        return True
    return not world.declared(AS_PACKAGE + posixpath.basename(folder), EXISTS)


def _module_at(world: World, path: str) -> Scope | None:
    for ending in ("/__init__.py", ".py", "/__init__.pyi", ".pyi", ".PY"):
        file = (path + ending).lstrip("/")
        if world.has_file(file):
            return Scope(file, module_id(file))
    if not path or world.declared(FOLDERS + path, EXISTS):
        return Scope(join(path, "__init__.py"))
    return None
