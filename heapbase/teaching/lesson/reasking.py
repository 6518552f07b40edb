"""Changing what a family's questions ask for, so that they catch the wrong methods which they let pass."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from heapbase.engine.mistakes.guesses import Guesser
from heapbase.engine.mistakes.trials import Key, Values, WrongAnswers, try_on_members
from heapbase.engine.scratch import scratch_store
from heapbase.teaching.lesson.members import SweptFamily, swept_spec
from heapbase_builder.progress import Progress
from heapbase_builder.rules.model import Pick, PickKind, QuestionPart, TaskModel
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.written import SpecWriter

# The ways to ask are compared on so many members.
_SAMPLE = 400
# For each question, which of its ways is asked; that is the way's name in the family that asks them all.
Asking = dict[str, str]


def reasked(family: SweptFamily, members: Sequence[Values], count: int, progress: Progress) -> TaskSpec:
    """The family with the questions under which the best `count` of these members let the fewest methods pass.

    Questions are changed one at a time, for as long as that helps.
    """
    model = family.model
    ways = {
        name: {f"{name} {number}": parts for number, parts in enumerate(_ways_to_ask(own, model))}
        for name, own in model.questions.items()
    }
    all_ways = {way: parts for own in ways.values() for way, parts in own.items()}
    sample = members[:: len(members) // max(_SAMPLE, 2 * count) + 1]
    trial = _Trial(family, _asking(family.spec, model, all_ways), sample, count, progress)
    asking = {name: next(iter(own)) for name, own in ways.items()}
    while True:
        changes = (asking | {name: way} for name, own in ways.items() for way in own)
        best = min([asking, *changes], key=trial.flaws)
        if best == asking:
            return _asking(family.spec, model, {name: all_ways[way] for name, way in asking.items()})
        asking = best


def _ways_to_ask(parts: tuple[QuestionPart, ...], family: TaskModel) -> Iterator[tuple[QuestionPart, ...]]:
    """The question itself, then the others about the same starts, the least changed first."""
    yield parts
    part = parts[0]
    if len(parts) > 1 or part.first_move or part.picks[0].kind is PickKind.WINNER:
        return
    picks = [Pick(PickKind.COUNT)]
    if len(part.of or family.start_of(part).unknowns) == 1:
        ends = [Pick(PickKind.MAX), Pick(PickKind.MIN)]
        if (values := sum(pick.count or 1 for pick in part.picks)) > 1:
            ends = [Pick(PickKind.LARGEST, values), Pick(PickKind.SMALLEST, values)]
        # A sum comes before a count, which is mostly 1 or 2 and so is easily guessed.
        picks = [*ends, Pick(PickKind.SUM), *picks]
    yield from ((replace(part, picks=(pick,)),) for pick in picks if (pick,) != part.picks)


def _asking(spec: TaskSpec, model: TaskModel, questions: Mapping[str, tuple[QuestionPart, ...]]) -> TaskSpec:
    writer = SpecWriter(model)
    written = {name: tuple(map(writer.part, parts)) for name, parts in questions.items()}
    return replace(spec, questions={name: parts if len(parts) > 1 else parts[0] for name, parts in written.items()})


class _Trial:
    """The right and the wrong answers of some members, to every way of asking at once."""

    def __init__(
        self, family: SweptFamily, all_ways: TaskSpec, members: Sequence[Values], count: int, progress: Progress
    ) -> None:
        self._family, self._count = family, count
        with scratch_store() as store:
            swept = swept_spec(all_ways, None, store, progress)
            self._model, items = swept.model, swept.answers_of(members)
        keys: dict[Values, Key] = {
            values: {way: tuple(answer) for way, (answer, status) in answers.items() if answer and status == "exact"}
            for values, answers in items.items()
        }
        self._wrong = try_on_members(all_ways, keys, progress)

    def flaws(self, asking: Asking) -> tuple[int, int, int]:
        """Of the best set: how many variants it lacks, and how often wrong programs and guesses pass on it."""
        ways = list(asking.values())
        guesser = Guesser(replace(self._model, questions={way: self._model.questions[way] for way in ways}))
        by_key: dict[object, tuple[int, int]] = {}
        for values, wrong in self._wrong.items():
            if any(wrong.key.get(way, (0,)) == (0,) for way in ways):
                continue
            key = {way: wrong.key[way] for way in ways}
            numbers = {name.lower(): one for name, one in self._family.named(values).items() if isinstance(one, int)}
            passing = WrongAnswers(key, wrong.programs, guesser.guesses(key, numbers)).passing
            guesses = sum(method.is_guess for method in passing)
            flaws, same = (len(passing) - guesses, guesses), tuple(key.values())
            by_key[same] = min(flaws, by_key.get(same, flaws))
        best = sorted(by_key.values())[: self._count]
        return self._count - len(best), sum(programs for programs, _ in best), sum(guesses for _, guesses in best)
