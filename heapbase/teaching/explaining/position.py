"""One position explained: its value, every move, the strategy, and how it stands to each question."""

from collections.abc import Iterator, Sequence

from heapbase.documents.model import Heading, Paragraph
from heapbase.language.writing.summary import question_text, question_title
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.document import Solved, led
from heapbase.teaching.explaining.places import trial_at
from heapbase.teaching.explaining.reasons import reasons
from heapbase.teaching.explaining.strategy import Piece, moves_grid, strategy_pieces, why
from heapbase.teaching.explaining.tablebases import TaskTable
from heapbase_builder.rules.game import Position

_FITS = {True: "подходит", False: "не подходит", None: "под вопросом: таблица этого не решает"}


def position_pieces(table: TaskTable, position: Position) -> Iterator[Piece]:
    """All that is said of one position, in order."""
    mover = words.mover_at(table.game, position)
    yield Heading(table.narrator.heading(position, mover), 2)
    yield Paragraph(why(table, position, mover))
    if steps := table.steps(position):
        yield moves_grid(table, position, mover, steps, ())
        yield from strategy_pieces(table, position, mover)


def standing_pieces(solved: Solved, table: TaskTable, position: Position, questions: Sequence[str]) -> Iterator[Piece]:
    """Whether the position fits each question that has it among its starts, and why."""
    for name in questions:
        for part in solved.task.questions.get(name, ()):
            if trial := trial_at(table, part, solved.ranges[part], position):
                fits = trial.fits(table)
                yield Heading(question_title(name), 2)
                yield Paragraph(f"{question_text(solved.task.model, name)}.", "Требуется:")
                pieces = list(reasons(table, trial, with_moves=False, with_strategy=False))
                yield from led(f"{trial.name or 'Позиция'} {_FITS[fits]}.", pieces)
                if trial.values:
                    yield solved.answer(name)
