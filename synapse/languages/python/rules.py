"""How Python finds modules and members."""

import posixpath
from collections.abc import Iterator
from typing import Final

from synapse.facts.expressions import OUTSIDE, Positional, Scope
from synapse.facts.file import PRELUDE
from synapse.facts.language import Rules, World
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Items,
    Value,
    options,
    several,
    unnamed,
)
from synapse.languages.python.standard import GLOBALS, STANDARD_MODULES
from synapse.model.ids import module_id

STUB: Final = "builtins.stub"
BUILTINS: Final = PRELUDE + STUB
ITERATE: Final = "iterate"
FIELDS: Final = "<fields>"  # the member of a named tuple that has its items in order
SUBMODULE: Final = "submodule"  # what `from package import name` gives, if that is a module
EXPORTED: Final = (
    "<all>"  # declares `__all__`; as a `Positional`, what `import *` takes of a module
)
KEYS: Final = "<keys>"  # a member of every typed dictionary
KEY: Final = "'"  # starts the step that a string literal takes as an index
ASSIGNED: Final = "assigned"  # a value, under the annotation of the name that it is assigned to
EXCEPT: Final = "except"  # a value that is known to be no instance of some classes
OPERATOR: Final = "operator"  # the result of the method in `words`
LIBRARY: Final = "python:library"  # the scope of a standard module that the stub describes

# Each module says that the folders above it exist, for namespace packages; each `__init__.py` says
# where the package of its name is.
FOLDERS: Final = "python:folder:"
PACKAGES: Final = "python:package:"
ROOTS: Final = "python:roots"

_DESCRIBED = frozenset(
    {"typing", "typing_extensions", "collections", "contextlib", "contextvars", "copy"}
    | {"queue", "asyncio", "weakref", "itertools", "concurrent", "builtins", "dataclasses"}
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
    }.items()
    for name in names.split()
}
_STEPS = {"enter": ("__enter__", "__aenter__"), "index": ("__getitem__",)}


class PythonRules(Rules):
    prelude = BUILTINS
    builtins = GLOBALS
    constructors = ("__init__",)

    def module(self, world: World, origin: str, spec: str) -> Value:
        folder = posixpath.dirname(origin)
        return world.remember(("python", folder, spec), lambda: _find(world, folder, spec))

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is Scope:
            return _module_member(world, value, name)
        if type(value) is Positional:
            return _starred(world, value, name)
        if name == "__class__" and type(value) is Instance:
            return Class(value.type, value.args)
        found = world.plain_member(value, name)
        if found is None and isinstance(value, Class | Instance | Closure):
            return OUTSIDE if name.startswith("__") or _is_builtin(value) else None
        return found

    def positional(self, world: World, expr: Positional, env: Env | None) -> Value:
        if expr.op not in (SUBMODULE, ASSIGNED, EXCEPT, OPERATOR):
            return expr
        value, *others = [world.evaluate(operand, env) for operand in expr.operands]
        if expr.op == ASSIGNED:
            return several(_assigned(option, others[0]) for option in options(value) or (None,))
        if expr.op == EXCEPT:
            return several(o for o in options(value) if not _is_instance(world, o, others[0]))
        if expr.op == OPERATOR:
            return _run(world, value, expr.words)
        found = world.member(value, expr.words[0])
        return found if type(found) is Scope else None

    def step(self, world: World, value: Value, name: str) -> Value:
        if name.startswith(KEY):
            is_typed = type(value) is Instance and type(world.member(value, KEYS)) is Positional
            return world.member(value, name[1:]) if is_typed else self.step(world, value, "index")
        if type(value) is Items:
            return several(value.items[int(name) :][:1] if name.isdigit() else value.items)
        if name.isdigit():  # a constant index, or a place in an unpacking
            if type(fields := world.member(value, FIELDS)) is Items:
                return self.step(world, fields, name)
            return self.step(world, value, "index") or self.step(world, value, ITERATE)
        if type(value) is Class:  # `Box[int]`, or the members of an enumeration
            return value if name == "index" else world.instance(value)
        if name == ITERATE:
            iterator = _run(world, value, ("__iter__", "__aiter__"))
            return _run(world, iterator, ("__next__", "__anext__"))
        if name == "enter" and type(value) is Instance and not _is_builtin(value):
            # What an outside base's `__enter__` returns is nearly always the object itself.
            inherited = all(
                world.member(value, method) in (None, OUTSIDE) for method in _STEPS[name]
            )
            if inherited:
                return value
        return _run(world, value, _STEPS[name])


def _find(world: World, folder: str, spec: str) -> Value:
    name = spec.lstrip(".")
    relative = name.replace(".", "/")
    if dots := len(spec) - len(name):
        return _module_at(world, join(folder, "../" * (dots - 1) + relative))
    top = name.partition(".")[0]
    if top in _DESCRIBED:
        return Scope(LIBRARY)
    if top in STANDARD_MODULES:
        return OUTSIDE
    bare_folder = None
    for root in _roots(world, folder, top):
        found = _module_at(world, join(root, relative))
        if found and found.symbol:
            return found
        bare_folder = bare_folder or found
        if world.has_file(join(root, f"{top}/__init__.py")):
            return found
    return bare_folder or OUTSIDE


def _roots(world: World, folder: str, top: str) -> Iterator[str]:
    """Where an absolute import is sought: the nearest folders first, then the whole project."""
    while folder:
        if not world.has_file(f"{folder}/__init__.py"):
            yield from (folder, f"{folder}/src")
        folder = posixpath.dirname(folder)
    yield from ("", "src")
    for declaration in world.declared(ROOTS, "roots"):
        assert type(declaration.value) is Positional
        yield from declaration.value.words
    homes = world.declared_in(PACKAGES + top)
    tops = [home for home in homes if not world.has_file(join(home, "__init__.py"))]
    # Among tests and examples, a package of a dependency's name is a stand-in, not the real one.
    if len(tops) == 1 and posixpath.basename(tops[0]) in ("src", "lib", "python"):
        yield tops[0]


def _module_at(world: World, path: str) -> Scope | None:
    for ending in ("/__init__.py", ".py", "/__init__.pyi", ".pyi", ".PY"):
        file = (path + ending).lstrip("/")
        if world.has_file(file):
            return Scope(file, module_id(file))
    if not path or world.declared(FOLDERS + path, "exists"):
        return Scope(join(path, "__init__.py"))
    return None


def _module_member(world: World, module: Scope, name: str) -> Value:
    if module.key == LIBRARY:
        if name in ("abc", "futures"):
            return module
        return world.value_of(world.declared(BUILTINS, _SYNONYMS.get(name, ""))) or OUTSIDE
    found = world.plain_member(module, name)
    folder, file = posixpath.split(module.key)
    if found in (None, OUTSIDE) and file.startswith("__init__."):
        return _module_at(world, join(folder, name)) or found
    return found


def _starred(world: World, star: Positional, name: str) -> Value:
    module = world.evaluate(star.operands[0])
    if type(module) is not Scope:
        return module
    listed = [
        d.value.words for d in world.declared(module.key, EXPORTED) if type(d.value) is Positional
    ]
    exported = name in listed[0] if listed else not name.startswith("_")
    return world.member(module, name) if exported else None


def _assigned(value: Value, declared: Value) -> Value:
    """A value narrows its name's annotation, but `[]` and `Box()` get their arguments from it."""
    if value is None or value == OUTSIDE:
        return declared or value
    if type(value) is not Instance:
        return value
    generic = [d for d in options(declared) if type(d) is Instance and d.args]
    same = [d for d in generic if d.type.scope == value.type.scope]
    return several(same or (generic if _is_builtin(value) and value.type.generics else ())) or value


def _is_instance(world: World, value: Value, classes: Value) -> bool:
    scopes = {option.type.scope for option in options(classes) if type(option) is Instance}
    ancestors = world.ancestors(value) if type(value) is Instance else ()
    return any(type(each) is Instance and each.type.scope in scopes for each in ancestors)


def _run(world: World, value: Value, methods: tuple[str, ...]) -> Value:
    results = (world.result(unnamed(world.member(value, method))) for method in methods)
    return next(filter(None, results), None)


def _is_builtin(value: Value) -> bool:
    return isinstance(value, Class | Instance) and value.type.scope.startswith(PRELUDE)


def join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined
