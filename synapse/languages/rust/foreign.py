"""Types from the standard library and from dependencies.

They never get an edge, but they keep their names: the project may implement its traits for them,
and its own values pass through them.
"""

from collections.abc import Sequence
from typing import Final

from synapse.facts.expressions import Of, Type, Var
from synapse.facts.file import PRELUDE, Declaration
from synapse.facts.language import World
from synapse.languages.libraries import Libraries
from synapse.languages.rust.vocabulary import PRIMITIVES, STANDARD, TYPES, type_scope

STANDARD_CRATES: Final = frozenset({"std", "core", "alloc"})
LIBRARIES: Final = Libraries("rust")

_PRELUDE = """
    Option Some None Result Ok Err Vec String Box Iterator IntoIterator DoubleEndedIterator
    ExactSizeIterator Extend FromIterator Clone Copy Send Sync Sized Unpin Drop Fn FnMut FnOnce
    AsRef AsMut From Into TryFrom TryInto Default Eq PartialEq Ord PartialOrd ToOwned ToString
    Future IntoFuture drop size_of size_of_val align_of align_of_val
"""
GLOBALS: Final = PRIMITIVES | frozenset(_PRELUDE.split())

# Types that behave as one that the stub describes: in any crate, and in the standard ones only.
_ANYWHERE = {
    "Vec": "ArrayVec ThinVec",
    "Sequence": "VecDeque LinkedList BinaryHeap",
    "HashSet": "BTreeSet IndexSet FxHashSet FxIndexSet AHashSet",
    "HashMap": "BTreeMap IndexMap FxHashMap FxIndexMap AHashMap DashMap",
    "Box": "Rc Arc Cow ManuallyDrop MutexGuard RwLockReadGuard RwLockWriteGuard Lazy LazyLock "
    "LazyCell",
    "Mutex": "RwLock",
    "OnceCell": "OnceLock",
    "Receiver": "UnboundedReceiver",
    "Task": "BoxFuture LocalBoxFuture",
}
_STANDARD_ONLY = {
    "Box": "Ref RefMut AssertUnwindSafe",
    "Iter": "IterMut IntoIter Drain Once Empty",
    "Rev": "Peekable Fuse Skip Take Cloned Copied Chain Filter StepBy",
    "Iterator": "DoubleEndedIterator ExactSizeIterator FusedIterator",
    "Cell": "UnsafeCell",
}
_WELL_KNOWN = frozenset({"Result", *_ANYWHERE} - {"Sequence", "Task"})


def foreign_type(world: World, segments: tuple[str, ...]) -> Type:
    """The type that a path outside the project ends in."""
    for declaration in described(world, segments[0], TYPES + segments[-1]):
        if segments[0] not in STANDARD_CRATES and type(declaration.value) is Type:
            return declaration.value
    name, module = segments[-1], segments[-2] if len(segments) > 1 else ""
    is_standard = segments[0] in STANDARD_CRATES
    scope = type_scope(PRELUDE + module if name == "Error" else PRELUDE, name)
    if module.endswith("_map") and name not in _WELL_KNOWN and not name.endswith("Map"):
        return Type(type_scope(PRELUDE + module, name))
    model = _LIKE.get((name, is_standard), name if is_standard or name in _WELL_KNOWN else "")
    for declaration in world.declared(STANDARD, TYPES + model):
        if type(known := declaration.value) is Type:
            if model == name:
                return known
            base = Of(known, tuple(map(Var, known.generics)))
            return Type(scope, "", (base,), known.generics)
    return Type(scope)


def described(world: World, crate: str, name: str) -> Sequence[Declaration]:
    """What the stub of a crate says of a name. Stubs have no modules, as crates re-export a lot."""
    if crate in STANDARD_CRATES:
        return world.declared(STANDARD, name)
    stub = LIBRARIES.exactly(crate)
    return stub.declared(stub.path, name) if stub else ()


def names_type(segment: str) -> bool:
    """Whether a segment is spelled as a type is. The compiler warns of other spellings."""
    return segment[:1].isupper() or segment in PRIMITIVES


_LIKE = {
    (name, is_standard): model
    for is_standard, table in ((False, _ANYWHERE), (True, _ANYWHERE), (True, _STANDARD_ONLY))
    for model, names in table.items()
    for name in names.split()
}
