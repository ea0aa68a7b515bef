"""What PHP's query cannot say: namespaces, the types in doc comments, and what a test is."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Attr, Expr, Special
from synapse.languages.declarative import bindings, values
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.dialect import BASES, COMPANION
from synapse.languages.declarative.forms import First, FullName, TypeName
from synapse.languages.declarative.scopes import Owner, Routine, Variable
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.php.docblocks import DocType, Tag, array_of, tags_in

_MEMBERS_OF_A_LIST = "property_element", "const_element"
_MARKED_AS_TEST = re.compile(r"@test\b|#\[[^\]]*\bTest\b")
_COMMAND_OR_JOB = re.compile(r"extends \S*Command\b|\bShouldQueue\b")
_IN_OWN_FOLDER = re.compile(r"(?:__DIR__|dirname\(__FILE__\)|dirname\(__DIR__(?:, *(\d))?\)) *\. *")
_RELATIONS = "Illuminate", "Database", "Eloquent", "Relations"


class PhpWalker(QueryWalker):
    """A file alone tells the full name of each class that it names."""

    def meaning(self, parts: Sequence[str]) -> Expr:
        if not parts[0]:
            return Special(FullName(tuple(parts[1:])))
        start = self.imported.get(parts[0]) or (*filter(None, self.package.split(".")), parts[0])
        return Special(FullName((*start, *parts[1:])))

    def bare(self, name: str, *, is_called: bool) -> Expr:
        """A function or a constant that its namespace lacks is a global one."""
        parts = self.split(name)
        if len(parts) > 1 or name in self.imported or not (is_called or name.isupper()):
            return self.meaning(parts)
        return Special(First((self.meaning(parts), self.meaning(("", name))), name))

    def declared_type(self, construct: Construct, part: str = "type") -> Expr:
        """A doc comment says more than PHP's own types can, so it comes first."""
        written = super().declared_type(construct, part)
        if part == "result":
            documented = self.documented(construct.node, "return")
        elif construct.kind == "bind.parameter" and (listed := construct.node.parent):
            name = self.text(construct.one("name"))
            documented = self.documented(listed.parent or listed, "param", name)
        elif construct.node.type in _MEMBERS_OF_A_LIST:
            documented = self.documented(construct.node, "var")
        else:
            return written
        found = written if documented is UNKNOWN else documented
        tells_less = part == "result" and construct.has("body") and _is_bare_relation(found)
        return UNKNOWN if tells_less else found

    def type(self, node: Node | None, *, refers: bool = True) -> Expr:
        """A base takes its type arguments from `@extends` or `@implements`."""
        found = super().type(node, refers=refers)
        owner = node and node.parent and node.parent.parent
        if refers or not owner or not isinstance(found, x.Of):
            return found
        for tag in self.doc_tags(owner):
            if tag.name.removeprefix("template-") in ("extends", "implements"):
                applied = DocType(self, tag.text).value
                if isinstance(applied, x.Of) and applied.type == found.type:
                    return applied
        return found

    def implied_generics(self, construct: Construct) -> Iterator[str]:
        for tag in self.doc_tags(construct.node):
            if tag.name in ("template", "template-covariant") and tag.text:
                name, _, bound = re.sub(r"\s+(?:of|as)\s+", ":", tag.text, count=1).partition(":")
                name = name.split()[0] if name else "_"
                self.generics = {**self.generics, name: x.Var(name, DocType(self, bound).value)}
                yield name

    def implied_members(self, construct: Construct, owner: Owner) -> None:
        for tag in self.doc_tags(construct.node):
            if tag.name.startswith("property"):
                typed = DocType(self, tag.text)
                if typed.variable and typed.value is not UNKNOWN:
                    self.add_member(owner, f"@{typed.variable}", typed.value)
            elif tag.name == "method" and (named := re.search(r"(\w+)\(", tag.text)):
                result = re.sub(r"^static\s+(?=\S)", "", tag.text[: named.start()])
                returns = DocType(self, result).value
                self.add_member(owner, f"@{named[1]}", x.Function(returns=returns, variadic=True))
            elif tag.name == "mixin":
                self.add_member(owner, BASES, DocType(self, tag.text).value)
        if "getFacadeAccessor" in self.text(construct.node):
            accessor = x.Call(Attr(owner.instance, "getFacadeAccessor"))
            self.add_member(owner, COMPANION, x.Of(accessor))

    def tags(self, construct: Construct, name: str, kind: str) -> list[str]:
        tags = super().tags(construct, name, kind)
        head = self.between(construct.node.start_byte, construct.all("name")[0].start_byte)
        head += self._comment(construct.node)
        owner = self.outline[self.place]
        if kind == "method" and not construct.has("private") and not construct.has("static"):
            is_in_tests = owner.name.endswith("Test") or "TestCase" in owner.signature
            if is_in_tests and (name.startswith("test") or _MARKED_AS_TEST.search(head)):
                tags.append("test")
            if name in ("handle", "execute") and _COMMAND_OR_JOB.search(owner.signature):
                tags.append("entry")
        if re.search(r"@deprecated\b|#\[\\?Deprecated\b", head):
            tags.append("deprecated")
        return tags

    @contextmanager
    def declaring(self, name: str, declared: Expr) -> Iterator[None]:
        """The variable `name` is of this type, whatever is assigned to it inside."""
        bindings.assign(self, name, declared)
        block = next(each for each in reversed(self.blocks) if name in each)
        block[name] = Variable(block[name].value, declared)
        yield
        block[name] = Variable(block[name].value)

    def doc_tags(self, node: Node) -> Iterator[Tag]:
        """The tags of the doc comment above a declaration."""
        return tags_in(self._comment(node))

    def documented(self, node: Node, tag: str, variable: str = "") -> Expr:
        """The type that the last such tag gives, which is that of a tool if there are two."""
        found = [DocType(self, each.text) for each in self.doc_tags(node) if each.name == tag]
        types = (each.value for each in reversed(found) if variable in ("", each.variable))
        return next((each for each in types if each is not UNKNOWN), UNKNOWN)

    def _comment(self, node: Node) -> str:
        whole = node.parent if node.type in _MEMBERS_OF_A_LIST else node
        above = whole and whole.prev_named_sibling
        return self.text(above) if above and above.type == "comment" else ""


def read_include(walker: PhpWalker, construct: Construct) -> Expr:
    """`require` of a path that is written out, perhaps after the file's own folder."""
    spec = walker.text(construct.node.named_children[-1]).strip()
    spec = spec[1:-1].strip() if spec.startswith("(") else spec
    start = ""
    if folder := _IN_OWN_FOLDER.match(spec):
        levels = int(folder[1] or 1) if "dirname(__DIR__" in folder[0] else 0
        start, spec = "." + "/.." * levels, spec[folder.end() :]
    if not (path := re.fullmatch(r"""["']([^"'$]+)["']""", spec)):
        return UNKNOWN
    construct.settings["path"] = start + path[1]
    return bindings.read_file_import(walker, construct)


def read_pest_test(walker: PhpWalker, construct: Construct) -> None:
    """`it('adds', …)` is the function `it adds`, as Pest reports it."""
    title, verb = construct.all("title")[0], walker.text(construct.one("unnamed"))
    name = " ".join(walker.text(title)[1:-1].split())
    opened = walker.define(
        f"it {name}" if verb == "it" else name,
        "function",
        construct.node.byte_range,
        title.start_byte + 1,
        signature=f"{verb}({walker.text(title)})",
        tags=("test",),
    )
    with opened as definition, walker.running(Routine(definition.id)):
        walker.children(construct.node)


def read_closure(walker: PhpWalker, construct: Construct) -> Expr:
    """It gets copies of the variables around it."""
    blocks, walker.blocks = walker.blocks, [dict(block) for block in walker.blocks]
    closure = values.read_lambda(walker, construct)
    walker.blocks = blocks
    return closure


def read_element_assignment(walker: PhpWalker, construct: Construct) -> Expr:
    """`$list[] = $value` tells what a local or a field holds."""
    value, node = walker.visit(construct.one("value")), construct.one("target")
    holder, array = walker.visit(node), array_of(walker, value)
    place = walker.held(holder)
    if array is UNKNOWN:
        return value
    if walker.construct(node, "value.name"):
        bindings.assign(walker, walker.text(node), x.either(array, holder))
    elif walker.owner and isinstance(place, Attr) and place.base == walker.this:
        walker.assigned_fields.append((walker.owner, place.name, array))
    return value


def read_adapted_method(walker: PhpWalker, construct: Construct) -> None:
    """The method of a trait that `insteadof` picks, or that `as` gives another name."""
    if walker.owner is None:
        return
    name, trait = walker.word(construct, "method"), construct.one("type")
    holder = walker.type(trait) if trait else x.Super(walker.owner.instance)
    walker.add_member(walker.owner, walker.word(construct, "alias") or name, Attr(holder, name))


def read_variable_comment(walker: PhpWalker, construct: Construct) -> None:
    """`/** @var Cart $cart */` gives that variable a type, whatever the next statement assigns."""
    if walker.owner and not walker.in_code:
        return
    following = construct.node.next_named_sibling
    assigned = re.match(r"\$\w+(?= *=)", walker.text(following)[:80])
    for tag in tags_in(walker.text(construct.node)):
        typed = DocType(walker, tag.text)
        name = typed.variable or (assigned[0] if assigned else "")
        if tag.name == "var" and name and typed.value is not UNKNOWN:
            with walker.declaring(name, typed.value):
                walker.visit(following)


def _is_bare_relation(declared: Expr) -> bool:
    """Which model an Eloquent relation leads to is then told only by what the method returns."""
    if type(declared) is not x.Of or declared.args:
        return False
    named = x.form_of(declared.type, TypeName)
    full = x.form_of(named.meaning, FullName) if named else None
    return full is not None and full.parts[:-1] == _RELATIONS


READERS: dict[str, Handler] = {
    "import.file": read_include,
    "definition.pest": read_pest_test,
    "value.lambda": read_closure,
    "bind.adapted": read_adapted_method,
    "bind.element": read_element_assignment,
    "bind.documented": read_variable_comment,
}
