"""What `explain` gives for a solved task, and the files that it can be saved as."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from heapbase.documents.model import Document, Heading, PageBreak
from heapbase.files import write_file
from heapbase.results import Solution
from heapbase.teaching.explaining.document import Solved, as_blocks, notation, rules_paragraph
from heapbase.teaching.explaining.method import Detail
from heapbase.teaching.explaining.position import position_pieces, standing_pieces
from heapbase.teaching.explaining.program import ProgramStyle
from heapbase.teaching.explaining.strategy import Piece
from heapbase.teaching.explaining.tablebases import covering, stored
from heapbase.teaching.explaining.text import as_text
from heapbase.teaching.plotting.tree import Tree, stacked_trees
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.task import Task
from heapbase_builder.store.store import Store

_FORMATS_OF_SEVERAL = (".docx", ".pdf", ".txt")
_FORMATS = (*_FORMATS_OF_SEVERAL, ".png", ".svg", ".py", ".xlsx")
_MOST_TREES = 12


@dataclass(frozen=True)
class Explanation:
    """A worked solution in Russian. Where a pupil's program can solve the task, it comes in two styles.

    `program` has a function for a win and one for a loss, and `short_program` is the f(s, m) that most tutors teach.
    """

    text: str = field(repr=False)
    program: str | None = field(repr=False)
    solution: Solution
    _title: str = field(default="", repr=False, compare=False)
    _pieces: tuple[Piece, ...] = field(default=(), repr=False, compare=False)
    short_program: str | None = field(default=None, repr=False)
    _task: Task | None = field(default=None, repr=False, compare=False)
    _questions: tuple[str, ...] = field(default=(), repr=False, compare=False)

    def _repr_html_(self) -> str:
        from heapbase.documents.html import render_html

        return render_html(Document(self._title, as_blocks(self._pieces)))


def explanation_of(
    task: Task,
    solution: Solution,
    store: Store,
    progress: Progress,
    *,
    name: str | None,
    question: str | None,
    position: Position | None,
    detail: Detail,
) -> Explanation:
    """Of a task that is solved in this store: all of it, one `question`, or one `position`. `name` is for the title."""
    questions = list(solution.answers)
    if question is not None:
        if question not in questions:
            raise InputError(Message("explain.no_question", question=question, hint=did_you_mean(question, questions)))
        questions = [question]
    title = f"Решение: {name}" if name else "Решение"

    def read() -> Explanation:
        with stored(store, solution.table, task) as table:
            solved, pieces = Solved(task, solution, table, detail), list[Piece]([rules_paragraph(task)])
            if position is None:
                pieces += solved.pieces(questions)
            else:
                with covering(table, task, position, progress) as wider:
                    pieces += [*notation(task.game), *position_pieces(wider, position)]
                    pieces += standing_pieces(solved, wider, position, questions)
        return Explanation(
            text=as_text([Heading(title), *pieces]),
            program=solved.program(ProgramStyle.PLAIN, questions),
            short_program=solved.program(ProgramStyle.SHORT, questions),
            solution=solution,
            _title=title,
            _pieces=tuple(pieces),
            _task=task,
            _questions=tuple(questions),
        )

    return store.reading([solution.table], read)


def check_format(path: Path, task_count: int) -> None:
    """Refuse a file whose suffix names no format for so many tasks."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(Message("explain.bad_format", file=path, formats=", ".join(_FORMATS)))
    if task_count > 1 and path.suffix.lower() not in _FORMATS_OF_SEVERAL:
        formats = ", ".join(_FORMATS_OF_SEVERAL)
        raise InputError(Message("explain.format_of_one", file=path, count=task_count, formats=formats))


def save(explanations: Sequence[Explanation], path: Path, *, style: ProgramStyle, detail: Detail) -> None:
    """In a format that `check_format` has passed."""
    first = explanations[0]
    match path.suffix.lower():
        case ".docx" | ".pdf":
            from heapbase.documents.writing import write_document

            write_document(_document(explanations, dense=detail is Detail.COMPACT), path)
            return
        case ".txt":
            data = "\n\n".join(explanation.text for explanation in explanations).encode("utf-8-sig")
        case ".py":
            program = first.short_program if style is ProgramStyle.SHORT else first.program
            if program is None:
                raise InputError(Message("explain.no_program"))
            data = program.encode()
        case ".xlsx":
            from heapbase.teaching.explaining.spreadsheet.workbook import method_spreadsheet

            assert first._task
            data = method_spreadsheet(first._task, first.solution, first._questions)
        case suffix:
            data = stacked_trees(_trees(first)).render("png" if suffix == ".png" else "svg")
    write_file(path, data)


def _document(explanations: Sequence[Explanation], *, dense: bool) -> Document:
    if len(explanations) == 1:
        return Document(explanations[0]._title, as_blocks(explanations[0]._pieces), dense)
    pieces: list[Piece] = []
    for explanation in explanations:
        if pieces and not dense:
            pieces.append(PageBreak())
        pieces += [Heading(explanation._title), *explanation._pieces]
    return Document("", as_blocks(pieces), dense)


def _trees(explanation: Explanation) -> list[Tree]:
    trees = list(dict.fromkeys(piece for piece in explanation._pieces if isinstance(piece, Tree)))
    if not trees:
        raise InputError(Message("explain.no_tree"))
    if len(trees) > _MOST_TREES:
        raise InputError(Message("explain.too_many_trees", count=len(trees)))
    return trees
