"""Signs that a task, though valid, does not say what its author meant."""

from collections.abc import Iterator

from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import QUANTIFIERS, Expr, Name, Op, names, walk
from heapbase_builder.rules.model import QuestionPart, TaskModel
from heapbase_builder.rules.parser import has_caret_for_power
from heapbase_builder.rules.task import Task
from heapbase_builder.rules.written import SpecWriter


def remarks_on(task: Task) -> Iterator[tuple[str, Message]]:
    """The stable code and the text of each warning."""
    spec, game = task.spec, task.spec.game
    # A caret between numbers leaves no trace in the model, so this asks the parser about the texts.
    formulas = [game.when, game.end, game.winner, *game.memory.values(), *spec.parameters.values()]
    formulas += [text for move in game.long_moves for text in (move.do, move.when, move.otherwise, move.for_)]
    parts = [part for parts in spec.question_parts.values() for part in parts]
    formulas += [text for start in (spec.start, *(part.start for part in parts)) for text in start.values()]
    formulas += [part.where for part in parts]
    if any(isinstance(text, str) and has_caret_for_power(text) for text in formulas):
        yield "xor", Message("rules.xor")
    for question, own_parts in task.model.questions.items():
        for warning in dict.fromkeys(w for part in own_parts for w in _two_meanings(question, part, task.model)):
            yield "two_meanings", warning


def _two_meanings(question: str, part: QuestionPart, model: TaskModel) -> Iterator[Message]:
    """A name that an unknown shares with a heap of another size is the unknown at the start, and the heap after."""
    start = model.start_of(part)
    exprs: list[Expr] = [part.where, *part.of, *part.by]
    ahead = [node for expr in exprs for node in walk(expr) if isinstance(node, Op) and node.op in QUANTIFIERS]
    after_move = names(*ahead, *([] if part.first_move is None else [part.first_move]))
    sizes = dict(zip(model.rules.targets, start.position, strict=True))
    for unknown in start.unknowns:
        heap = unknown.name.lower()
        is_named = heap in after_move or unknown.key in names(part.where)
        if is_named and sizes.get(heap, Name(unknown.key)) != Name(unknown.key):
            size = SpecWriter(model).text(sizes[heap])
            yield Message("rules.two_meanings", question=question, unknown=unknown.name, heap=heap, size=size)
