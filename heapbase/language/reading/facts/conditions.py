"""Tests on a number, and conditions on heaps as formulas, once it is known how many heaps there are."""

from functools import reduce
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts.rules import (
    EQUAL_HEAPS,
    IT,
    UNEQUAL_HEAPS,
    HeapCondition,
    JoinedConditions,
    Predicate,
    Test,
    field_at,
)
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import (
    COMPARISONS,
    Const,
    Expr,
    Name,
    Op,
    all_of,
    any_of,
    names,
    op,
    substitute,
    walk,
)
from heapbase_builder.rules.model import OTHER_HEAP

# «достигает 96» is "at least" or "at most", by the way that the heaps go.
REACHES = "reaches"
EMPTY: Test = (op("<=", IT, 0),)
_COMPARED = {EQUAL_HEAPS: "==", UNEQUAL_HEAPS: "!="}


def compared(sign: str, value: Expr) -> Expr:
    return Op(sign, (IT, value))


def leaves(divisor: int, rest: int) -> Expr:
    return op("==", op("%", IT, divisor), rest)


def negated(test: Test) -> Test:
    if test in _COMPARED:
        return UNEQUAL_HEAPS if test == EQUAL_HEAPS else EQUAL_HEAPS
    parity: dict[Test, Test] = {(leaves(2, rest),): (leaves(2, 1 - rest),) for rest in (0, 1)}
    return parity.get(test) or (op("not", all_of(*test)),)


def bound_in(formula: Expr) -> tuple[Expr, str, int] | None:
    """What is compared with a number, the sign and the number."""
    match formula:
        case Op(sign, (subject, Const(number))) if sign in COMPARISONS:
            return subject, sign, number
    return None


def divisor_in(atom: Expr) -> int | None:
    """The d of «делится на d»."""
    match atom:
        case Op("==", (Op("%", (Name("it"), Const(divisor))), Const(0))):
            return divisor
    return None


def loosened(atom: Expr) -> Expr:
    """A strict bound on a whole number as a loose one, so that equal conditions are equal formulas."""
    match bound_in(atom):
        case (subject, ">", number):
            return op(">=", subject, number + 1)
        case (subject, "<", number):
            return op("<=", subject, number - 1)
    return atom


def applied(test: Test, subject: Expr) -> Expr:
    return substitute(all_of(*test), {IT: subject})


def letters_in(*formulas: Expr) -> list[str]:
    """The statement's own letters, formula by formula."""
    found = (name for formula in formulas for name in sorted(names(formula)) if name.isupper())
    return list(dict.fromkeys(found))


def parts(predicate: Predicate) -> tuple[HeapCondition, ...]:
    return predicate.parts if isinstance(predicate, JoinedConditions) else (predicate,)


def is_about_remainders(condition: Predicate) -> bool:
    atoms = condition.test if isinstance(condition, HeapCondition) else ()
    return any(isinstance(node, Op) and node.op == "%" for atom in atoms for node in walk(atom))


def is_vague(predicate: Predicate) -> bool:
    """«в куче», «в обеих кучах» or no heap at all: among several heaps it may mean the sum, each, or any."""
    plain = isinstance(predicate, HeapCondition) and not predicate.measure and predicate.test not in _COMPARED
    return plain and parts(predicate)[0].place in (None, "singular", "both", "same")


def _is_open(condition: HeapCondition, model: HeapCondition) -> bool:
    """«в кучах» is their sum, unless the game is about their product."""
    plural = condition.place == "plural" and not condition.measure and condition.test not in _COMPARED
    return is_vague(condition) or (plural and model.measure == "product")


def like(predicate: Predicate, model: Predicate) -> Predicate:
    """A condition that does not say what it counts counts what `model` does."""
    if isinstance(predicate, HeapCondition) and isinstance(model, HeapCondition) and _is_open(predicate, model):
        return replace(predicate, measure=model.measure, place=model.place)
    return predicate


def _folded(sign: str, terms: list[Expr]) -> Expr:
    return reduce(lambda left, right: op(sign, left, right), terms)


class GameFields(Struct, frozen=True):
    """The names of the heaps. `grows` is True if all moves add, False if all take, and None otherwise."""

    names: tuple[str, ...]
    grows: bool | None = None

    @property
    def total(self) -> Expr:
        return _folded("+", [Name(name) for name in self.names])

    def formula(self, predicate: Predicate, *, own: Expr | None = None, after: bool = False) -> Expr:
        """`own` is what a vague condition speaks of; by default the sum. With `after` it is of the next position."""
        if isinstance(predicate, JoinedConditions):
            join = all_of if predicate.joiner == "and" else any_of
            return join(*(self.formula(part, own=own, after=after) for part in predicate.parts))
        heaps: list[Expr] = [Name(f"to_{name}" if after else name) for name in self.names]
        numbered: dict[Expr, Expr] = {field_at(at): heap for at, heap in enumerate(heaps)}
        test = tuple(substitute(self._reached(atom), numbered) for atom in predicate.test)
        if OTHER_HEAP.name in names(*test) and (after or own is None):
            raise UnclearError(Message("reading.which_heap"))
        if test in _COMPARED:
            if len(heaps) < 2 or (len(heaps) > 2 and test == UNEQUAL_HEAPS):
                raise UnclearError(Message("reading.which_heap"))
            return all_of(*(op(_COMPARED[test], left, right) for left, right in pairwise(heaps)))
        if predicate.measure in ("distance", "square"):
            return _distance(heaps, test, squared=predicate.measure == "square")
        test = tuple(map(loosened, test))
        if predicate.place in ("any", "all") and len(heaps) > 1 and not predicate.measure:
            return _quantified(heaps, test, every=predicate.place == "all")
        return applied(test, own if own and is_vague(predicate) else _subject(predicate, heaps))

    def _reached(self, atom: Expr) -> Expr:
        if not isinstance(atom, Op) or atom.op != REACHES:
            return atom
        if self.grows is None:
            raise UnclearError(Message("reading.reaches"))
        return Op(">=" if self.grows else "<=", atom.args)


def _subject(condition: HeapCondition, heaps: list[Expr]) -> Expr:
    place, measure = condition.place, condition.measure
    several = len(heaps) > 1
    if isinstance(place, int) or place in ("larger", "smaller"):
        if measure or not several or (isinstance(place, int) and place > len(heaps)):
            raise UnclearError(Message("reading.no_such_heap"))
        return heaps[place - 1] if isinstance(place, int) else _folded("max" if place == "larger" else "min", heaps)
    if place == "other" or (several and place in ("any", "all")):
        raise UnclearError(Message("reading.which_heap"))
    if measure == "difference" and len(heaps) == 2:
        return op("abs", op("-", *heaps))
    if measure == "difference" or (measure == "product" and not several):
        raise UnclearError(Message("reading.no_such_heap"))
    return _folded("*" if measure == "product" else "+", heaps)


def _quantified(heaps: list[Expr], test: Test, *, every: bool) -> Expr:
    match test:
        case (Op(">=" | "<=" as sign, (Name("it"), _)),):
            return applied(test, _folded("max" if (sign == ">=") != every else "min", heaps))
    return (all_of if every else any_of)(*(applied(test, heap) for heap in heaps))


def _distance(heaps: list[Expr], test: Test, *, squared: bool) -> Expr:
    found = bound_in(test[0]) if len(test) == 1 else None
    if not found or found[0] != IT or found[2] < 0:
        raise UnclearError(Message("reading.distance"))
    _, sign, number = found
    return op(sign, _folded("+", [op("*", heap, heap) for heap in heaps]), number if squared else number**2)
