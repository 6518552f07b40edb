"""A condition on heaps as a formula, once it is known how many heaps there are."""

import re
from dataclasses import dataclass, replace

from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts import EQUAL_HEAPS, UNEQUAL_HEAPS, Condition, Conditions, Predicate

_COMPARED = {EQUAL_HEAPS: " == ", UNEQUAL_HEAPS: " != "}


def parts(predicate: Predicate) -> tuple[Condition, ...]:
    return predicate.parts if isinstance(predicate, Conditions) else (predicate,)


def is_vague(predicate: Predicate) -> bool:
    """«в куче», «в обеих кучах» or no heap at all: among several heaps it may mean the sum, each, or any."""
    plain = isinstance(predicate, Condition) and not predicate.measure and predicate.test not in _COMPARED
    return plain and parts(predicate)[0].place in (None, "singular", "both", "same")


def _is_open(condition: Condition, model: Condition) -> bool:
    """«в кучах» is their sum, unless the game is about their product."""
    plural = condition.place == "plural" and not condition.measure and condition.test not in _COMPARED
    return is_vague(condition) or (plural and model.measure == "product")


def like(predicate: Predicate, model: Predicate) -> Predicate:
    """A condition that does not say what it counts counts what `model` does."""
    if isinstance(predicate, Condition) and isinstance(model, Condition) and _is_open(predicate, model):
        return replace(predicate, measure=model.measure, place=model.place)
    return predicate


@dataclass(frozen=True)
class Fields:
    """`grows` is True if all moves add, False if all take, and None otherwise."""

    names: tuple[str, ...]
    grows: bool | None = None

    def formula(self, predicate: Predicate, *, own: str | None = None, prefix: str = "") -> str:
        """`own` is what a vague condition speaks of; by default the sum. `prefix` goes before each field."""
        if isinstance(predicate, Conditions):
            texts = [self.formula(part, own=own, prefix=prefix) for part in predicate.parts]
            return conjunction(texts) if predicate.joiner == "and" else " or ".join(texts)
        names = [prefix + name for name in self.names]
        test = tuple(map(self._reached, predicate.test))
        if test in _COMPARED:
            if len(names) < 2 or (len(names) > 2 and test == UNEQUAL_HEAPS):
                raise UnclearError("it is not clear which heaps are compared")
            return _COMPARED[test].join(names)
        if predicate.measure in ("distance", "square"):
            return _distance(names, test, squared=predicate.measure == "square")
        test = tuple(map(loosened, test))
        if predicate.place in ("any", "all") and len(names) > 1 and not predicate.measure:
            return _quantified(names, test, every=predicate.place == "all")
        return applied(test, own if own and is_vague(predicate) else _subject(predicate, names))

    def _reached(self, atom: str) -> str:
        if "reaches" in atom and self.grows is None:
            raise UnclearError("heaps both grow and shrink, so «достигает» may mean at least, at most or exactly")
        return atom.replace("reaches", ">=" if self.grows else "<=")


def loosened(atom: str) -> str:
    """A strict bound on a whole number as a loose one, so that equal conditions are equal texts."""
    if found := re.fullmatch(r"@ ([<>]) (-?\d+)", atom):
        return f"@ {found[1]}= {int(found[2]) + (1 if found[1] == '>' else -1)}"
    return atom


def conjunction(texts: list[str]) -> str:
    texts = list(dict.fromkeys(texts))
    return " and ".join(f"({text})" if len(texts) > 1 and _has_bare_or(text) else text for text in texts)


def _has_bare_or(text: str) -> bool:
    return any(
        text.count("(", 0, found.start()) == text.count(")", 0, found.start()) for found in re.finditer(" or ", text)
    )


def applied(test: tuple[str, ...], subject: str) -> str:
    text = " and ".join(test)
    tight = subject if re.fullmatch(r"\w+(\(.*\))?", subject) else f"({subject})"
    return text.replace("@ %", f"{tight} %").replace("@", subject)


def _subject(condition: Condition, names: list[str]) -> str:
    place, measure = condition.place, condition.measure
    several = len(names) > 1
    if isinstance(place, int) or place in ("larger", "smaller"):
        if measure or not several or (isinstance(place, int) and place > len(names)):
            raise UnclearError("there is no such heap in this game")
        return (
            names[place - 1]
            if isinstance(place, int)
            else f"{'max' if place == 'larger' else 'min'}({', '.join(names)})"
        )
    if place == "other" or (several and place in ("any", "all")):
        raise UnclearError("it is not clear which heap is meant")
    if measure == "difference" and len(names) == 2:
        return f"abs({names[0]} - {names[1]})"
    if measure == "difference" or (measure == "product" and not several):
        raise UnclearError("the game has no heaps to take this difference or product of")
    return (" * " if measure == "product" else " + ").join(names)


def _quantified(names: list[str], test: tuple[str, ...], *, every: bool) -> str:
    if len(test) == 1 and test[0][:4] in ("@ >=", "@ <="):
        return applied(test, f"{'max' if (test[0][2] == '>') != every else 'min'}({', '.join(names)})")
    return (" and " if every else " or ").join(applied(test, name) for name in names)


def _distance(names: list[str], test: tuple[str, ...], *, squared: bool) -> str:
    subject = " + ".join(f"{name} * {name}" for name in names)
    found = re.fullmatch(r"@ (\S+) (\d+)", test[0]) if len(test) == 1 else None
    if not found:
        raise UnclearError("a distance can only be compared with a number")
    return f"{subject} {found[1]} {int(found[2]) ** (1 if squared else 2)}"
