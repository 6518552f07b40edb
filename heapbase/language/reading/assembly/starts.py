"""A set of starts, from what the statement and one of its questions say of it."""

from msgspec import Struct

from heapbase.language.reading.assembly.game import ReadGame
from heapbase.language.reading.errors import UnclearError
from heapbase.language.reading.facts.conditions import applied, bound_in, letters_in, loosened
from heapbase.language.reading.facts.findings import PlacedFacts, of_kind
from heapbase.language.reading.facts.rules import IT, ONLY_UNKNOWN, Holds, ListedStarts, StartBound, StartsAt
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, all_of, names, substitute
from heapbase_builder.rules.model import StartSet, Unknown


class ReadStarts(Struct, frozen=True):
    """The starts that a statement gives. `unsaid` are the unknowns that stand for heaps that it does not."""

    start: StartSet
    unsaid: tuple[str, ...]

    @property
    def free(self) -> dict[str, Expr]:
        """The unknowns with more than one value, by their letters."""
        return {u.name: Name(u.key) for u in self.start.unknowns if u.low is None or u.low != u.high}


def _sizes(facts: PlacedFacts, count: int) -> dict[int, Expr]:
    """The size of each heap that is given, by its index."""
    sizes: dict[int, Expr] = {}
    for fact, span in facts:
        given: dict[int, Expr] = {}
        if isinstance(fact, ListedStarts):
            raise UnclearError(Message("reading.two_starts"), span)
        if isinstance(fact, StartsAt):
            given = dict(enumerate(fact.position))
        elif isinstance(fact, Holds):
            if fact.place == "all":
                given = dict.fromkeys(range(count), fact.value)
            elif fact.place is None and count > 1:
                raise UnclearError(Message("reading.which_heap"), span)
            else:
                given = {fact.place - 1 if isinstance(fact.place, int) else len(sizes) if fact.place else 0: fact.value}
        if any(at >= count for at in given) or (isinstance(fact, StartsAt) and len(given) != count):
            raise UnclearError(Message("reading.start_size", count=count), span)
        for at, value in given.items():
            if sizes.setdefault(at, value) != value:
                raise UnclearError(Message("reading.two_starts"), span)
    first = sizes.get(0, IT)
    if IT.name in names(*sizes.values()) and IT.name in names(first):
        raise UnclearError(Message("reading.which_heap"), facts[0][1])
    return {at: substitute(value, {IT: first}) for at, value in sizes.items()}


def build_starts(common: PlacedFacts, own: PlacedFacts, game: ReadGame, asked: str | None = None) -> ReadStarts:
    """`own` facts, a question's, stand over the `common` ones. `asked` is the letter that it asks for."""
    count = len(game.fields.names)
    base, mine = _sizes(common, count), _sizes(own, count)
    sizes = base | mine
    bounded = letters_in(*(bound.subject for bound, _ in of_kind(common + own, StartBound)))
    taken = {*game.letters, *letters_in(*sizes.values())}
    missing = [at for at in range(count) if at not in sizes]
    spare = [letter for letter in dict.fromkeys([*bounded, *filter(None, [asked])]) if letter not in taken]
    if count == 1 and missing and not game.letters:
        sizes[0], missing = Name((spare or ["S"])[0]), []
    unused = [letter for letter in ("KLMNPQRS" if len(missing) > 1 else "SKLM") if letter not in {*taken, *spare}]
    if len(unused) < len(missing):
        raise UnclearError(Message("reading.start_incomplete"))
    sizes |= {at: Name(letter) for at, letter in zip(missing, unused, strict=False)}
    position = tuple(sizes[at] for at in range(count))
    letters = list(dict.fromkeys([*letters_in(*position), *game.letters]))

    # The range of a heap holds for whatever a question puts in its place.
    renamed: dict[Expr, Expr] = {ONLY_UNKNOWN: Name(letters[0] if len(letters) == 1 else "Z")}
    renamed |= {old: sizes[at] for at, old in base.items() if isinstance(old, Name) and old.name not in letters}
    redefined = {bound.subject for bound, _ in of_kind(own, StartBound)} if mine else set()
    inherited = [each for each in of_kind(common, StartBound) if each[0].subject not in redefined]
    tests: dict[Expr, list[Expr]] = {Name(letter): [] for letter in letters}
    for bound, span in [*inherited, *of_kind(own, StartBound)]:
        subject, *atoms = (substitute(formula, renamed) for formula in (bound.subject, *bound.test))
        circular = any(isinstance(atom, Op) and atom.args == (IT, subject) for atom in atoms)
        if circular or not set(letters_in(subject, *atoms)) <= set(letters):
            raise UnclearError(Message("reading.which_letter"), span)
        if letters_in(subject):
            tests.setdefault(subject, []).extend(loosened(atom) for atom in atoms if atom != TRUE)
    unknowns = tuple(_unknown(letter, tests[Name(letter)], game.least) for letter in letters)
    filters = [
        applied((atom,), subject)
        for subject, atoms in tests.items()
        for atom in atoms
        if not (isinstance(subject, Name) and _end_of_range(atom))
    ]
    keys: dict[Expr, Expr] = {Name(unknown.name): Name(unknown.key) for unknown in unknowns}
    position = tuple(substitute(size, keys) for size in position)
    start = StartSet(unknowns, position, substitute(all_of(*dict.fromkeys(filters)), keys))
    return ReadStarts(start, tuple(unused[: len(missing)]))


def _end_of_range(atom: Expr) -> tuple[str, int] | None:
    found = bound_in(atom)
    return found[1:] if found and found[0] == IT and found[1] in (">=", "<=", "==") else None


def _unknown(letter: str, atoms: list[Expr], least: int | None) -> Unknown:
    ends = [end for atom in atoms if (end := _end_of_range(atom))]
    low = max((number for sign, number in ends if sign != "<="), default=least)
    high = min((number for sign, number in ends if sign != ">="), default=None)
    if low is not None and high is not None and low > high:
        raise UnclearError(Message("reading.empty_range", low=low, high=high))
    return Unknown(letter, *(None if end is None else Const(end) for end in (low, high)))
