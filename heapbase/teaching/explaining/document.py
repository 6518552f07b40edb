"""The worked solution of a whole task: the method, then each question with its proof, then the programs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from heapbase.documents.model import Block, Code, Grid, Heading, Paragraph, Picture
from heapbase.engine.solving.solver import solve_source
from heapbase.language.morphology import Case, cardinal, counted
from heapbase.language.writing.summary import question_text, question_title, summarize
from heapbase.results import Solution, Source
from heapbase.teaching.doubts import doubt_reasons
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.derivation import derive, last_stage
from heapbase.teaching.explaining.marking import table_marking
from heapbase.teaching.explaining.method import DerivedMethod, Detail, period_paragraph, table_method
from heapbase.teaching.explaining.program import ProgramStyle, pupils_program
from heapbase.teaching.explaining.reasons import Trial, reasons
from heapbase.teaching.explaining.strategy import Figure, Piece
from heapbase.teaching.explaining.tablebases import TaskTable, stored
from heapbase.teaching.plotting.tree import Tree
from heapbase_builder.progress import silent
from heapbase_builder.rules.expressions import Name
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.intervals import Box
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.task import Part, Start, Task, compile_task
from heapbase_builder.store.store import Store
from heapbase_queries.strategies import TooManyMovesError

_NOTATION = (
    "Позиция оценивается для того, кто из неё ходит. W1, W2, … — выигрышные: он побеждает за один, за два своих хода"
    " и так далее. L1, L2, … — проигрышные: за столько ходов побеждает соперник. Позиция выигрышная, если есть ход в"
    " проигрышную, и проигрышная, если все ходы ведут в выигрышные."
)
_FINAL_POSITIONS = "В таблицах заключительные позиции стоят в квадратных скобках."
_HIDDEN_MEMORY = "В этой игре важны и уже сделанные ходы, поэтому одни и те же числа могут получить разные оценки."
_DOUBTS = {
    "bounded": "Ответ не доказан: непроверенные позиции могут его изменить.",
    "ambiguous": "Ответ неоднозначен.",
    "unread": "Вопрос не понят, поэтому ответа нет.",
}
_PROGRAM_TITLES = {ProgramStyle.SHORT: "Короткая программа на Python", ProgramStyle.PLAIN: "Программа на Python"}
_MOST_EXAMPLES, _MOST_METHODS = 2, 3
_SURE_PLIES = 5
_LINES_OF_BRIEF_TREE = 9
Fit = int | tuple[int, ...]


def solution_blocks(
    source: Source, store: Store, *, compact: bool = False, solution: Solution | None = None
) -> list[Block]:
    """A task's solution to follow its statement. It opens with its notation, and its headings are of level 2.

    It takes about two pages, and a `compact` one a few lines. Give the `solution` if the task is solved in this store.
    """
    solution, task = solution or solve_source(source, store, silent), compile_task(source.spec)
    with stored(store, solution.table, task) as table:
        detail = Detail.COMPACT if compact else Detail.HANDOUT
        return as_blocks(Solved(task, solution, table, detail).pieces(list(solution.answers)))


def as_blocks(pieces: Iterable[Piece]) -> list[Block]:
    """The pieces of a solution as a document's blocks, with each figure drawn."""

    def block(piece: Piece) -> Block:
        if isinstance(piece, Figure):
            drawing = piece.drawing()
            return Picture(drawing.png(), piece.caption, drawing.svg())
        return Paragraph(words.unbroken(piece.text), piece.lead) if isinstance(piece, Paragraph) else piece

    return [block(piece) for piece in pieces]


def rules_paragraph(task: Task) -> Paragraph:
    return Paragraph("\n".join(summarize(task.model).rules))


def notation(game: Game, *, with_tables: bool = True) -> list[Piece]:
    """The paragraphs that explain a solution's notation."""
    sentences = [_NOTATION, _FINAL_POSITIONS] if with_tables else [_NOTATION]
    if len(heaps := game.named("heap")) > 1:
        sentences.append(f"В записи ходов {', '.join(heaps)} — это кучи по порядку.")
    paragraphs: list[Piece] = [Paragraph(" ".join(sentences), "Обозначения.")]
    if set(game.named("memory")) - set(words.own_memory(game)):
        paragraphs.append(Paragraph(_HIDDEN_MEMORY))
    return paragraphs


class Solved:
    """A task, its answers, and the table that they came from. `ranges` are those that each part was searched in."""

    def __init__(self, task: Task, solution: Solution, table: TaskTable, detail: Detail = Detail.FULL) -> None:
        self.task, self.solution, self.table, self._detail = task, solution, table, detail
        self.ranges: dict[Part, Box] = {}
        self._fits: dict[Part, Sequence[Fit]] = {}
        for name, parts in task.questions.items():
            for part, searched, fits in zip(parts, solution.searched[name], solution.fits[name], strict=True):
                self.ranges[part] = {unknown.key: searched[unknown.name] for unknown in part.start.unknowns}
                self._fits[part] = fits
        self._methods: dict[Start, DerivedMethod] = {}

    def program(self, style: ProgramStyle, questions: Sequence[str]) -> str | None:
        return pupils_program(self.task, self.solution, self.ranges, questions, style)

    def pieces(self, questions: Sequence[str]) -> list[Piece]:
        pieces = notation(self.task.game, with_tables=self._detail is not Detail.COMPACT)
        pieces += self._method(questions)
        for name in questions:
            pieces += self._compact_question(name) if self._detail is Detail.COMPACT else self._question(name)
        if self._detail is Detail.COMPACT:
            return pieces
        programs = [(style, text) for style in _PROGRAM_TITLES if (text := self.program(style, questions))]
        for style, text in programs if self._detail is Detail.FULL else programs[:1]:
            pieces += [Heading(_PROGRAM_TITLES[style], 2), Code(text.rstrip())]
        return pieces if self._detail is Detail.FULL else _with_one_tree(pieces)

    def _method(self, questions: Sequence[str]) -> Iterator[Piece]:
        """The classes of positions, found once for each set of starts."""
        by_start = defaultdict(list)
        for part in (part for name in questions for part in self.task.questions.get(name, ())):
            if part.start.unknowns:
                by_start[part.start].append(part)
        for start, parts in list(by_start.items())[:_MOST_METHODS]:
            if self._detail is not Detail.COMPACT:
                asking = [name for name in questions if set(parts) & set(self.task.questions.get(name, ()))]
                suffix = f": {', '.join(map(question_title, asking)).lower()}" if len(by_start) > 1 else ""
                yield Heading(f"Разметка позиций{suffix}", 2)
            if derivation := derive(self.table, start, parts):
                self._methods[start] = DerivedMethod(derivation, self.table.narrator, self._detail)
                yield from self._methods[start].steps()
            else:
                part, last = parts[0], last_stage(parts)
                marking = table_marking(self.table, part, self.ranges[part], self.example_starts(part)[0], last)
                yield from table_method(self.task.game, start, marking, last, self._detail)
        if self.table.periodic:
            yield period_paragraph(self.table.periodic)

    def example_starts(self, part: Part) -> list[tuple[int, ...]]:
        """The unknowns of the starts that the answer names, or else of the first start of all."""
        named = _examples(part, self._fits[part]) if _lists_starts(part) else []
        return list(map(_as_tuple, named)) or [tuple(int(low) for low, _ in self.ranges[part].values())]

    def _question(self, name: str) -> Iterator[Piece]:
        yield Heading(question_title(name), 2)
        if name in self.task.questions:
            yield Paragraph(f"{question_text(self.task.model, name)}.", "Требуется:")
        yield from self._parts(name)
        yield self.answer(name)

    def _compact_question(self, name: str) -> Iterator[Piece]:
        """One paragraph."""
        paragraphs = [piece for piece in (*self._parts(name), self.answer(name)) if isinstance(piece, Paragraph)]
        yield Paragraph(" ".join(f"{one.lead} {one.text}".strip() for one in paragraphs), f"{question_title(name)}.")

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

    def _parts(self, name: str) -> Iterator[Piece]:
        for part in self.task.questions.get(name, ()):
            try:
                yield from self._part(part, proved=self.solution.status[name] != "bounded")
            except TooManyMovesError:
                yield Paragraph("Ходов из этой позиции слишком много, чтобы их перечислить.")

    def _part(self, part: Part, *, proved: bool) -> Iterator[Piece]:
        if not part.start.unknowns:
            yield from self._case(Trial(part, ()), "", with_strategy=self._detail is not Detail.COMPACT)
            return
        fits, method = self._fits[part], self._methods.get(part.start)
        if method and part in method.derivation.fitting and _lists_starts(part):
            method.derivation.check_fits(part, self.ranges[part], cast(Sequence[int], fits))
            *steps, found = method.question(part)
            assert isinstance(found, Paragraph)
        else:
            steps, found = [], Paragraph(self._from_table(part, proved))
        yield from steps
        yield Paragraph(f"{found.text} {_picked(part, fits) if proved else ''}".strip())
        if self._detail is not Detail.COMPACT:
            yield from self._proofs(part)

    def _proofs(self, part: Part) -> Iterator[Piece]:
        """The strategies for the values of the answer, and why the value just beyond them fails."""
        examples = _examples(part, self._fits[part])
        for fit in examples if self._detail is Detail.FULL else examples[:1]:
            if _lists_starts(part):
                yield from self._case(Trial(part, _as_tuple(fit)), "подходит", with_strategy=True)
            elif start := self.table.start_with(self._finite(part), _as_tuple(fit)):
                yield from self._case(Trial(part, start), f"даёт значение {fit}", with_strategy=True)
        if self._detail is Detail.FULL and (near := self._near_miss(part)):
            yield from self._case(near, "не подходит", with_strategy=False)

    def _finite(self, part: Part) -> Part:
        return replace(part, start=part.start.within(self.ranges[part]))

    def _from_table(self, part: Part, proved: bool) -> str:
        ranges, fits = self.ranges[part], self._fits[part]
        is_whole = ranges == part.start.ranges()
        text = "Продолжая разметку так же, получаем оценки начальных позиций"
        if not is_whole:
            sides = (f"{u.name} от {ranges[u.key][0]} до {ranges[u.key][1]}" for u in part.start.unknowns)
            text += f" для {', '.join(sides)}"
        text += f". Условию отвечают значения: {words.runs(fits)}." if fits else ". Условию не отвечает ни одна."
        # Every table decides the first few plies from its starts.
        is_deep = max(map(horizon, part.expressions())) > _SURE_PLIES
        if is_deep and not self.table.periodic and (count := self.table.undecided(self._finite(part))):
            is_whole = False
            text += f" Ещё для {counted(count, 'позиция', Case.GENITIVE)} таблица этого не решает."
        return f"{text} Остальные начальные позиции ответа не меняют." if proved and not is_whole else text

    def _near_miss(self, part: Part) -> Trial | None:
        """The start just beyond the least or the greatest that fits: the one that a pupil would ask about."""
        fits = self._fits[part]
        if not (fits and _lists_starts(part) and isinstance(fits[0], int) and isinstance(fits[-1], int)) or part.by:
            return None
        trial = Trial(part, (fits[-1] + 1 if part.picks[0].kind in ("max", "largest") else fits[0] - 1,))
        return trial if trial.is_start(self.task.game) and trial.fits(self.table) is False else None

    def _case(self, trial: Trial, note: str, *, with_strategy: bool) -> Iterator[Piece]:
        pieces = list(reasons(self.table, trial, with_moves=True, with_strategy=with_strategy))
        yield from led(_case_title(self.table, trial, note), pieces)


def _case_title(table: TaskTable, trial: Trial, note: str) -> str:
    position = words.position_text(table.game, trial.position)
    if not trial.values:
        return f"Позиция {position}."
    plain = trial.values == trial.position[:1] and position.lstrip("-").isdecimal()
    return f"{trial.name} {note}." if plain else f"{trial.name} {note}: позиция {position}."


def led(lead: str, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces with bold words before them."""
    if pieces and isinstance(pieces[0], Paragraph):
        return [Paragraph(pieces[0].text, lead), *pieces[1:]]
    return [Paragraph("", lead), *pieces]


def _with_one_tree(pieces: Sequence[Piece]) -> list[Piece]:
    """A strategy's table and tree say the same. The deepest small one keeps its tree, and the rest their tables."""
    trees = [piece for piece in pieces if isinstance(piece, Tree) and piece.root.leaves <= _LINES_OF_BRIEF_TREE]
    kept = max(trees, key=lambda tree: len(tree.titles), default=None)
    shown: list[Piece] = []
    for piece in pieces:
        if piece is kept and isinstance(shown[-1], Grid):
            shown.pop()
        if piece is kept or not isinstance(piece, Tree):
            shown.append(piece)
    return shown


def _lists_starts(part: Part) -> bool:
    """Whether the values that fit are the unknowns themselves."""
    return part.of == tuple(Name(unknown.key) for unknown in part.start.unknowns)


def _as_tuple(fit: Fit) -> tuple[int, ...]:
    return fit if isinstance(fit, tuple) else (fit,)


def _picked(part: Part, fits: Sequence[Fit]) -> str:
    """How the answer comes from the values that fit, unless it is all of them."""
    match part.picks:
        case _ if part.by or not fits[1:2]:
            return ""
        case [Pick(PickKind.COUNT)]:
            return "Считаем, сколько их."
        case [Pick(PickKind.MIN | PickKind.MAX as kind)]:
            return f"Берём {'наименьшее' if kind is PickKind.MIN else 'наибольшее'}."
        case [Pick(PickKind.SMALLEST | PickKind.LARGEST as kind, count)] if 1 < count < len(fits):
            return f"Берём {cardinal(count)} {'наименьших' if kind is PickKind.SMALLEST else 'наибольших'}."
    return ""


def _examples(part: Part, fits: Sequence[Fit]) -> list[Fit]:
    """The values that the answer names, or the first ones where it names many."""

    def named(pick: Pick) -> Sequence[Fit]:
        if pick.kind in ("max", "largest"):
            return fits[-(pick.count or 1) :][:_MOST_EXAMPLES]
        return fits[: min(_MOST_EXAMPLES, pick.count or (_MOST_EXAMPLES if pick.kind == "all" else 1))]

    return list(dict.fromkeys(fit for pick in part.picks for fit in named(pick)))
