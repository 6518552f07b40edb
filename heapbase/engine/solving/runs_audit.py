"""Checking a table's runs by other means than made them.

Play on intervals tries to prove each run whole. Then the starts at the ends of the runs, beside them, within them and
wherever that proof stayed open are solved one by one, by the kernels, and asked the questions in SQL.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from heapbase.engine.solving.by_runs import MOST_EFFORT
from heapbase.engine.solving.lookup import passing_tables
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.claims import UNLUCKY
from heapbase_builder.rules.expressions import Expr, all_of, op
from heapbase_builder.rules.proofs import Prover
from heapbase_builder.rules.task import Part, Start, Task
from heapbase_builder.runs.by_period import box_of_period
from heapbase_builder.runs.classes import (
    Proved,
    find_runs,
    numbered_starts,
    parts_in_runs,
    with_unknown,
)
from heapbase_builder.runs.sets import RunSet
from heapbase_queries.relations import Relations
from heapbase_queries.runs import derived_runs_sql
from heapbase_queries.session import Session

_MOST_BOXES, _MOST_SAMPLES, _SAMPLES_WITHIN = 5_000, 2_000, 2
_FACTS = "first, last, stride, outcome, min_plies, plies IS NOT NULL, unlucky, fits"
_Runs = list[tuple[range, Proved]]


def first_wrong_run(session: Session, relations: Relations, task: Task, progress: Progress) -> Message | None:
    """What is wrong at the first bad start, or None."""
    found, starts = find_runs(task, MOST_EFFORT), numbered_starts(task)
    for done, own in enumerate(found):
        progress(Message("runs.checking"), done, len(found))
        stored = _read(session, f"(FROM {relations.schema}.runs WHERE start = {starts.index(own.start)})")
        if fault := _StartsAudit(task, own.start, own.searched, stored, progress).first_fault():
            return fault
        if stored != own.runs:
            return Message("runs.unlike_rules")
    return None


def _read(session: Session, runs: str) -> _Runs:
    rows = session.rows(f"SELECT {_FACTS} FROM {runs} ORDER BY first", "runs")
    return [
        (range(first, last + 1, stride), Proved(outcome, min_plies, is_exact, unlucky, tuple(fits)))
        for first, last, stride, outcome, min_plies, is_exact, unlucky, fits in rows
    ]


@dataclass
class _StartsAudit:
    """Checks the stored runs of one set of starts, by solving samples and what intervals cannot prove."""

    task: Task
    start: Start
    searched: tuple[int, int]
    stored: _Runs
    progress: Progress

    def __post_init__(self) -> None:
        self._bounded_parts = parts_in_runs(self.task, self.start)
        self._parts = parts_in_runs(self.task, self.start, by_period=box_of_period(self.task) is not None)
        self.start = with_unknown(self.start, self.task.game)
        self._unknown = self.start.unknowns[0]

    def first_fault(self) -> Message | None:
        values, fault = self._values_to_solve(), None
        samples = RunSet.union(RunSet.between(value, value) for value in values).runs()
        finite = self.start.within({self._unknown.key: self.searched})
        for table in passing_tables(self.task, finite, self.progress, samples):
            solved = _read(table.session, f"({derived_runs_sql(table.rules, finite, self._parts)})")
            # What looks like a fault may only be undecided, and is then put to the next, wider table.
            if (fault := next(self._differences(values, solved), None)) is None:
                break
        return fault

    def _values_to_solve(self) -> list[int]:
        chance, values = random.Random(0), set(self.searched)
        for run, _ in self.stored:
            values |= {run[0] - 1, *run[:2], *run[-2:], run[-1] + 1, *chance.choices(run, k=_SAMPLES_WITHIN)}
        inside = sorted(value for value in values if self.searched[0] <= value <= self.searched[1])
        return sorted({*chance.sample(inside, min(len(inside), _MOST_SAMPLES)), *self._unproved()})

    def _unproved(self) -> Iterator[int]:
        """The starts that remain when unbroken runs are halved until intervals prove what is stored of them."""
        prover = Prover(self.task.game)
        pending = [(run, self._denial(proved)) for run, proved in self.stored if run.step == 1]
        pending.sort(key=lambda entry: len(entry[0]))
        while pending and prover.boxes < _MOST_BOXES:
            run, denial = pending.pop()
            if len(run) == 1:
                yield run[0]
            elif not prover.none_fit(denial, {self._unknown.key: (run[0], run[-1])}):
                pending += [(run[len(run) // 2 :], denial), (run[: len(run) // 2], denial)]

    def _denial(self, proved: Proved) -> Part:
        """The question that no start of a run fits, if the run is right."""

        def stated(condition: Expr, is_true: bool) -> Expr:
            return condition if is_true else op("not", condition)

        claims = [stated(part.condition, label in proved.fits) for label, part in self._bounded_parts.items()]
        if not proved.is_exact:
            claims += [op("not", op(outcome, 0, proved.min_plies - 1)) for outcome in ("win", "loss")]
        else:
            claims.append(op(proved.outcome, proved.min_plies, proved.min_plies))
        denial = op("not", all_of(*claims, stated(UNLUCKY, proved.unlucky)))
        return Part(self.start, denial, None, (), (), (), descending=False)

    def _differences(self, values: Sequence[int], solved: _Runs) -> Iterator[Message]:
        facts = {value: proved for run, proved in solved for value in run}
        for value in values:
            claims, due = [proved for run, proved in self.stored if value in run], facts.get(value)
            start = f"{self._unknown.name} = {value}"
            if len(claims) != (0 if due is None else 1):
                yield Message("runs.miscovered", start=start, count=len(claims))
            elif due and not _agrees(claims[0], due, self._parts.keys() - self._bounded_parts.keys()):
                yield Message("runs.wrong", start=start, stored=_shown(claims[0]), due=_shown(due))


def _agrees(stored: Proved, solved: Proved, deep_labels: set[str]) -> bool:
    """Of a long game either may know more: rows its length, and runs its outcome and so the `deep_labels`."""
    if stored.is_exact or (solved.min_plies is not None and solved.min_plies < stored.min_plies):
        same_length = (stored.min_plies, stored.is_exact) == (solved.min_plies, solved.is_exact)
        same_game = same_length and stored.outcome == solved.outcome
    else:
        same_game = stored.outcome == solved.outcome or "unknown" in (stored.outcome, solved.outcome)
    same_fits = set(solved.fits) <= set(stored.fits) <= set(solved.fits) | deep_labels
    return same_game and same_fits and stored.unlucky == solved.unlucky


def _shown(proved: Proved) -> str:
    return f"outcome {proved.outcome}, min_plies {proved.min_plies}, unlucky {proved.unlucky}, fits {list(proved.fits)}"
