"""Takes out the macros that stand where the grammar allows no name. No byte moves.

Their definitions are in other files, so they are told by their capitals and by their place: a
declaration that is complete without such a word does not need it.
"""

import re
from typing import NamedTuple

from synapse.languages.c.directives import Aside, erase

MACRO = rb"(?:_*(?:[A-Z][A-Za-z]*_)?[A-Z][A-Z0-9_]++|__[a-z]\w*+|_[A-Z][a-z]\w*_|_Pragma)\b"
_QUALIFIERS = (
    b"static extern inline const volatile constexpr consteval constinit virtual friend mutable "
    b"register typedef typename struct union enum class thread_local restrict explicit"
)
_PRIMITIVES = b"void char short int long float double signed unsigned bool auto"
_STATEMENTS = b"return if else while for do switch case goto sizeof new delete throw break continue"
_QUALIFYING = frozenset(_QUALIFIERS.split())
_NO_TYPES = _QUALIFYING | frozenset(_STATEMENTS.split()) | {b"operator", b"namespace", b"using"}
_KEYWORDS = _NO_TYPES | frozenset(_PRIMITIVES.split())
_SUFFIXES = frozenset({b"const", b"override", b"final", b"noexcept"})
_KNOWN_TO_GRAMMAR = frozenset({b"NULL", b"__asm__", b"__asm", b"__volatile__", b"__try"})
_CUDA = frozenset(
    b"__global__ __device__ __host__ __shared__ __constant__ __managed__ __forceinline__ "
    b"__noinline__ __grid_constant__ __launch_bounds__ __cluster_dims__ __align__".split()
)

_TOKEN = re.compile(rb"[{}]|\b%b|\((?<=[ *]\()\w+\)(?=\s*\()" % MACRO)
_PLAIN_CALL = rb"(?:[^;{}()]++|\((?:[^;{}()]++|\([^;{}()]*+\))*+\))*+\)\s*+[;,)<.]"
_IN_BODY = re.compile(
    rb'[{}]|[0-9"]\s++(%b)|\b(%b)(?=\s*+[A-Za-z_}]|\s*+\((?!%b))' % (MACRO, MACRO, _PLAIN_CALL)
)
_IS_MACRO = re.compile(MACRO)
_NEXT = re.compile(rb"\s*+(\w+|::|\S|\Z)")
_LAST = re.compile(rb"\w+|::|\S")  # in reversed text
_BRACKET = re.compile(rb"[()]")
_PATH = rb"(?:::\s*)?\w++(?:\s*+<[^;{}]{0,300}?>)?(?:\s*+::\s*+\w++(?:\s*+<[^;{}]{0,300}?>)?)*"
_DECLARATION = re.compile(
    rb"\s*+(?:(?:(?:%b)\s++)*+(?:(?:%b|decltype|operator)\b|~|\[\[|%b(?:[\s*&]++(?!const\b)"
    rb"|[\s*&]*+const\b[\s*&]*+|(?<=>))(?:[A-Za-z_]|\(\w+\)\s*\())|(?:%b)\b)"
    % (
        _QUALIFIERS.replace(b" ", b"|"),
        _PRIMITIVES.replace(b" ", b"|"),
        _PATH,
        b"namespace|template|using|public|private|protected|static|extern|typedef|explicit|"
        b"struct|class|enum|union|static_assert|inline|virtual",
    )
)
_CLASS_NAME = re.compile(rb"\s*+(?!final\b)\w++\s*+(?:final\b|[:{<]|\w++\s*+(?:final\b|[:{<]))")
CONTAINER = re.compile(
    rb'(?:\bnamespace\b[\w\s:]*|\bextern\s*""\s*'
    rb"|\b(?:class|struct|union)\b(?:\s*\[\[.*?\]\]|\s*alignas\s*\(.*?\))?\s*+(?:\w++::)*+(\w*+)"
    rb"\s*+(?:<[^;]*>\s*)?(?:final\s*)?(?::(?!:)[^;]*)?)\Z",
    re.DOTALL,
)
_TYPE_ARGUMENT = re.compile(rb"\(\s*[A-Za-z_][\w\s:*&<>]*\)")
_FUNCTION_NAME = re.compile(rb"[\s*]*+\w++\s*+\(")
_CHAINED_CALLS = re.compile(rb"\s*+(?:->|\.)\s*+\w++\s*+\([^;]*+;")
_OPERATOR = re.compile(rb"\boperator\b[^;{}]*\Z")
_PROTOTYPE = re.compile(rb"\s*+\(\s*+\(")
_NEXT_DEFINITION = re.compile(
    rb"\n(?!(?:if|else|for|while|switch|do|case|default|return|try|catch)\b)"
    rb"[A-Za-z_][^;{}=]{0,400}+\{"
)
LONGEST_HEAD = 2_000


class Repaired(NamedTuple):
    """`heads` maps the start of a macro that heads a function body to its end."""

    uses: list[Aside]
    heads: dict[int, int]
    bodies: list[tuple[int, int]]  # the outermost braces that hold no declarations
    unclosed: list[tuple[int, int]]


def repair(code: bytearray) -> Repaired:
    """Mend `code` in place."""
    return _Repairer(code).run()


def pair_parentheses(code: bytes) -> dict[int, int]:
    """The end of each pair of parentheses, by its start."""
    closing, unclosed = {}, []
    for match in _BRACKET.finditer(code):
        if match[0] == b"(":
            unclosed.append(match.start())
        elif unclosed:
            closing[unclosed.pop()] = match.end()
    return closing


class _Token(NamedTuple):
    text: bytes
    start: int


class _Repairer:
    """One pass over the braces and the names in capitals. Where a method is given such a name, it
    spans `start` to `stop`, and its arguments go on to `end`."""

    def __init__(self, code: bytearray) -> None:
        self.code, self.text = code, bytes(code)
        self.done = Repaired([], {}, [], [])
        self.containers: list[bytes | None] = [None]  # the names of classes; `None` for namespaces
        self.unclosed: list[int] = []  # the braces in a function body or an initialiser
        self.boundary = 0  # after the last brace
        self.blank = 0, 0  # the last long stretch of spaces, which grows with each macro erased
        self.closing = pair_parentheses(self.text)
        self.opening = {end: start for start, end in self.closing.items()}

    def run(self) -> Repaired:
        position = 0
        lacking = self.text.count(b"{") - self.text.count(b"}")
        while match := (_IN_BODY if self.unclosed else _TOKEN).search(self.text, position):
            if lacking > 0 and self.unclosed and (closed := self._close_before(match.start())):
                lacking -= closed
                position = self.done.bodies[-1][1]
                continue
            start, position = match.span(match.lastindex or 0)
            if match[0] == b"{":
                self._enter(start)
                self.boundary = position
            elif match[0] == b"}":
                if self.unclosed:
                    opening = self.unclosed.pop()
                    if not self.unclosed:
                        self.done.bodies.append((opening, position))
                elif len(self.containers) > 1:
                    self.containers.pop()
                self.boundary = position
            elif match[0][0] == ord("("):
                self._bare_name(start, position)
            elif self.text[start:position] in _CUDA:
                position = self._erase(start, position, self._arguments_end(position))
            elif self.text[start:position] not in _KNOWN_TO_GRAMMAR:
                mend = self._in_body if self.unclosed else self._in_declaration
                position = mend(start, position) or position
        return self.done

    def _close_before(self, limit: int) -> int:
        """End a body that lacks braces where a definition starts in the first column."""
        head = _NEXT_DEFINITION.search(self.text, self.boundary, limit + 1)
        if head is None:
            return 0
        first, *inner = self.unclosed
        for brace in inner:
            self.code[brace] = ord(" ")
        self.code[head.start()] = ord("}")
        self.blank = 0, 0
        self.boundary, self.unclosed = head.start() + 1, []
        self.done.bodies.append((first, self.boundary))
        self.done.unclosed.append((first, first + 1))
        return 1 + len(inner)

    def _enter(self, brace: int) -> None:
        if not self.unclosed:
            first = max(self.boundary, brace - LONGEST_HEAD)
            head = self.code[first:brace].rpartition(b";")[2]
            if container := CONTAINER.search(head):
                self.containers.append(None if container[1] is None else bytes(container[1]))
                return
        self.unclosed.append(brace)

    def _in_body(self, start: int, stop: int) -> int | None:
        """End a macro that is a statement. Gives where to go on, if not right after the name."""
        end = self._arguments_end(stop)
        last = self._last(start).text
        following, at = self._next(end)
        if last == b'"' or last[:1].isdigit():
            return self._erase(start, stop, end)
        if last in (b"typedef", b"typename"):
            erase(self.code, stop, end)
        if not (_is_word(following) or following in (b"}", b"{")):
            return self._attribute(start, stop, end) if self.text[start] == ord("_") else None
        if last not in (b";", b"{", b"}", b":", b"else", b")"):
            return None
        if self.text.startswith(b"__attribute", start):
            return self._erase(start, stop, end)
        if end > stop:
            if at > end and following != b"else":
                self.code[end] = ord(";")
        elif b"\n" in self.text[end:at] or _DECLARATION.match(self.text, end):
            return self._erase(start, stop, end) if last != b")" else None
        return None

    def _in_declaration(self, start: int, stop: int) -> int | None:
        end = self._arguments_end(stop)
        last, last_start = self._last(start)
        following, _ = self._next(end)
        if following == b"{" and _is_word(last) and self._last(last_start).text == b"namespace":
            return self._erase(start, stop, end)
        if last in (b"class", b"struct", b"union", b"enum"):
            if self.text.startswith(b"__attribute", start) or _CLASS_NAME.match(self.text, end):
                return self._erase(start, stop, end)
            return None
        if self.text[start:stop] == self.containers[-1] or last in (b"::", b"~", b"namespace"):
            return None
        if end > stop and _PROTOTYPE.match(self.text, stop) and self._unwrap(start, stop, end):
            return stop
        if after := self._attribute(start, stop, end):
            return after
        begins = last in (b"", b";", b"{", b"}") or self._follows_label(start)
        in_string = last == b'"' and self._last(self._last(start).start - 1).text != b"extern"
        if in_string or last[:1].isdigit():
            return self._erase(start, stop, end)
        is_type = last in (b"typedef", b"typename") and _is_word(following)
        if end > stop and (is_type or following == b">"):
            erase(self.code, stop, end)  # what is left reads as the name of a type
            return end
        if end > stop:
            if begins or last in _QUALIFYING or last in (b">", b'"'):
                return self._invocation(start, stop, end, begins)
            before_name = _is_word(following) and following not in _SUFFIXES
            return self._erase(start, stop, end) if before_name and last in _KEYWORDS else None
        return self._erase(start, stop, end) if self._is_needless(start, end, begins) else None

    def _is_needless(self, start: int, end: int, begins: bool) -> bool:
        """Whether a declaration is whole without this macro, which has no arguments."""
        last, following = self._last(start).text, self._next(end).text
        if begins and (following in (b"", b"}") or (following == b";" and last != b"}")):
            return True
        if last in (b"=", b"(", b",") and not _is_word(following):
            return False
        before_constructor = following == self.containers[-1] and (begins or last != b"const")
        if before_constructor or _DECLARATION.match(self.text, end):
            return True
        if begins and self._is_invocation(end):
            return True
        after_type = last in (b"*", b"&") or (_is_word(last) and last not in _NO_TYPES)
        return after_type and (_is_word(following) or following == b"*")

    def _attribute(self, start: int, stop: int, end: int) -> int | None:
        """Erase a macro that comes after a declarator."""
        if self.text.startswith((b"__attribute", b"__declspec", b"__extension__"), start):
            return self._erase(start, stop, end)
        last, at = self._last(start)
        while last in _SUFFIXES:
            last, at = self._last(at)
        if last == b")":
            name, at = self._last(self.opening.get(at + 1, 0))
            declarator = name == b")" or (_is_word(name) and name not in _KEYWORDS)
            trails = declarator or bool(_OPERATOR.search(self.code, max(0, at - 80), at + 1))
            trails = trails and name != b"decltype"
        elif last == b"]":
            trails = self._last(at).text != b"]" and self._next(end).text in (
                b";",
                b"=",
                b",",
                b")",
            )
        elif _is_word(last) and last not in _KEYWORDS:
            before = self._last(at).text
            typed = before in (b"*", b"&", b">") or (_is_word(before) and before not in _NO_TYPES)
            trails = typed and self._next(end).text in (b";", b"=", b",", b")")
        else:
            trails = False
        return self._erase(start, stop, end) if trails and not self.unclosed else None

    def _invocation(self, start: int, stop: int, end: int, begins: bool) -> int | None:
        """A macro with arguments where a declaration starts."""
        following, _ = self._next(end)
        if following == b"{":
            if end - start < len(b"t f()"):
                return None
            self.code[start:end] = b"t f(".ljust(end - start - 1) + b")"
            self.done.heads[start] = end
            return end
        if begins and (chain := _CHAINED_CALLS.match(self.text, end)):
            return self._erase(start, stop, chain.end())
        if following == b"(" and self.containers[-1] is not None:
            erase(self.code, stop, end)  # it names a method, and the parameters come next
            return end
        if following == b":" or (following == b";" and not begins):
            return None
        if following == b";" or not (following == b"*" or _is_word(following)):
            return self._erase(start, stop, end) if begins and following != b"=" else None
        if _DECLARATION.match(self.text, end) or self._is_invocation(end):
            return self._erase(start, stop, end)
        if self.containers[-1] == following:
            return self._erase(start, stop, end)
        opening = self.text.index(b"(", stop)
        if _TYPE_ARGUMENT.fullmatch(self.text, opening, end) and _FUNCTION_NAME.match(
            self.text, end
        ):
            erase(self.code, end - 1, end)
            self._erase(start, stop, opening + 1)
        else:
            erase(self.code, stop, end)  # what is left reads as the name of a type
        return end

    def _bare_name(self, start: int, end: int) -> None:
        """Turn `T *(f)(int)`, which reads as a product, into `T *f(int)`."""
        last = self._last(start).text
        if last == b"*" or (_is_word(last) and last not in _NO_TYPES):
            self.code[start] = self.code[end - 1] = ord(" ")

    def _unwrap(self, start: int, stop: int, end: int) -> bool:
        """Turn `f OF((int))`, from the days of optional prototypes, into `f (int)`."""
        last = self._last(start).text
        if not _is_word(last) or last in _KEYWORDS or self.text[start:stop].startswith(b"__a"):
            return False
        erase(self.code, start, self.text.index(b"(", stop) + 1)
        erase(self.code, end - 1, end)
        return True

    def _erase(self, start: int, stop: int, end: int) -> int:
        name = self.text[start:stop].decode()
        self.done.uses.append(Aside(start, end, "use", name))
        erase(self.code, start, end)
        return end

    def _is_invocation(self, position: int) -> bool:
        """Whether a macro comes next, on a line of its own."""
        word, at = self._next(position)
        return bool(_IS_MACRO.fullmatch(word)) and b"\n" in self.text[position:at]

    def _follows_label(self, position: int) -> bool:
        last, at = self._last(position)
        return last == b":" and self._last(at).text in (b"public", b"protected", b"private")

    def _arguments_end(self, position: int) -> int:
        following, at = self._next(position)
        return self.closing.get(at, position) if following == b"(" else position

    def _next(self, position: int) -> _Token:
        match = _NEXT.match(self.text, position)
        return _Token(match[1], match.start(1)) if match else _Token(b"", len(self.text))

    def _last(self, position: int) -> _Token:
        """The token before `position` in the mended code, and where it starts."""
        asked = position
        while position > 0:
            if self.blank[0] < position <= self.blank[1]:
                position = self.blank[0]
            window = self.code[max(0, position - 120) : position]
            kept = window.rstrip()
            position -= len(window) - len(kept)
            if kept and len(window) - len(kept) < 40 and (token := _LAST.match(kept[::-1])):
                if asked - position > len(window):
                    self.blank = position, asked
                return _Token(bytes(token[0][::-1]), position - token.end())
        self.blank = 0, asked
        return _Token(b"", 0)


def _is_word(token: bytes) -> bool:
    return token[:1].isalpha() or token[:1] == b"_"
