"""What a `#define` stands for, and which ones are worth expanding."""

import re
from collections.abc import Callable, Iterable, Sequence

from synapse.languages.c.directives import Aside, negated
from synapse.languages.c.forms import Replacement
from synapse.languages.c.standard import KEYWORDS

Find = Callable[[str], Sequence[Replacement]]

_MOST_MACROS = 40  # that one use may lead to; more is a program in the preprocessor
_LONGEST_IN_BODY = 600  # characters of all those, for a use inside a function
_WORD = re.compile(r"\b[A-Za-z_]\w*")
_CONSTANT = re.compile(r"""[-+~("'\d]""")
_DECLARES = re.compile(r"[;{}]|\b(?:static|virtual|template|public|protected|private)\b")
# With `@` for a parameter: it is a type, a callee or a part of one's name, or it has a method.
_NAMES_BY_ARGUMENT = re.compile(
    r"\bnew [\w:]*@|@\w* ?(?:\(|::|\{)|@\)? ?(?:->|\.) ?\w+ ?\(|\w ?< ?(?:const )?@[ *&]*[>,]"
    r"|\((?:const )?@ ?\* ?\)|(?:^|[;{] ?)@[ *&]+@"
)
_USUALLY_DEFINED = frozenset({"__cplusplus", "__GNUC__", "__STDC__"})


def read_replacement(
    path: str, plain: bytes, define: Aside, conditions: tuple[str, ...]
) -> Replacement | None:
    """`None` for a constant, which is never expanded."""
    body = " ".join(_text(plain[define.rest : define.end]).replace("\\", " ").split())
    _, parenthesis, listed = _text(plain[define.at : define.rest]).partition("(")
    if not parenthesis and _CONSTANT.match(body):
        return None
    written = "".join(listed.rstrip(")").replace("\\", "").split())
    parameters = [name.removesuffix("...") or "__VA_ARGS__" for name in written.split(",") if name]
    mentions = dict.fromkeys(_WORD.findall(body))
    return Replacement(
        define.name,
        path,
        body,
        conditions,
        function_like=bool(parenthesis),
        parameters=tuple(parameters),
        variadic=written.endswith("..."),
        mentions=tuple(
            word for word in mentions if word not in KEYWORDS and word not in parameters
        ),
    )


def needed_for(name: str, find: Find, *, in_body: bool) -> list[Replacement]:
    """The macros that it takes to expand a use of `name`; none if that is not worth doing."""
    needed = reached([name], find)
    if not needed or len({each.name for each in needed}) > _MOST_MACROS:
        return []
    if in_body:
        is_short = sum(len(each.body) for each in needed) <= _LONGEST_IN_BODY
        return needed if is_short and any(map(_names_by_argument, needed)) else []
    is_worth_it = takes_arguments(name, find) or any(_DECLARES.search(each.body) for each in needed)
    return needed if is_worth_it else []


def reached(names: Iterable[str], find: Find) -> list[Replacement]:
    """The macros with these names, and those that they mention, up to a few more than the bound."""
    pending = list(names)
    met, most = set(pending), len(pending) + _MOST_MACROS
    found: list[Replacement] = []
    for name in pending:
        if variants := find(name):
            found += variants
            if (most := most - 1) < 0:
                break
            mentions = dict.fromkeys(word for each in variants for word in each.mentions)
            pending += (word for word in mentions if word not in met)
            met.update(mentions)
    return found


def takes_arguments(name: str, find: Find) -> bool:
    """Whether `name` is a function-like macro, or another name for one."""
    return any(
        each.function_like or any(other.function_like for other in find(each.body))
        for each in find(name)
        if each.function_like or each.mentions == (each.body,)
    )


def likeliest(variants: Sequence[Replacement], conditions: Sequence[str]) -> Replacement | None:
    """The definition that holds under `conditions` in a build that defines the least."""
    ruled_out = set(map(negated, conditions))

    def demands(variant: Replacement) -> int:
        further = [each for each in variant.conditions if each not in conditions]
        return len([each for each in further if not _holds_by_default(each)])

    possible = [each for each in variants if ruled_out.isdisjoint(each.conditions)]
    return min(possible, key=demands, default=None)


def _holds_by_default(condition: str) -> bool:
    if condition.startswith("!"):
        return condition[1:] not in _USUALLY_DEFINED
    return condition in _USUALLY_DEFINED


def _names_by_argument(macro: Replacement) -> bool:
    if not macro.parameters:
        return False
    marked = _WORD.sub(lambda word: "@" if word[0] in macro.parameters else word[0], macro.body)
    is_pasted_name = re.fullmatch(r"[\w@]+(?: ?## ?[\w@]+)+", marked)
    return bool(is_pasted_name or _NAMES_BY_ARGUMENT.search(re.sub(" ?## ?", "", marked)))


def _text(raw: bytes) -> str:
    return raw.decode("utf-8", "replace")
