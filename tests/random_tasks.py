"""Seeded random tasks that combine the format's features, each with its answers worked out by the reference solver."""

import random
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from heapbase_builder.rules.spec import GameSpec, MoveSpec, QuestionSpec, TaskSpec
from tests import reference

# Each move as it is written, and its results from `heap`.
GROWING = {
    **{text: f"[heap{text}]" for text in ("+1", "+2", "+5", "*2", "*3", "*3//2+1", "**2")},
    "+other": "[heap + other]",
}
SHRINKING = {
    **{text: f"[heap{text}]" for text in ("-1", "-3", "//2", "//3", "-heap//3")},
    "/up:2": "[-(-heap // 2)]",
    "/exact:3": "[heap // 3] if heap % 3 == 0 else []",
}
GUARDS = ["heap % 2 == 0", "heap % 3 != 1", "heap > 4", "to_heap % 5 != 0", "heap >= other"]
# Each condition, and the same of a position `p`, with `exactly`, `within` and `moves` as in `RandomTask.holds`.
WHERES = {
    "wins_in(1)": "exactly(p, 'win', 1)",
    "loses_in(1)": "exactly(p, 'loss', 1)",
    "wins_in(2)": "exactly(p, 'win', 2)",
    "loses_in(2)": "exactly(p, 'loss', 2)",
    "unlucky()": "any(exactly(q, 'win', 1) for q in moves(p))",
    "wins_within(2) and S % 2 == 1": "within(p, 'win', 4) and S % 2 == 1",
    "every_move(wins_within(1))": "moves(p) and all(within(q, 'win', 2) for q in moves(p))",
    "count_moves(finished()) == 1": "sum(bool(end(q)) for q in moves(p)) == 1",
}
ANSWERS = {
    "all": lambda values: values,
    "min": lambda values: values[:1],
    "max": lambda values: values[-1:],
    "count": lambda values: [len(values)],
    "sum": lambda values: [sum(values)],
    "smallest(2)": lambda values: values[:2],
    "largest(3)": lambda values: values[-3:],
    "exactly(2)": lambda values: values,
    "min, count": lambda values: [*values[:1], len(values)],
}
VALUES = ["S", "S", "S", "100 - 2 * S", "S % 7"]


@dataclass(frozen=True)
class RandomQuestion:
    """`own` is a range of S, or with two unknowns of K, that the question has for itself."""

    where: str
    answer: str
    of: str
    own: tuple[int, int] | None


@dataclass(frozen=True)
class RandomTask:
    """The start is (K, S), (3, S), (3, 2, S) or S. `last` is the greatest S that matters, even in an open range."""

    fields: tuple[str, ...]
    moves: tuple[tuple[str, str | None], ...]
    end: str
    goal: int
    last: int
    questions: tuple[RandomQuestion, ...]
    are_heaps: bool = True
    is_open: bool = False
    has_two_unknowns: bool = False
    no_repeat: str | None = None
    verdict: str = "True"
    stuck_loses: bool = True
    losing_move_counts: bool = False

    def spec(self, goals=None):
        """With a list of `goals` it is a family."""
        game = GameSpec(
            heaps=self.fields if self.are_heaps else (),
            numbers=() if self.are_heaps else self.fields,
            moves=tuple(MoveSpec(text, when=when) for text, when in self.moves),
            no_repeat=self.no_repeat,
            end=self.end.format(goal="goal" if goals else self.goal),
            winner="last" if self.verdict == "True" else f"last if {self.verdict} else other",
            no_move="loses" if self.stuck_loses else "wins",
            losing_move_counts=self.losing_move_counts,
        )
        start = {"K": "1..3"} if self.has_two_unknowns else {}
        start["S"] = f"1..{'' if self.is_open else self.last}"
        start["position"] = ", ".join(map(str, self._heaps("K" if self.has_two_unknowns else 3, "S")))
        own = "K" if self.has_two_unknowns else "S"
        questions = {
            f"q{number}": QuestionSpec(q.where, q.answer, q.of, start={own: "{}..{}".format(*q.own)} if q.own else {})
            for number, q in enumerate(self.questions)
        }
        return TaskSpec(parameters={"goal": goals} if goals else {}, game=game, start=start, questions=questions)

    def _heaps(self, first, last):
        return (*(first, 2)[: len(self.fields) - 1], last)

    @cached_property
    def rules(self):
        """A position is the heaps, then the numbers of the last two moves."""
        count = len(self.fields)

        def compiled(text):
            function = eval(f"lambda {', '.join(self.fields)}: {text}")
            return lambda position: function(*position[:count])

        steps = [
            (
                eval(f"lambda heap, other: {(GROWING | SHRINKING)[text]}"),
                eval(f"lambda heap, other, to_heap: {when or 1}"),
            )
            for text, when in self.moves
        ]

        def successors(position):
            heaps, (last, previous) = position[:count], position[count:]
            banned = {"opponent": [last], "own": [previous], "both": [last, previous], None: []}[self.no_repeat]
            return [
                (*heaps[:place], result, *heaps[place + 1 :], *((number, last) if self.no_repeat else (0, 0)))
                for number, (results, allowed) in enumerate(steps, 1)
                if number not in banned
                for place, heap in enumerate(heaps)
                for result in results(heap, heaps[place - 1])
                if (result >= 0 or not self.are_heaps) and allowed(heap, heaps[place - 1], result)
            ]

        end = compiled(self.end.format(goal=self.goal))
        return reference.Rules(successors, end, compiled(self.verdict), self.stuck_loses, self.losing_move_counts)

    @cached_property
    def within(self):
        return reference.bounded(self.rules)

    def starts(self, own=None):
        """The position of each start, by its unknowns."""
        firsts, lasts = (1, 3) if self.has_two_unknowns else (3, 3), (1, self.last)
        if own:
            firsts, lasts = (own, lasts) if self.has_two_unknowns else (firsts, own)
        values = product(range(firsts[0], firsts[1] + 1), range(lasts[0], lasts[1] + 1))
        positions = {(k, s) if self.has_two_unknowns else (s,): (*self._heaps(k, s), 0, 0) for k, s in values}
        return {unknowns: position for unknowns, position in positions.items() if not self.rules.end(position)}

    @property
    def stored_starts(self):
        """Those of the relation `starts`: the first question's, if each has its own."""
        return self.starts(self.questions[0].own if all(question.own for question in self.questions) else None)

    def holds(self, where, position, last_unknown):
        rules, within = self.rules, self.within

        def exactly(position, outcome, depth):
            most = 2 * depth if outcome == "win" else 2 * depth + 1
            return within(position, outcome, most) and not within(position, outcome, most - 2)

        names = {"exactly": exactly, "within": within, "end": rules.end, "p": position, "S": last_unknown}
        return bool(eval(WHERES[where], names | {"moves": lambda p: [] if rules.end(p) else rules.moves(p)}))

    def fitting(self, question):
        """The values of S at the starts that fit."""
        return [key[-1] for key, p in self.starts(question.own).items() if self.holds(question.where, p, key[-1])]

    def answers(self):
        return {
            f"q{number}": ANSWERS[q.answer](sorted({eval(q.of, {"S": s}) for s in self.fitting(q)}))
            for number, q in enumerate(self.questions)
        }

    def near_equals(self):
        """Tasks that differ from this one in one thing."""
        return [
            replace(self, are_heaps=not self.are_heaps),
            replace(self, stuck_loses=not self.stuck_loses),
            replace(self, losing_move_counts=not self.losing_move_counts),
            replace(self, verdict="False" if self.verdict == "True" else "True"),
            replace(self, no_repeat="own" if self.no_repeat == "opponent" else "opponent"),
            replace(self, moves=self.moves[::-1]),
            replace(self, goal=self.goal + 1, is_open=False),
            replace(self, last=self.last - 3, is_open=False),
        ]


def random_task(seed, *, one_unknown=False, scale=1):
    """`scale` multiplies the threshold."""
    chance = random.Random(seed)
    fields = chance.choice([("s",), ("s",), ("a", "b"), ("a", "b"), ("a", "b", "c")])
    grows, is_plain = chance.random() < 0.6, chance.random() < 0.3

    def suits(text):
        return len(fields) == 2 or "other" not in text

    texts = chance.sample([*filter(suits, GROWING if grows else SHRINKING)], 2 if len(fields) == 3 else 3)
    guards = [*filter(suits, GUARDS)]
    total, goal = " + ".join(fields), scale * chance.randint(*((20, 30) if grows else (8, 12)))
    measure = chance.choice([total, total, " * ".join(fields), f"max({', '.join(fields)}, 0)"]) if grows else total
    questions = tuple(
        RandomQuestion(where, chance.choice([*ANSWERS]), chance.choice(VALUES), chance.choice([None, None, (2, 11)]))
        for where in chance.sample([*WHERES], 3)
    )
    task = RandomTask(
        fields=fields,
        moves=tuple((text, chance.choice(guards) if chance.random() < 0.3 else None) for text in texts),
        end=measure + (" >= {goal}" if grows else " <= {goal}"),
        goal=goal,
        last=goal if grows else 3 * goal,
        questions=tuple(replace(q, own=q.own and (2, 11 if grows else 2 * goal)) for q in questions),
        is_open=grows and chance.random() < 0.5,
    )
    if is_plain:
        return replace(task, questions=tuple(RandomQuestion(where, "min", "S", None) for where in [*WHERES][1:5]))
    has_two_unknowns = len(fields) > 1 and not one_unknown and chance.random() < 0.6
    return replace(
        task,
        questions=tuple(replace(q, own=q.own and (2, 3)) for q in questions) if has_two_unknowns else task.questions,
        has_two_unknowns=has_two_unknowns,
        no_repeat=chance.choice([None, None, "opponent", "own", "both"]),
        verdict=chance.choice(["True", "True", "False", f"({total}) % 2 == 0", f"{total} < {goal + 4}"]),
        stuck_loses=chance.random() < 0.7,
        losing_move_counts=chance.random() < 0.3,
    )
