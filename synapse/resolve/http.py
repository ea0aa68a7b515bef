"""The edges of routes and requests, which alone cross from any language to any other.

Mounts and routes are put together once for all files, each by its own language's rules. A file
with routes then depends on all mounts, and one with requests on all routes too. No other file
depends on either.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from synapse.facts.expressions import Attr, Expr, Local, Special
from synapse.facts.file import PRELUDE, Address, Role
from synapse.facts.values import Class, Closure, Instance, Named, Value, options, symbol_of
from synapse.model.ids import FUNCTION_KINDS, kind_of
from synapse.resolve.evaluator import Evaluator
from synapse.routing import forms as f
from synapse.routing import urls
from synapse.routing.directory import Directory, Sent, served
from synapse.routing.forms import HOLE, Term
from synapse.routing.mounts import Mounts
from synapse.routing.terms import Frame, key_of, reduce, text_of

_MOST_FORWARDINGS = 4
_MOST_REQUESTS = 8  # that one function may make of its parameters


class Target(NamedTuple):
    """The end of an edge."""

    symbol: str
    certain: bool = True


class HttpLinker:
    """Links one file's routes and requests, and notes their whole URLs and what became of them."""

    def __init__(self, world: Evaluator) -> None:
        self._world, self._around = world, _Project(world)
        self.addresses: list[Address] = []

    def targets(self, form: f.RoutingForm, source: str, site: int) -> list[Target]:
        """Where a site's edges lead: to the handlers of a route, or the routes of a request."""
        if type(form) is f.Handling:
            route = form.route
            found = served(route, "", _mounts(self._world), self._around)
            texts = dict.fromkeys(f"{route.method} {each.url}" for each in found)
            self.addresses += [Address(source, Role.SERVED, text, site) for text in texts]
            return [Target(symbol) for symbol in self._handlers(form)]
        targets = []
        for request, frame in self._requests(form, None, _MOST_FORWARDINGS):
            if sent := self._reduced(request, frame, source):
                answer = _directory(self._world).answer(sent)
                if answer.outcome is Role.LINKED:
                    targets.append(Target(answer.route, answer.certain))
                elif frame is None and request.templated and answer.outcome is Role.UNKNOWN:
                    continue  # its callers' requests are counted
                url = text_of(sent.url.name) if isinstance(sent.url, f.NamedUrl) else sent.url
                text = f"{sent.method or 'ANY'} {url}"
                self.addresses.append(Address(source, answer.outcome, text, site))
        return targets

    def _handlers(self, handling: f.Handling) -> Iterator[str]:
        world = self._world
        for choices in handling.choices:
            located = [world.locate(choice) for choice in choices]
            functions = (_own_symbols(value, variables=False) for value in located)
            variables = (_own_symbols(value, variables=True) for value in located[-1:])
            chosen = next(filter(None, functions), None) or next(variables, [])
            yield from chosen
            for option in (each for value in located for each in options(value)):
                if type(option) is Class and symbol_of(option) in chosen:
                    for name in handling.members:
                        yield from _own_symbols(world.member(option, name), variables=False)
        for call in handling.calls:
            if type(call) is Local:
                yield from _own_symbols(world.callee(call.index), variables=False)

    def _requests(
        self, form: f.RoutingForm, frame: Frame | None, forwardings: int
    ) -> Iterator[tuple[f.Request, Frame | None]]:
        """The request itself, or those that the function makes to which a URL is handed."""
        if type(form) is f.Request:
            yield form, frame
        elif type(form) is f.Forwarded and forwardings:
            function = key_of(reduce(form.function, self._around, frame))
            for sent in self._around.held(function, f.SENT)[:_MOST_REQUESTS] if function else ():
                arguments = reduce(form.arguments, self._around, frame)
                if type(arguments) is f.Record:
                    yield from self._requests(sent, Frame(function, arguments), forwardings - 1)

    def _reduced(self, request: f.Request, frame: Frame | None, caller: str) -> Sent | None:
        found = reduce(request.client, self._around, frame)
        client = found if type(found) is f.Client else request.default_client
        if client is None:
            return None
        given = reduce(request.method, self._around, frame)
        method = request.default_method if given is None else text_of(given).upper()
        whole = reduce(request.url, self._around, frame)
        url = whole if type(whole) is f.NamedUrl else text_of(whole)
        if isinstance(url, str) and not urls.is_absolute(url):
            url = urls.join([text_of(client.base), url])
        return Sent(method if method.isalpha() else "", url, client, caller, request.language)


class _Project:
    """`Surroundings` by the rules of one language."""

    def __init__(self, world: Evaluator) -> None:
        self._world = world

    def held(self, holder: str, name: str) -> Sequence[f.RoutingForm]:
        return [_form(each.value) for each in self._world.declared(f.HELD + holder, name)]

    def follow(self, elsewhere: f.Elsewhere) -> Term:
        world, expr = self._world, elsewhere.expr
        located = options(world.locate(expr))
        if len(located) == 1 and (symbol := symbol_of(only := located[0])):
            # A variable may be only another name for a module or a function.
            is_alias = type(only) is Named and not self.held(symbol, f.VALUE)
            return f.Key((is_alias and symbol_of(cast(Named, only).value)) or symbol)
        written = world.slots[expr.index] if type(expr) is Local else expr
        return self._field(written) if type(written) is Attr else HOLE

    def _field(self, member: Attr) -> Term:
        """A member that is no symbol, by the type or the module that holds it."""
        world = self._world
        for owner in options(world.evaluate(member.base)):
            holders = [symbol_of(owner)]
            if isinstance(owner, Class | Instance):
                ancestors = world.ancestors(Instance(owner.type, owner.args))
                holders = [each.type.symbol for each in ancestors if type(each) is Instance]
            for holder in filter(None, holders):
                for held in self.held(holder, member.name)[:1]:
                    return cast(f.Held, held).term
        return HOLE


def _mounts(world: Evaluator) -> Mounts:
    def collect() -> Mounts:
        stated = _stated(world, f.MOUNTS)
        return Mounts((cast(f.Mount | f.Prefix, form), around) for _, form, around in stated)

    return world.remember(f.MOUNTS, collect)


def _directory(world: Evaluator) -> Directory:
    def collect() -> Directory:
        mounts = _mounts(world)
        return Directory(
            each
            for language, route, around in _stated(world, f.ROUTES)
            for each in served(cast(f.Route, route), language, mounts, around)
        )

    return world.remember(f.ROUTES, collect)


def _stated(world: Evaluator, scope: str) -> Iterator[tuple[str, f.RoutingForm, _Project]]:
    """Each is evaluated afresh, so that nothing of the file that asks first can show in it."""
    for language, declarations in world.declared_in(scope).items():
        for declaration in declarations:
            yield language, _form(declaration.value), _Project(world.afresh(language))


def _form(declared: Expr) -> f.RoutingForm:
    return cast(f.RoutingForm, cast(Special, declared).form)


def _own_symbols(value: Value, *, variables: bool) -> list[str]:
    """The project's functions and classes among `value`, or else its variables that may be one."""
    found = []
    for option in options(value):
        symbol = symbol_of(option)
        if not symbol or symbol.startswith(PRELUDE):
            continue
        if type(option) is Named:
            is_wanted = variables and type(option.value) is not Instance
        else:
            is_wanted = isinstance(option, Closure | Class) or kind_of(symbol) in FUNCTION_KINDS
        if is_wanted:
            found.append(symbol)
    return found
