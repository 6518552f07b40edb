import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from heapbase.api.solve import gather, solve_entry
from heapbase.documents.model import Document, Heading
from heapbase.files import replacing
from heapbase.results import Solution
from heapbase.tasks import sources
from heapbase.tasks.flags import MovesArgument, RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.explaining.document import Solved, as_blocks, notation, rules_paragraph
from heapbase.teaching.explaining.places import parse_position
from heapbase.teaching.explaining.position import position_pieces, standing_pieces
from heapbase.teaching.explaining.strategy import Piece
from heapbase.teaching.explaining.tablebases import covering, stored
from heapbase.teaching.explaining.text import as_text
from heapbase.teaching.plotting.tree import Tree, draw_tree
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store

_FORMATS = (".docx", ".pdf", ".txt", ".png", ".svg", ".py")
_MOST_TREES = 12


@dataclass(frozen=True)
class Explanation:
    """A worked solution in Russian. `program` is the one that a pupil would write, where the task has such."""

    text: str = field(repr=False)
    program: str | None = field(repr=False)
    solution: Solution
    _title: str = field(default="", repr=False, compare=False)
    _pieces: tuple[Piece, ...] = field(default=(), repr=False, compare=False)

    def _repr_html_(self) -> str:
        from heapbase.documents.html import render_html

        return render_html(Document(self._title, as_blocks(self._pieces)))


def explain(
    task: TaskArgument | None = None,
    *,
    text: str | None = None,
    moves: MovesArgument = None,
    end: str | None = None,
    winner: str | None = None,
    start: str | None = None,
    range: RangesArgument = None,
    question: str | int | None = None,
    at: str | int | Sequence[int] | None = None,
    out: str | os.PathLike[str] | None = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Explanation:
    """Why each answer of a task holds, or only that of one `question`. The task is given as to `solve`.

    With `at`, a position such as "7,31" or "S=31", it is that position that is explained, and why it fits each question
    or does not. `out` saves the solution as .docx, .pdf or .txt, its trees as .png or .svg, or its program as .py.

    >>> "S = 29 не подходит" in explain("demo-2021", at="S=29", question=21).text
    True
    """
    path, tables = None if out is None else Path(out), Store(store)
    if path and path.suffix.lower() not in _FORMATS:
        raise InputError(f"--out: '{path}' must end in {', '.join(_FORMATS)}")
    given = [] if task is None else [task]
    entry = sources.only(
        gather(given, text=text, moves=moves, end=end, winner=winner, start=start, ranges=range, name=None)
    )
    compiled = compile_task(entry.source.spec)
    position = None if at is None else parse_position(str(at), compiled)
    solution = solve_entry(entry, tables, progress)
    questions = list(solution.answers)
    if question is not None:
        if str(question) not in questions:
            raise InputError(f"--question: there is no question '{question}'; {did_you_mean(str(question), questions)}")
        questions = [str(question)]

    def read() -> tuple[list[Piece], str | None]:
        with stored(tables, solution.table, compiled) as table:
            solved = Solved(compiled, solution, table)
            if position is None:
                return solved.pieces(questions), solved.program
            with covering(table, compiled, position, progress) as wider:
                pieces = [*position_pieces(wider, position), *standing_pieces(solved, wider, position, questions)]
            return [notation(compiled.game), *pieces], solved.program

    pieces, program = tables.reading([solution.table], read)
    title = f"Решение: {compiled.spec.title}" if compiled.spec.title else "Решение"
    pieces.insert(0, rules_paragraph(compiled))
    explanation = Explanation(as_text([Heading(title), *pieces]), program, solution, title, tuple(pieces))
    if path:
        _save(path, title, pieces, explanation)
    return explanation


def _save(path: Path, title: str, pieces: list[Piece], explanation: Explanation) -> None:
    suffix = path.suffix.lower()
    if suffix in (".docx", ".pdf"):
        from heapbase.documents.writing import write_document

        write_document(Document(title, as_blocks(pieces)), path)
        return
    if suffix == ".txt":
        data = explanation.text.encode("utf-8-sig")
    elif suffix == ".py":
        if explanation.program is None:
            raise InputError("--out: no short program solves this task; docs/explaining.md says which tasks have one")
        data = explanation.program.encode()
    else:
        trees = list(dict.fromkeys(piece for piece in pieces if isinstance(piece, Tree)))
        if not trees:
            raise InputError("--out: there is no strategy tree to draw here; choose a won or lost position with --at")
        if len(trees) > _MOST_TREES:
            raise InputError(f"--out: {len(trees)} trees are too many for one picture; choose with --question or --at")
        data = draw_tree(trees, "png" if suffix == ".png" else "svg", captions=True)
    with replacing(path) as partial:
        partial.write_bytes(data)
