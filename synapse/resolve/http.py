"""The edges of routes and requests, which alone cross from any language to any other.

Mounts and routes are put together once for all files, each by its own language's rules. A file
with routes then depends on all mounts, and one with requests on all routes too. No other file
depends on either.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from synapse.facts.expressions import Attr, Expr, Local, Scope, Special
from synapse.facts.file import PRELUDE, Address, Role
from synapse.facts.values import Class, Closure, Instance, Named, Value, options, symbol_of
from synapse.model.ids import FUNCTION_KINDS, kind_of, module_id
from synapse.resolve.evaluator import Evaluator
from synapse.routing import forms as f
from synapse.routing import urls
from synapse.routing.directory import Directory, Sent, served
from synapse.routing.forms import HOLE, Term
from synapse.routing.mounts import Mounts
from synapse.routing.terms import Frame, key_of, looks_like_url, reduce, text_of, within

_PATH_NAME = re.compile(r"(?:^path|url|uri|endpoint|route)$", re.IGNORECASE)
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
        if _is_completed_by_callers(form):
            return []
        targets = []
        for sent in self._sent(form, None, source, _MOST_FORWARDINGS):
            answer = _directory(self._world).answer(sent)
            if answer.outcome is Role.LINKED:
                targets.append(Target(answer.route, answer.certain))
            elif answer.outcome is Role.UNKNOWN and _parameters_in(form):
                continue  # the requests of its callers are counted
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

    def _sent(self, form: f.RoutingForm, frame: Frame | None, caller: str, hops: int) -> list[Sent]:
        """The request itself, or those that the function makes to which a URL is handed."""
        if type(form) is f.Forwarded:
            return self._sent_by_callee(form, frame, caller, hops)
        request = cast(f.Request, form)
        client = reduce(request.client, self._around, frame)
        if type(client) is f.Client:
            return [self._reduced(request, client, frame, caller)]
        inner = self._sent_by_callee(request.forwarded, frame, caller, hops)
        if request.default_client is None or any(each.is_readable for each in inner):
            return inner
        return [self._reduced(request, request.default_client, frame, caller)]

    def _sent_by_callee(
        self, call: f.Forwarded | None, frame: Frame | None, caller: str, hops: int
    ) -> list[Sent]:
        function = key_of(reduce(call.function, self._around, frame)) if call and hops else ""
        held = self._around.held(function, f.SENT)[:_MOST_REQUESTS] if function else ()
        arguments = reduce(call.arguments, self._around, frame) if call and held else None
        if type(arguments) is not f.Record:
            return []
        inner = Frame(function, arguments)
        return [sent for each in held for sent in self._sent(each, inner, caller, hops - 1)]

    def _reduced(
        self, request: f.Request, client: f.Client, frame: Frame | None, caller: str
    ) -> Sent:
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
        named = [each for each in located if symbol_of(each)]
        if len(named) == 1:
            only, symbol = named[0], symbol_of(named[0])
            # A variable may be only another name for a module or a function.
            if type(only) is Named and not self.held(symbol, f.VALUE):
                symbol = symbol_of(only.value) or symbol
            return f.Key(symbol)
        for each in () if named else located:
            if type(each) is Scope and world.has_file(each.key):
                return f.Key(module_id(each.key))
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


def _is_completed_by_callers(form: f.RoutingForm) -> bool:
    """Whether a request is a wrapper's: `"/api/" + path` is no request for `/api/{key}`."""
    return any(_PATH_NAME.search(each.name) for each in _parameters_in(form))


def _parameters_in(form: f.RoutingForm) -> list[f.Parameter]:
    if type(form) is f.Request:
        url: Term = form.url
    else:
        arguments = cast(f.Forwarded, form).arguments
        url = next(filter(looks_like_url, arguments.values), arguments)
    return [part for part in within(url) if type(part) is f.Parameter]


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
