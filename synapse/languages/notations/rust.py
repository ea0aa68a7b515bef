"""How Rust is written, and what rustfmt may change of it."""

import re
from collections.abc import Iterator

from synapse.languages.notations.notation import Notation
from synapse.languages.notations.scanning import (
    Group,
    Item,
    Scanner,
    flatten,
    item_at,
    joined,
    opener,
    split,
    token_of,
    without_trailing,
)

_TOKEN = re.compile(
    r"(?P<skip>\s+|//[^\n]*)|(?P<comment>/\*)"
    r'|[bc]?r(#*)"(?s:.*?)"\3|"(?:[^"\\]|\\(?s:.))*+"'
    r"|'(?:[^'\\]|\\.[^']*)'|\w+|=>|->|."
)
_TO_COMMENT_MARK = re.compile(r"(?s:.*?)(/\*|\*/|\Z)")
_JUMPS = ("return", "break", "continue")
_KEYWORDS = ("return", "break", "in", "if", "match", "while", "let", "mut", "for", "as")


def _canonical(text: str) -> Iterator[str]:
    items = Scanner(text, _TOKEN, {"comment": _skip_comment}).items()
    return flatten(_tidy(items, may_be_tuple=False))


def _tidy(items: list[Item], may_be_tuple: bool) -> list[Item]:
    tidied: list[Item] = []
    for place, item in enumerate(items):
        if isinstance(item, Group):
            tidied += _tidy_group(item, tidied, item_at(items, place + 1))
        elif not _is_idle_mark(items, place):
            tidied.append(item)
    if "=>" in tidied:  # whether an arm needs a comma depends on its braces
        return [item for item in tidied if item != ","]
    if may_be_tuple and tidied.count(",") == 1:
        return tidied
    return _with_sorted_imports(_with_merged_derives(without_trailing(tidied, ",")))


def _tidy_group(group: Group, before: list[Item], after: Item | None) -> list[Item]:
    if before[-3:-1] == ["macro_rules", "!"]:  # a rule's brackets are of any kind
        rules = [item for item in group.items if item != ";"]
        return [Group("{", _tidy(r.items, False)) if isinstance(r, Group) else r for r in rules]
    last = item_at(before, len(before) - 1)
    follows_name = token_of(last).isidentifier() and last not in _KEYWORDS
    is_call = follows_name or last in ("!", ">") or opener(last) in ("(", "[")
    inside = _tidy(group.items, may_be_tuple=group.opener == "(" and not is_call)
    if before[-2:] == ["vec", "!"]:
        return [Group("[", inside)]
    if group.opener == "(" and not is_call and list(map(opener, inside)) == ["("]:
        return inside
    if group.opener != "{":
        return [Group(group.opener, inside)]
    if before[-2:] == [":", ":"]:  # names to import
        names = sorted(split(inside, ","), key=repr)
        is_single = len(names) == 1 and inside != ["self"]
        return inside if is_single else [Group("{", joined(names, ","))]
    statements = split(inside, ";")
    if statements and any(jump in statements[-1] for jump in _JUMPS):
        inside = without_trailing(inside, ";")
    is_body = last in ("=>", "|") and after != "."
    return inside if is_body and inside and ";" not in inside else [Group("{", inside)]


def _is_idle_mark(items: list[Item], place: int) -> bool:
    item, before, after = items[place], item_at(items, place - 1), item_at(items, place + 1)
    if item == ",":  # after the last type argument, bound or closure parameter
        return after in (">", ";") or (opener(after) == "{" and "where" in items[:place])
    if item == ";":
        return before in (None, ";")
    if item == "|":  # before an arm's first pattern
        return (before in (None, ",") or opener(before) == "{") and "=>" in items
    return item == '"C"' and before == "extern"


def _with_merged_derives(items: list[Item]) -> list[Item]:
    merged: list[Item] = []
    for item in items:
        earlier = _derived(item_at(merged, len(merged) - 2))
        if earlier and merged[-1] == "#" and (more := _derived(item)):
            merged[-2:] = [Group("[", ["derive", Group("(", [*earlier, ",", *more])])]
        else:
            merged.append(item)
    return merged


def _derived(item: Item | None) -> list[Item]:
    match item:
        case Group("[", ["derive", Group("(", traits)]):
            return traits
    return []


def _with_sorted_imports(items: list[Item]) -> list[Item]:
    """Imports hold for their whole block, so their order and their place in it mean nothing."""
    if "use" not in items and "crate" not in items and "mod" not in items:
        return items
    imports, others = [], []
    for statement in split(items, ";"):
        if "use" in statement or "mod" in statement or statement[:2] == ["extern", "crate"]:
            imports.append(statement)
        else:
            others.append(statement)
    ending = [";"] if others and items[-len(others[-1]) - 1 :] == [*others[-1], ";"] else []
    return [*joined([*sorted(imports, key=repr), *others], ";"), *ending]


def _skip_comment(scanner: Scanner, _: str, __: list[Item]) -> None:
    """Comments nest."""
    depth = 1
    while depth and (found := scanner.take(_TO_COMMENT_MARK)) and found[1]:
        depth += 1 if found[1] == "/*" else -1


NOTATION = Notation(
    common_words=(
        "fn struct enum trait type impl const let mut pub static async await return if else for "
        "while in as match self Self super crate inline true false str bool usize err None Ok Err "
        "Some todo unimplemented"
    ),
    conventional_names=r"new|default|main|fmt|from|drop|clone|eq|cmp|hash|next|deref",
    canonical=_canonical,
)
