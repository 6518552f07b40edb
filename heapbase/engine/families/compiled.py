"""A family's machine code: compiled once in each process, when it is first needed, and shared by its threads."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

import msgspec

from heapbase.engine.families.plan import Plan, compile_family, play_box
from heapbase_builder.families.dense import DensePass
from heapbase_builder.families.fits import FitFinder, is_compilable
from heapbase_builder.families.formulas import Formulas
from heapbase_builder.families.grid import ParameterGrid
from heapbase_builder.families.starts import StartSurvey
from heapbase_builder.rules.expressions import any_of, names, op
from heapbase_builder.rules.intervals import Box, is_finite
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.task import Part, Start
from heapbase_builder.solvers.ordered import guess_direction
from heapbase_builder.solvers.reachable import FamilyExplorer
from heapbase_queries.family_sql import tabled, unknown_fields

Made = TypeVar("Made")
_LOCK = threading.Lock()


class CompiledFamily:
    """What all shards of a sweep need to know of the family, and its kernels.

    `game` is the one that has a table: the task's, without the shared parameters. All its play lies within `box`.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan, self.task = plan, compile_family(plan.spec)
        self.grid = ParameterGrid(self.task.model)
        self.game = tabled(self.task, plan.shared).game
        self._parameters: Box = dict(plan.parameters)
        self._play_box = play_box(self.task, self._parameters)
        self.box = {name: self._play_box[name] for name in self.game.names}

        self.parts = list(self.task.parts())
        self.places = [f"questions.{title}" for title, parts in self.task.questions.items() for _ in parts]
        self.plies = 1 + max(horizon(expr) for part in self.parts for expr in part.expressions())
        assert self.task.start is not None
        self.start, self.starts = self.task.start, list(dict.fromkeys(part.start for part in self.parts))
        self.starts_are_rows = unknown_fields(self.task) is not None
        self._compilable = [part for part in self.parts if is_compilable(self.task.game, part)]
        self.needs_joins = not self.starts_are_rows or self._compilable != self.parts

        amounts = [move.amounts for move in self.game.moves if move.amounts]
        empty = [op(">", low, high) for low, high in amounts if names(low, high) <= plan.parameters.keys()]
        self.has_empty_move = Formulas(self.grid.names, [any_of(*empty)])
        self._made: dict[object, Any] = {}

    def _once(self, key: object, make: Callable[[], Made]) -> Made:
        if key not in self._made:
            with _LOCK:
                if key not in self._made:
                    self._made[key] = make()
        return cast(Made, self._made[key])

    def survey(self, start: Start) -> StartSurvey:
        return self._once(start, lambda: StartSurvey(self.task.game, start, self._parameters))

    def dense_pass(self, finite: Box) -> DensePass | None:
        """The pass for games in this box, unless they have memory or their moves seem to go both ways."""
        direction = None if self.game.named("memory", "unknown") else guess_direction(self.game, finite)
        return self._once(direction, lambda: DensePass(self.game, self.box, direction)) if direction else None

    def fit_finder(self, part: Part) -> FitFinder:
        return self._once(part, lambda: FitFinder(self.task.game, self.game, self._play_box, part))

    def explorer(self) -> FamilyExplorer:
        return self._once(FamilyExplorer, lambda: FamilyExplorer(self.game, self.box))

    def compile_usual_kernels(self) -> None:
        for start in self.starts:
            self.survey(start)
        if is_finite(self.box) and self.dense_pass(self.box):
            for part in self._compilable:
                self.fit_finder(part)


def compiled_family(plan: Plan) -> CompiledFamily:
    """The same object for all shards of a plan, even if each brings its own copy of the plan."""
    with _LOCK:
        return _decoded_family(msgspec.json.encode(plan))


@lru_cache(maxsize=4)
def _decoded_family(encoded: bytes) -> CompiledFamily:
    return CompiledFamily(msgspec.json.decode(encoded, type=Plan))


def compile_ahead(plan: Plan) -> None:
    """Compile what most families need on another thread, which LLVM leaves free of the GIL."""
    # The family is made on this one: it parses, and Python 3.11's `ast` can fail while another thread uses it.
    threading.Thread(target=compiled_family(plan).compile_usual_kernels).start()
