"""The names that the extractor and the rules agree on, and the globals of the platforms."""

import re
from typing import Final

from synapse.facts.expressions import Expr, Name, Of

# Prefixes of declared names. Types live beside values of the same name, statics beside members.
TYPE: Final = "~"
STATIC: Final = "."
TAG: Final = "=="  # the literals that a field is declared to hold

WHOLE: Final = "="  # what `module.exports = x` or `export = x` exports
INDEX: Final = "[]"  # the member that an index signature declares, and the step that takes it

# Prefixes of project-wide scopes, each completed by a name.
AMBIENT: Final = "js:ambient:"  # globals that modules see too
SCRIPTS: Final = "js:script:"  # globals of plain JavaScript files, which only their like see
NAMESPACES: Final = "js:namespace:"
AUGMENTED: Final = "js:augmented:"  # members that `declare module` adds to an interface
PACKAGES: Final = "js:package:"
PROVIDED: Final = "js:provided:"  # what is injected for a token
COMPONENTS: Final = "js:component:"  # those that a template may use without an import
AUTO_IMPORTS: Final = "js:auto:"
PASSED_ON: Final = "js:passed:"  # the stars that lead to a module
ALIASES: Final = "js:aliases:"  # of the bundler that is configured in a folder

TEST_FILE: Final = re.compile(r"\.(?:test|spec)\.[^/]*$|(?:^|/)__tests__/")
# Mocha and Node also run these, if they are not helpers.
MAY_BE_TEST_FILE: Final = re.compile(r"[_-](?:test|spec)\.\w+$|(?:^|/)(?:tests?|spec)/")
TEST_DECLARATION: Final = re.compile(rb"^(?:it|test|describe|suite)(?:\.\w+)*\(", re.MULTILINE)

# Steps.
AWAIT: Final = "await"
ITERATE: Final = "iterate"
GUARDED: Final = "guarded"  # from the result of a type guard to the type that it vouches for
THIS: Final = "this"  # from the result of a call to the `this` of the methods that it was given

_PLATFORM_VALUES = """
    AbortController AbortSignal AggregateError ArrayBuffer Atomics BigInt BigInt64Array Blob Boolean
    Buffer Bun CustomEvent DOMException DOMParser DataView Date Deno Element Error EvalError Event
    EventSource EventTarget File FileReader Float32Array Float64Array FormData Function HTMLElement
    Headers Image Infinity Int16Array Int32Array Int8Array IntersectionObserver Intl JSON Math
    MessageChannel MutationObserver NaN Node Number Proxy RangeError ReadableStream ReferenceError
    Reflect RegExp Request ResizeObserver Response SharedArrayBuffer String Symbol SyntaxError
    TextDecoder TextEncoder TransformStream TypeError URIError URL URLSearchParams Uint16Array
    Uint32Array Uint8Array Uint8ClampedArray WebAssembly WebSocket Worker WritableStream
    XMLHttpRequest __dirname __filename alert arguments atob btoa cancelAnimationFrame
    clearImmediate clearInterval clearTimeout confirm console crypto decodeURI decodeURIComponent
    document encodeURI encodeURIComponent escape eval fetch getComputedStyle global globalThis
    history isFinite isNaN localStorage location module navigator parseFloat parseInt performance
    process queueMicrotask requestAnimationFrame require self sessionStorage setImmediate
    $localize setInterval setTimeout structuredClone unescape window
"""
_TEST_RUNNERS = (
    "after afterAll afterEach before beforeAll beforeEach describe expect it jest test vi"
)
COMMONJS_EXPORTS: Final = "module.exports", "exports"
GLOBAL_OBJECTS: Final = frozenset({"window", "globalThis", "global"})
PLATFORM: Final = frozenset(f"{_PLATFORM_VALUES} {_TEST_RUNNERS}".split())


def library(name: str, *args: Expr) -> Expr:
    """An instance of a type of the standard library's stub."""
    return Of(Name(AMBIENT + TYPE + name, TYPE + name), args)
