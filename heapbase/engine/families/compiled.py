"""A family's machine code: compiled once in each process, when it is first needed, and shared by its threads."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

import msgspec

from heapbase.engine.families.plan import Plan, compile_family, play_box
from heapbase_builder.families.dense import DensePass
from heapbase_builder.families.formulas import Formulas
from heapbase_builder.families.grid import ParameterGrid
from heapbase_builder.families.starts import Survey
from heapbase_builder.rules.expressions import any_of, names, op
from heapbase_builder.rules.intervals import Box, is_finite
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.task import Start
from heapbase_builder.solvers.ordered import guess_direction
from heapbase_builder.solvers.reachable import FamilyExplorer
from heapbase_queries.family_sql import tabled, unknown_fields
from heapbase_queries.scores import suits

Made = TypeVar("Made")
_LOCK = threading.Lock()


class CompiledFamily:
    """`game` is the task's without the shared parameters: it is the one that has a table, within `box`."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.task, self.grid = plan, compile_family(plan.spec), ParameterGrid(plan.spec)
        self.parts, self.game = list(self.task.parts()), tabled(self.task, plan.shared).game
        self.starts_are_rows = unknown_fields(self.task) is not None
        self.needs_joins = not (self.starts_are_rows and all(suits(self.task.game, part) for part in self.parts))
        self.plies = 1 + max(horizon(expr) for part in self.parts for expr in part.expressions())
        self._parameters: Box = dict(plan.parameters)
        self.box = {
            name: ends for name, ends in play_box(self.task, self._parameters).items() if name in self.game.names
        }
        fixed = [
            move.amounts for move in self.game.moves if move.amounts and names(*move.amounts) <= {*plan.parameters}
        ]
        self.has_empty_move = Formulas(self.grid.names, [any_of(*(op(">", *ends) for ends in fixed))])
        self._made: dict[object, Any] = {}

    def _once(self, key: object, make: Callable[[], Made]) -> Made:
        with _LOCK:
            if key not in self._made:
                self._made[key] = make()
        return cast(Made, self._made[key])

    def survey(self, start: Start) -> Survey:
        return self._once(start, lambda: Survey(self.task.game, start, self._parameters))

    def dense_pass(self, finite: Box) -> DensePass | None:
        """None if the moves seem to go both ways in this box."""
        direction = None if self.game.named("memory", "unknown") else guess_direction(self.game, finite)
        return self._once(direction, lambda: DensePass(self.game, self.box, direction)) if direction else None

    def explorer(self) -> FamilyExplorer:
        return self._once(FamilyExplorer, lambda: FamilyExplorer(self.game, self.box))


@lru_cache(maxsize=4)
def _family(encoded: bytes) -> CompiledFamily:
    return CompiledFamily(msgspec.json.decode(encoded, type=Plan))


def compile_ahead(plan: Plan) -> None:
    """Compile what most families need on another thread, which LLVM leaves free of the GIL."""
    # Not on that thread: it parses, and Python 3.11's `ast` can fail while another thread uses it.
    family = family_of(plan)

    def job() -> None:
        for part in family.parts:
            family.survey(part.start)
        if is_finite(family.box):
            family.dense_pass(family.box)

    threading.Thread(target=job).start()


def family_of(plan: Plan) -> CompiledFamily:
    with _LOCK:
        return _family(msgspec.json.encode(plan))
