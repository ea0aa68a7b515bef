"""The targets of a call that has no certain one."""

from functools import cached_property

from synapse.facts.expressions import UNKNOWN, Attr, Call, Cast, Expr, Local, Name, Outside, Step
from synapse.facts.file import PRELUDE
from synapse.facts.untyped import Untyped
from synapse.facts.values import Value, options, symbol_of
from synapse.model.ids import file_of, kind_of
from synapse.resolve.evaluator import Evaluator
from synapse.resolve.untyped.arguments import last_names
from synapse.resolve.untyped.inference import MOST_STEPS, Inference, Reach
from synapse.resolve.untyped.usage import Usage

_MOST_TARGETS = 32  # in a registry
_MOST_LOOKUPS = 8  # between a call and the registry that its callee is from
_MOST_PASSED = 4  # a function that is handed more than these would tie all its callers together
_MOST_METHODS = 3  # of unrelated classes


class UntypedCalls:
    """Those of the file at `path`, which `plain` has evaluated."""

    def __init__(self, plain: Evaluator, untyped: Untyped, path: str) -> None:
        self._plain, self._untyped, self._path = plain, untyped, path

    def targets(self, slot: int) -> list[str]:
        """The symbols that the call in a slot is likely to run."""
        call = self._plain.slots[slot]
        if type(call) is not Call or self._is_hopeless(call):
            return []
        callee: Value = None
        if type(call.callee) is Attr:
            self._quick.steps = MOST_STEPS
            callee = self._quick.method_of(call, call.callee)
        if type(callee) is not Outside and not _symbols(callee) and self._may_be_own(call):
            self._thorough.steps = MOST_STEPS
            callee = self._thorough.callee(slot)
        symbols = _symbols(callee)
        symbols = self._narrowed(symbols, call) if len(symbols) > 1 else symbols
        is_test = self._untyped.test_files.search  # what tests put in the code's hands is theirs
        return [each for each in symbols if is_test(self._path) or not is_test(file_of(each))]

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._plain.slots, self._path)

    @cached_property
    def _quick(self) -> Inference:
        return Inference(self._plain, self._untyped, self._usage, Reach.NAMED_ARGUMENTS)

    @cached_property
    def _thorough(self) -> Inference:
        return Inference(self._plain, self._untyped, self._usage, Reach.ALL)

    def _is_hopeless(self, call: Call) -> bool:
        """Most unbound calls are of a built-in's methods, and can be told by their names."""
        callee, untyped = call.callee, self._untyped
        if type(callee) is not Attr or callee.name in untyped.calling:
            return False
        self._plain.steps = MOST_STEPS
        if self._plain.evaluate(callee.base) is not None:
            return False
        if self._usage.fits(callee, untyped.builtin_types[: untyped.literal_types]):
            return True
        return not self._quick.families.has_method(callee.name)

    def _may_be_own(self, call: Call) -> bool:
        """Whether the project is worth searching: not for what very many types have."""
        callee, untyped = call.callee, self._untyped
        if type(callee) is not Attr or callee.name in untyped.calling:
            return True
        if self._plain.evaluate(callee.base) is not None:
            return True
        is_common = self._quick.families.is_common(callee.name)
        return not is_common and not self._usage.fits(callee, untyped.builtin_types)

    def _narrowed(self, symbols: list[str], call: Call) -> list[str]:
        """Of several methods or classes, the base that they share. Too many are no answer."""
        world = self._quick
        families = world.families
        kinds, names = set(map(kind_of, symbols)), {last_names(each)[-1] for each in symbols}
        if kinds == {"class"} and type(call.callee) is Attr:  # each heir has its own
            base = families.shared_base([*map(families.of, symbols)])
            return [base.instance.type.symbol] if base else []
        if kinds == {"method"} and len(names) == 1:
            (name,) = names
            if base := families.shared_base([*map(families.owner, symbols)], name):
                world.steps = MOST_STEPS
                return _symbols(world.member(base.instance, name))
            return symbols if len(symbols) <= _MOST_METHODS else []
        most = _MOST_TARGETS if self._is_from_table(call.callee) else _MOST_PASSED
        return symbols if len(symbols) <= most else []

    def _is_from_table(self, callee: Expr) -> bool:
        """Whether it is taken straight from a variable or a member, and through no function."""
        for _ in range(_MOST_LOOKUPS):
            match callee:
                case Local(index):
                    callee = self._plain.slots[index]
                case Step(holder) | Cast(holder):
                    callee = holder
                case Call(Attr(holder, name) as method) if name in self._untyped.builtin_members:
                    self._plain.steps = MOST_STEPS
                    callee = UNKNOWN if _symbols(self._plain.evaluate(method)) else holder
        return isinstance(callee, Name | Attr)


def _symbols(callee: Value) -> list[str]:
    found = dict.fromkeys(map(symbol_of, options(callee)))
    return [symbol for symbol in found if symbol and not symbol.startswith(PRELUDE)]
