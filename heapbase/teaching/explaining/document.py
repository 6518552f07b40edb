"""The worked solution of a whole task."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from heapbase.documents.model import Block, Code, Heading, Paragraph, Picture
from heapbase.engine.solving.solver import solve_source
from heapbase.language.morphology import Case, counted
from heapbase.language.writing.summary import question_text, question_title, summarize
from heapbase.results import Solution, Source
from heapbase.teaching.doubts import doubt_reasons
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.program import pupils_program
from heapbase.teaching.explaining.reasons import Candidate, reasons
from heapbase.teaching.explaining.strategy import Piece
from heapbase.teaching.explaining.tablebases import TaskTable, stored
from heapbase.teaching.plotting.tree import Tree, draw_tree
from heapbase_builder.progress import silent
from heapbase_builder.rules.expressions import Name
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.proofs import Prover, horizon
from heapbase_builder.rules.search import plan_search
from heapbase_builder.rules.task import Part, Task, compile_task
from heapbase_builder.store.store import Store
from heapbase_queries.strategies import TooManyMovesError

_NOTATION = (
    "Позиция оценивается для того, кто из неё ходит. W1, W2, … — выигрышные: он побеждает за один, за два своих хода"
    " и так далее. L1, L2, … — проигрышные: за столько ходов побеждает соперник. Позиция выигрышная, если есть ход в"
    " проигрышную, и проигрышная, если все ходы ведут в выигрышные. В таблицах заключительные позиции стоят в"
    " квадратных скобках."
)
_HIDDEN_MEMORY = " В этой игре важны и уже сделанные ходы, поэтому одни и те же числа могут получить разные оценки."
_DOUBTS = {
    "bounded": "Ответ не доказан: непроверенные позиции могут его изменить.",
    "ambiguous": "Ответ неоднозначен.",
    "unread": "Вопрос не понят, поэтому ответа нет.",
}
_MOST_EXAMPLES = 2
_SURE_PLIES = 5
_LINES_OF_BRIEF_TREE = 16
Fit = int | tuple[int, ...]


def solution_blocks(source: Source, store: Store, *, compact: bool = False) -> list[Block]:
    """A task's solution to follow its statement. It opens with its notation, and its headings are of level 2.

    It takes two or three pages; a `compact` one has no tree and no program.
    """
    solution, task = solve_source(source, store, silent), compile_task(source.spec)
    with stored(store, solution.table, task) as table:
        pieces = Solved(task, solution, table).pieces(list(solution.answers), with_program=not compact)
    if compact:
        return as_blocks(piece for piece in pieces if not isinstance(piece, Tree))
    # The tables say all that the trees do, so one tree is enough.
    trees = [piece for piece in pieces if isinstance(piece, Tree) and piece.root.leaves <= _LINES_OF_BRIEF_TREE]
    kept = max(trees, key=lambda tree: len(tree.titles), default=None)
    return as_blocks(piece for piece in pieces if not isinstance(piece, Tree) or piece is kept)


def as_blocks(pieces: Iterable[Piece]) -> list[Block]:
    def block(piece: Piece) -> Block:
        if isinstance(piece, Tree):
            return Picture(draw_tree([piece], "png"), piece.caption)
        return Paragraph(words.unbroken(piece.text), piece.lead) if isinstance(piece, Paragraph) else piece

    return [block(piece) for piece in pieces]


def rules_paragraph(task: Task) -> Paragraph:
    return Paragraph("\n".join(summarize(task.model).rules))


def notation(game: Game) -> Paragraph:
    hidden = set(game.named("memory")) - set(words.own_memory(game))
    return Paragraph(_NOTATION + _HIDDEN_MEMORY * bool(hidden), "Обозначения.")


@dataclass
class Solved:
    """A task, its answers, and the table that they came from."""

    task: Task
    solution: Solution
    table: TaskTable

    def __post_init__(self) -> None:
        game = self.task.game
        prover = Prover(game)
        self.ranges = {part: plan_search(game, part, prover).ranges for part in self.task.parts()}

    @property
    def program(self) -> str | None:
        return pupils_program(self.task, self.solution, self.ranges)

    def pieces(self, questions: Sequence[str], *, with_program: bool = True) -> list[Piece]:
        pieces: list[Piece] = [notation(self.task.game)]
        for name in questions:
            pieces += self._question(name)
        if with_program and (program := self.program):
            pieces += [Heading("Программа на Python", 2), Code(program.rstrip())]
        return pieces

    def _question(self, name: str) -> Iterator[Piece]:
        yield Heading(question_title(name), 2)
        status = self.solution.status[name]
        if name in self.task.questions:
            yield Paragraph(f"{question_text(self.task.model, name)}.", "Требуется:")
            for part, fits in zip(self.task.questions[name], self.solution.fits[name], strict=True):
                try:
                    yield from self._part(part, fits, proved=status != "bounded")
                except TooManyMovesError:
                    yield Paragraph("Ходов из этой позиции слишком много, чтобы их перечислить.")
        yield self.answer(name)

    def answer(self, name: str) -> Paragraph:
        status, answer = self.solution.status[name], self.solution.answers[name]
        parts = self.task.questions.get(name, ())
        if [part.picks for part in parts] == [(Pick(PickKind.WINNER),)] and status != "bounded" and not answer:
            return Paragraph("при правильной игре не выигрывает никто.", "Ответ:")
        shown = self.table.narrator.answer_text(parts, answer)
        if status == "exact":
            return Paragraph(shown or "таких значений нет.", "Ответ:")
        doubt = _DOUBTS[status]
        if causes := doubt_reasons(self.solution, name):
            doubt += f" Причина: {'; '.join(causes)}."
        return Paragraph(f"{shown}. {doubt}", "Найдено:") if shown else Paragraph(doubt)

    def _part(self, part: Part, fits: Sequence[Fit], *, proved: bool) -> Iterator[Piece]:
        if not part.start.unknowns:
            yield from self._case(Candidate(part, ()), "", with_strategy=True)
            return
        finite = replace(part, start=part.start.within(self.ranges[part]))
        yield Paragraph(self._survey(part, finite, fits, proved))
        is_plain = part.of == tuple(Name(unknown.key) for unknown in part.start.unknowns)
        for fit in _examples(part, fits):
            value = fit if isinstance(fit, tuple) else (fit,)
            if start := value if is_plain else self.table.start_with(finite, value):
                note = "подходит" if is_plain else f"даёт значение {fit}"
                yield from self._case(Candidate(part, start), note, with_strategy=True)
        if is_plain and (near := self._near_miss(finite, fits)):
            yield from self._case(Candidate(part, near), "не подходит", with_strategy=False)

    def _survey(self, part: Part, finite: Part, fits: Sequence[Fit], proved: bool) -> str:
        ranges, is_whole = self.ranges[part], self.ranges[part] == part.start.ranges()
        text = "Перебор всех начальных позиций" if is_whole else "Перебор"
        if not is_whole and (not fits or _is_inside(part, fits, ranges)):
            text += " " + ", ".join(
                f"{u.name} от {ranges[u.key][0]} до {ranges[u.key][1]}" for u in part.start.unknowns
            )
        text += (
            f" даёт подходящие значения: {words.runs(fits)}." if fits else " не даёт ни одного подходящего значения."
        )
        # Every table decides the first few plies from its starts.
        if max(map(horizon, part.expressions())) > _SURE_PLIES and (count := self.table.undecided(finite)):
            is_whole = False
            text += f" Ещё для {counted(count, 'позиция', Case.GENITIVE)} таблица этого не решает."
        return text + " Остальные начальные позиции ответа не меняют." * (proved and not is_whole)

    def _near_miss(self, part: Part, fits: Sequence[Fit]) -> tuple[int, ...] | None:
        """The start just beyond the least or the greatest that fits: the one that a pupil would ask about."""
        if not fits or not isinstance(fits[0], int) or not isinstance(fits[-1], int) or part.by:
            return None
        value = fits[-1] + 1 if part.picks[0].kind in ("max", "largest") else fits[0] - 1
        candidate = Candidate(part, (value,))
        return (value,) if candidate.is_start(self.task.game) and candidate.fits(self.table) is False else None

    def _case(self, candidate: Candidate, note: str, *, with_strategy: bool) -> Iterator[Piece]:
        pieces = list(reasons(self.table, candidate, with_moves=True, with_strategy=with_strategy))
        yield from led(case_title(self.table, candidate, note), pieces)


def case_title(table: TaskTable, candidate: Candidate, note: str) -> str:
    position = words.position_text(table.game, candidate.position)
    if not candidate.values:
        return f"Позиция {position}{note and ' '}{note}."
    plain = candidate.values == candidate.position[:1] and position.lstrip("-").isdecimal()
    return f"{candidate.name} {note}." if plain else f"{candidate.name} {note}: позиция {position}."


def led(lead: str, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces with bold words before them."""
    if pieces and isinstance(pieces[0], Paragraph):
        return [Paragraph(pieces[0].text, lead), *pieces[1:]]
    return [Paragraph("", lead), *pieces]


def _is_inside(part: Part, fits: Sequence[Fit], ranges: Box) -> bool:
    """Whether the first search found these; a longer one may have followed."""
    low, high = ranges[part.start.unknowns[0].key]
    return all(isinstance(fit, int) and low <= fit <= high for fit in (fits[0], fits[-1]))


def _examples(part: Part, fits: Sequence[Fit]) -> list[Fit]:
    """The values that the answer names, or the first ones where it names many."""

    def named(pick: Pick) -> Sequence[Fit]:
        if pick.kind in ("max", "largest"):
            return fits[-(pick.count or 1) :][:_MOST_EXAMPLES]
        return fits[: min(_MOST_EXAMPLES, pick.count or (_MOST_EXAMPLES if pick.kind == "all" else 1))]

    return list(dict.fromkeys(fit for pick in part.picks for fit in named(pick)))
