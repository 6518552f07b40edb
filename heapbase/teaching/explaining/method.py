"""The method of a solution in Russian: each class of positions found from the one before, with the board filling up."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from heapbase.documents.model import Grid, Paragraph
from heapbase.language.morphology import capital, listed
from heapbase.language.writing.formulas import Notation
from heapbase.teaching.explaining.derivation import Derivation, Inference, MapRow, MoveCase
from heapbase.teaching.explaining.lines import (
    LetterMove,
    LetterPosition,
    Stage,
    at_position,
    letter_moves,
    single_moves,
)
from heapbase.teaching.explaining.marking import MarkedRow, Marking
from heapbase.teaching.explaining.strategy import Piece
from heapbase.teaching.explaining.words import Narrator, membership, own_memory, position_text, set_text, signed
from heapbase_builder.rules.expressions import FALSE, TRUE, Const, Expr, Name, Op, operands
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.task import Part, Start
from heapbase_builder.runs.sets import RunSet

if TYPE_CHECKING:
    from heapbase_builder.periods.line import Line

_ROUNDINGS = {"⌊": "Скобки ⌊ ⌋ означают округление вниз.", "⌈": "Скобки ⌈ ⌉ означают округление вверх."}
# What is left to mark is spelled out only while that is short.
_MOST_RUNS_LEFT = 3
_LOST_AT_ONCE = "L0 — это позиции, где ходов нет или любой ход сразу проигрывает."


class Detail(Enum):
    """How much a solution shows."""

    FULL = auto()  # a table and a picture for each step, and every strategy
    HANDOUT = auto()  # the steps in words, the finished picture, and a strategy for each question
    COMPACT = auto()  # a few lines, and no picture


def class_codes(claim: Op) -> list[str]:
    """The classes that a claim such as wins_within(2) takes in, but for W0 and L0."""
    least, most = (arg.value for arg in claim.args if isinstance(arg, Const))
    first = (least + 1) // 2 if claim.op == "win" else least // 2
    return [f"{'W' if claim.op == 'win' else 'L'}{depth}" for depth in range(max(1, first), most // 2 + 1)]


def aim(game: Game, target: Op, *, through_l0: bool) -> str:
    """What a move is wanted to do: «ведёт в W1 или W2». `through_l0` is whether unfinished positions can be L0."""
    codes, least, deeds = class_codes(target), target.args[0], []
    plies_of_final_win = Const(1 if game.losing_move_counts else 0)
    if target.op == "loss" and least == Const(0):
        codes = ["L0", *codes] if through_l0 else codes
        if FALSE not in (game.last_mover_wins, game.end) or not codes:
            deeds.append("сразу выигрывает")
    elif target.op == "win" and not game.is_normal_play and least in (Const(0), plies_of_final_win):
        deeds.append("сразу проигрывает")
    if codes:
        deeds.append(f"ведёт в {listed(codes, 'или')}")
    return " или ".join(deeds)


def table_method(game: Game, start: Start, marking: Marking | None, last: Stage, detail: Detail) -> Iterator[Piece]:
    """Where no derivation is found: what each step does, and what the table has after it."""
    for stage in map(Stage, range(1, last.number + 1)):
        which = "из оставшихся позиций те" if stage.number > 1 else "позиции"
        how = "есть ход, который" if stage.is_winning else "каждый ход"
        through_l0 = game.last_mover_wins != TRUE or game.end == FALSE
        text = f"Отмечаем {which}, где {how} {aim(game, stage.target, through_l0=through_l0)}."
        if stage.number == 1 and through_l0:
            text += f" {_LOST_AT_ONCE}"
        elif stage.number == 1 and (endings := _endings(game, start)):
            text += f" Для этого должно выполняться одно из условий: {'; '.join(endings)}."
        if marking and len(marking.rows) == 1:
            found = set_text(marking.letter, marking.rows[0].classes[stage])
            text += f" На полосе это {found}." if found else " На полосе таких нет."
        yield Paragraph(text, f"{stage.code}.")
        yield from _picture(marking, stage, detail, is_last=stage == last)


def _endings(game: Game, start: Start) -> list[str]:
    """When each move ends the game; nothing unless the moves are few and always possible."""
    moves = letter_moves(game, single_moves(game) or [], start.position)
    notation = Notation({unknown.key: unknown.name for unknown in start.unknowns})
    return [_ending(game, move, notation) for move in moves] if all(move.guard == TRUE for move in moves) else []


def _ending(game: Game, move: LetterMove, notation: Notation) -> str:
    return notation.condition(_rounded(at_position(game, game.end, move.after), notation))


def period_paragraph(line: "Line") -> Paragraph:
    """Why the outcomes of heaps beyond any table are known."""
    period, repetition = line.outcome_period, line.repetition
    assert period is not None
    return Paragraph(
        f"Ход меняет кучу не больше чем на {repetition.reach}, поэтому исход позиции определяется отрезком из стольких"
        " же предыдущих. Как только такой отрезок повторится, повторится и всё, что за ним. Здесь исходы повторяются с"
        f" периодом {period.length}, начиная с {signed(repetition.heap_at(period.start))}, и известны везде.",
        "Период.",
    )


def _picture(marking: Marking | None, stage: Stage, detail: Detail, *, is_last: bool) -> Iterator[Piece]:
    is_wanted = detail is Detail.FULL or (detail is Detail.HANDOUT and is_last)
    if marking and is_wanted and (picture := marking.picture(stage)):
        yield picture


class DerivedMethod:
    """A derivation, told."""

    def __init__(self, derivation: Derivation, narrator: Narrator, detail: Detail) -> None:
        self.derivation, self._narrator, self._detail = derivation, narrator, detail
        self._play, self._game = derivation.play, derivation.play.game
        self._notation = Notation({self._play.key: self._play.letter})

    def steps(self) -> Iterator[Piece]:
        derivation = self.derivation
        if opening := " ".join(self._opening()):
            yield Paragraph(opening)
        marking = None if self._detail is Detail.COMPACT else self._marking()
        for stage, inference in derivation.steps.items():
            yield from self._step(stage, inference)
            yield from _picture(marking, stage, self._detail, is_last=stage == max(derivation.steps))

    def question(self, part: Part) -> Iterator[Piece]:
        """Which starts fit one of the parts that the derivation answers."""
        found = self._set(self.derivation.fitting[part])
        if inference := self.derivation.questions.get(part):
            outcome = f"Подходят {found}." if found else "Таких значений нет."
            yield from self._inferred(f"Ищем начальные позиции, где {self._wanted(inference)}", inference, outcome)
            return
        assert isinstance(part.where, Op)
        codes = listed(class_codes(part.where) or ["L0"], "и")
        yield Paragraph(
            f"Это позиции {codes}: {found}." if found else f"Это позиции {codes}, а среди начальных их нет."
        )

    def _opening(self) -> Iterator[str]:
        derivation, start = self.derivation, self._play.start.position
        if self._detail is not Detail.COMPACT:
            yield "Размечаем позиции от конца игры, класс за классом."
            if playing := self._set(derivation.rows[0].unfinished):
                where = "" if self._position(start) == self._play.letter else f"В позиции {self._position(start)} "
                yield capital(f"{where}игра не окончена при {playing}.")
            if len(derivation.rows) > 1:
                yield "Ходы ведут и в другие строки карты; их размечаем так же, насколько это нужно."
            formulas = "".join(self._position(case.move.after) for case in self._first_cases)
            yield from (note for bracket, note in _ROUNDINGS.items() if bracket in formulas)
        if derivation.stuck:
            yield f"При {self._set(derivation.stuck)} ходов нет, и игра на этом кончается."
        if self._through_l0:
            yield _LOST_AT_ONCE

    @property
    def _through_l0(self) -> bool:
        if self._game.last_mover_wins == TRUE:
            return not all(case.finishing for case in self._first_cases)
        rows = self.derivation.rows
        is_one_line = all(self._play.line_of(case.move.after) == rows[0].line for case in self._first_cases)
        return bool(rows[0].classes[Stage(0)]) or not is_one_line

    @property
    def _first_cases(self) -> Sequence[MoveCase]:
        return self.derivation.steps[Stage(1)].cases

    def _step(self, stage: Stage, inference: Inference) -> Iterator[Piece]:
        lead, is_first = f"{stage.code}.", stage == min(self.derivation.steps)
        if not inference.among:
            yield Paragraph("Неразмеченных позиций не осталось.", lead)
            return
        search = f"{'Ищем позиции' if is_first else 'Из оставшихся ищем те'}, где {self._wanted(inference)}"
        if self._detail is Detail.COMPACT:
            search = capital(self._wanted(inference))
        elif self._detail is Detail.FULL and not is_first and len(inference.among.runs()) <= _MOST_RUNS_LEFT:
            search = f"Остались {self._set(inference.among)}. Ищем среди них те, где {self._wanted(inference)}"
        found = self._set(inference.values)
        together = "Берём общую часть" if inference.every_move else "Объединяем"
        outcome = f"{together} и получаем {stage.code}: {found}." if found else "Таких значений нет."
        if found and self._detail is Detail.COMPACT:
            outcome = f"Итого {found}."
        if self._detail is Detail.FULL:
            outcome = f"{outcome} {self._neighbours(stage)}".strip()
        yield from self._inferred(search, inference, outcome, lead)

    def _wanted(self, inference: Inference) -> str:
        does = aim(self._game, inference.target, through_l0=self._through_l0)
        if not inference.every_move:
            return f"есть ход, который {does}"
        is_guarded = any(inference.among - case.possible for case in inference.cases)
        return f"каждый {'возможный ' if is_guarded else ''}ход {does}"

    def _inferred(self, search: str, inference: Inference, outcome: str, lead: str = "") -> Iterator[Piece]:
        """What is sought, what each move gives, and what comes of it."""
        if self._detail is Detail.FULL:
            yield Paragraph(f"{search}.", lead)
            yield self._grid(inference)
            yield Paragraph(outcome)
            return
        cases = self._telling_cases(inference)
        gap = " " if self._detail is Detail.COMPACT or len(cases) <= 1 else "\n"
        moves = f";{gap}".join(self._in_words(inference, case) for case in cases)
        text = f"{search}:{gap}{moves}." if moves else f"{search}."
        is_said = len(cases) == 1 and inference.values
        yield Paragraph(text if is_said else f"{text}{gap}{outcome}", lead)

    def _telling_cases(self, inference: Inference) -> Sequence[MoveCase]:
        """The moves worth wording. One often rules out every value, and one often does all that the others do."""
        if inference.every_move:
            ruling_out = [case for case in inference.cases if not inference.allowed_by(case)]
            return ruling_out[:1] or inference.cases
        leading = [case for case in inference.cases if case.leads]
        if self._detail is not Detail.COMPACT:
            return leading
        sufficient = [case for case in leading if not inference.values - case.leads]
        return sufficient[:1] or leading

    def _grid(self, inference: Inference) -> Grid:
        rows = [
            [
                self._move(case),
                self._position(case.move.after),
                self._condition(inference, case),
                self._suiting(inference, case),
            ]
            for case in inference.cases
        ]
        header = ["Ход", "Получится", "Что для этого нужно", f"Подходящие {self._play.letter}"]
        kept = [column for column in range(len(header)) if any(row[column] for row in rows)]
        return Grid([header[column] for column in kept], [[row[column] for column in kept] for row in rows])

    def _suiting(self, inference: Inference, case: MoveCase) -> str:
        leading = self._set(case.leads)
        if inference.every_move and inference.among - case.possible:
            return f"{leading} и те, где хода нет" if leading else "только те, где хода нет"
        return leading or "нет"

    def _in_words(self, inference: Inference, case: MoveCase) -> str:
        name = self._narrator.moves.name(case.move.label)
        found = set_text(self._play.letter, inference.allowed_by(case), " или ")
        if not found:
            return f"«{name}» не подходит ни при каком {self._play.letter}"
        if inference.every_move and (barred := set_text(self._play.letter, inference.among - case.possible, " или ")):
            leading = set_text(self._play.letter, case.leads, " или ")
            if not leading:
                return f"«{name}» не подходит, но при {barred} этого хода нет"
            return f"«{name}» при {leading}, а при {barred} этого хода нет"
        if case.leads and not inference.among - case.possible and self._has_inequality(inference, case):
            return f"«{name}» при {self._condition(inference, case)}, то есть при {found}"
        return f"«{name}» при {found}"

    def _has_inequality(self, inference: Inference, case: MoveCase) -> bool:
        """Whether the move's condition is short, and is about another formula than the letter itself."""
        values, axis = self.derivation.target_on_line(inference, case), self._play.axis
        if case.finishing or values is None or axis is None or self._detail is Detail.COMPACT:
            return case.finishing
        return len(values.runs()) == 1 and case.move.after[axis] != Name(self._play.key)

    def _move(self, case: MoveCase) -> str:
        """With the guard, where that matters."""
        name, unfinished = self._narrator.moves.name(case.move.label), self.derivation.rows[0].unfinished
        guards = [
            guard for guard in operands("and", case.move.guard) if unfinished - self._play.true(guard, unfinished)
        ]
        return f"{name}, если {' и '.join(map(self._notation.nested, guards))}" if guards else name

    def _condition(self, inference: Inference, case: MoveCase) -> str:
        """What the result of a move must be: «3S ≥ 134», or «45 ≤ S + 1 ≤ 133». Nothing if it is on no one line."""
        if case.finishing:
            return _ending(self._game, case.move, self._notation)
        values, axis = self.derivation.target_on_line(inference, case), self._play.axis
        if values is None or axis is None:
            return ""
        subject = self._notation.amount(_rounded(case.move.after[axis], self._notation))
        return membership(subject, values) or "таких позиций нет"

    def _neighbours(self, stage: Stage) -> str:
        """The class in the rows that one move leads to, on which the next step draws."""
        rows = [row for row in self.derivation.rows if len(row.paths[0]) == 1 and stage in row.classes]
        found = [f"в строке {self._title(row)}: {self._set(row.classes[stage]) or 'таких нет'}." for row in rows]
        return f"Так же ищем {stage.code} в соседних строках. {' '.join(map(capital, found))}" if found else ""

    def _marking(self) -> Marking:
        play = self._play
        values = play.starts if play.axis is None else play.universe
        ordered = sorted(
            self.derivation.rows, key=lambda row: [one.value for one in row.line if isinstance(one, Const)]
        )
        rows = [MarkedRow(self._title(row), values - row.unfinished, row.classes) for row in ordered]
        if len(rows) == 1 and rows[0].title == play.letter:
            rows = [MarkedRow("", rows[0].finished, rows[0].classes)]
        return Marking(play.letter, values, rows)

    def _title(self, row: MapRow) -> str:
        """Rows that differ only in what the rules remember are told apart by the moves that lead to them."""
        text = self._position(row.line)
        if not row.paths[0] or sum(self._position(other.line) == text for other in self.derivation.rows) == 1:
            return text
        if self._game.named("memory") == [*own_memory(self._game), "player"]:
            return f"{text}, ходит {self._narrator.players[len(row.paths[0]) % 2]}"
        paths = [", ".join(map(self._narrator.moves.name, path)) for path in row.paths]
        return f"{text} после «{'» или «'.join(paths[:2])}»"

    def _set(self, values: RunSet) -> str:
        return set_text(self._play.letter, values)

    def _position(self, position: LetterPosition) -> str:
        return position_text(self._game, [self._notation.value(_rounded(field, self._notation)) for field in position])


def _rounded(expr: Expr, notation: Notation) -> Expr:
    """With each division as one symbol in the brackets that round it, so that it can stand in an inequality."""

    def fraction(*parts: Expr) -> str:
        return "/".join(notation.operand(_rounded(part, notation)) for part in parts).replace(" ", "")

    match expr:
        case Op("-", (Const(0), Op("//", (Op("-", (Const(0), dividend)), divisor)))):
            return Name(f"⌈{fraction(dividend, divisor)}⌉")
        case Op("//", (dividend, divisor)):
            return Name(f"⌊{fraction(dividend, divisor)}⌋")
        case Op(sign, args):
            return Op(sign, tuple(_rounded(arg, notation) for arg in args))
    return expr
