"""A set of starts, from what the statement and one of its questions say of it."""

import re
from dataclasses import dataclass

from heapbase.language.reading.conditions import applied, conjunction, loosened
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts import Bound, Holds, StartsAt
from heapbase.language.reading.findings import Said, of_kind
from heapbase.language.reading.game import Rules
from heapbase_builder.rules.spec import StartSpec

START_FACTS = (Holds, StartsAt, Bound)


@dataclass(frozen=True)
class Starts:
    """`free` are the unknowns with more than one value; `unsaid` those that stand for heaps that were not given."""

    spec: StartSpec
    position: tuple[str, ...]
    free: tuple[str, ...]
    unsaid: tuple[str, ...]


def _letters(text: str) -> list[str]:
    return re.findall(r"\b[A-Z]\b", text)


def _slots(said: Said, count: int) -> dict[int, str]:
    slots: dict[int, str] = {}
    for fact, span in said:
        given: dict[int, str] = {}
        if isinstance(fact, StartsAt):
            given = dict(enumerate(fact.position))
        elif isinstance(fact, Holds):
            if fact.place == "all":
                given = dict.fromkeys(range(count), fact.value)
            elif fact.place is None and count > 1:
                raise UnclearError("it is not clear which heap this is", span)
            else:
                given = {fact.place - 1 if isinstance(fact.place, int) else len(slots) if fact.place else 0: fact.value}
        if any(at >= count for at in given) or (isinstance(fact, StartsAt) and len(given) != count):
            raise UnclearError(f"the game has {count} heap(s), and this start does not fit it", span)
        for at, value in given.items():
            if slots.setdefault(at, value) != value:
                raise UnclearError("the start is given in two ways", span)
    if any("@" in value for value in slots.values()) and not slots.get(0, "@").isalnum():
        raise UnclearError("it is not clear what this heap is compared with", said[0][1])
    return {at: value.replace("@", slots.get(0, "")) for at, value in slots.items()}


def build_starts(common: Said, own: Said, rules: Rules, asked: str | None = None) -> Starts:
    """`own` facts, a question's, stand over the `common` ones. `asked` is the letter that it asks for."""
    count = len(rules.fields.names)
    base, mine = _slots(common, count), _slots(own, count)
    slots = base | mine
    in_rules = _letters(f"{rules.spec.end} {rules.spec.winner} {rules.spec.when}")
    bounded = [letter for bound, _ in of_kind(common + own, Bound) for letter in _letters(bound.subject)]
    taken = {*in_rules, *_letters(" ".join(slots.values()))}
    missing = [at for at in range(count) if at not in slots]
    spare = [letter for letter in dict.fromkeys([*filter(None, [asked]), *bounded]) if letter not in taken]
    if count == 1 and missing and not in_rules:
        slots[0], missing = (spare or ["S"])[0], []
    unsaid = [letter for letter in ("KLMNPQRS" if len(missing) > 1 else "SKLM") if letter not in {*taken, *spare}]
    slots |= dict(zip(missing, unsaid, strict=False))
    position = tuple(slots[at] for at in range(count))
    unknowns = list(dict.fromkeys([*_letters(" ".join(position)), *in_rules]))

    # The range of a heap holds for whatever a question puts in its place.
    renamed = {old: slots[at] for at, old in base.items() if old.isalpha() and old not in unknowns}
    renamed["?"] = unknowns[0] if len(unknowns) == 1 else "Z"
    redefined = {bound.subject for bound, _ in of_kind(own, Bound)} if mine else set()
    tests: dict[str, list[str]] = {letter: [] for letter in unknowns}
    for bound, span in [
        *(each for each in of_kind(common, Bound) if each[0].subject not in redefined),
        *of_kind(own, Bound),
    ]:
        subject, *atoms = (
            re.sub(r"\b[A-Z]\b|\?", lambda found: _operand(renamed.get(found[0], found[0])), text)
            for text in (bound.subject, *bound.test)
        )
        if not set(_letters(" ".join([subject, *atoms]))) <= set(unknowns):
            raise UnclearError("it is not said what this letter stands for", span)
        if _letters(subject):
            tests.setdefault(subject, []).extend(loosened(atom) for atom in atoms if atom != "@ whole")
    spec: StartSpec = {} if position == tuple(unknowns) and count == 1 else {"position": ", ".join(position)}
    filters = []
    for subject, atoms in tests.items():
        if subject in unknowns:
            spec[subject], atoms = _range(atoms, rules.least)
        filters += [applied((atom,), subject) for atom in atoms]
    if filters:
        spec["filter"] = conjunction(filters)
    free = tuple(letter for letter in unknowns if isinstance(spec[letter], str))
    return Starts(spec, position, free, tuple(slots[at] for at in missing))


def _operand(text: str) -> str:
    return text if text.isalnum() else f"({text})"


def _range(atoms: list[str], least: int | None) -> tuple[str | int, list[str]]:
    """An unknown's range, and the tests that are left for a filter."""
    bounds = {atom: found for atom in atoms if (found := re.fullmatch(r"@ ([<>=])= (-?\d+)", atom))}
    low = max((int(found[2]) for found in bounds.values() if found[1] != "<"), default=least)
    high = min((int(found[2]) for found in bounds.values() if found[1] != ">"), default=None)
    if low is not None and high is not None and low > high:
        raise UnclearError(f"no number is in the range from {low} to {high}")
    text = f"{'' if low is None else low}..{'' if high is None else high}"
    return low if low is not None and low == high else text, [atom for atom in atoms if atom not in bounds]
