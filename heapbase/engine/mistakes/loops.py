"""How far a pupil's loop runs where the range of an unknown has no end."""

from msgspec.structs import replace

from heapbase_builder.rules.expressions import Const
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.model import QuestionPart, TaskModel
from heapbase_builder.rules.proofs import Prover
from heapbase_builder.rules.search import plan_search
from heapbase_builder.rules.task import compile_task, parameter_ranges
from heapbase_builder.rules.written import spec_of

_MARGIN = 2


def with_closed_ranges(task: TaskModel) -> TaskModel:
    """The task or family with each open range ending well beyond the last start that fits any question.

    A wrong program proves nothing about the starts beyond, so neither need we. A range that no proof closes stays open.
    """
    if all(unknown.low and unknown.high for start in task.starts for unknown in start.unknowns):
        return task
    compiled = compile_task(spec_of(task), family=task.is_family)
    parameters = parameter_ranges(task.parameters) if task.is_family else None
    prover, reach = Prover(compiled.game), Box()
    for part in compiled.parts():
        search = plan_search(compiled.game, part, prover, parameters=parameters)
        if search.unsearched is not None:
            return task
        for key, ends in search.ranges.items():
            seen = (0, *ends, *reach.get(key, ()))
            reach[key] = (min(seen), max(seen))

    def closed(part: QuestionPart) -> QuestionPart:
        start, unknowns = task.start_of(part), []
        for unknown in start.unknowns:
            low, high = (Const(_MARGIN * int(end)) for end in reach[unknown.key])
            unknowns.append(replace(unknown, low=unknown.low or low, high=unknown.high or high))
        return replace(part, start=replace(start, unknowns=tuple(unknowns)))

    return replace(task, start=None, questions={name: tuple(map(closed, parts)) for name, parts in task.asked.items()})
