"""Why a start fits a question, or does not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from heapbase.documents.model import Paragraph
from heapbase.language.morphology import capital
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.strategy import MOST_LINES, Piece, moves_grid, reached, strategy_pieces, why
from heapbase.teaching.explaining.tablebases import TaskTable
from heapbase_builder.rules.expressions import PROBES, QUANTIFIERS, Const, Expr, Op, evaluate, operands
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.task import Part
from heapbase_queries.strategies import Step, Value

_MARKS = {True: "да", False: "нет", None: "неизвестно"}
_WINS_AT_ONCE = Op("win", (Const(1), Const(2)))


@dataclass(frozen=True)
class Trial:
    """One start tried against one part of a question: a value for each of its unknowns."""

    part: Part
    values: tuple[int, ...]

    @property
    def unknowns(self) -> dict[str, int]:
        return {unknown.key: value for unknown, value in zip(self.part.start.unknowns, self.values, strict=True)}

    @property
    def position(self) -> Position:
        return tuple(evaluate(field, self.unknowns) for field in self.part.start.position)

    @property
    def name(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in zip(self.part.start.names, self.values, strict=True))

    def is_start(self, game: Game) -> bool:
        start, unknowns = self.part.start, self.unknowns
        is_in_range = all(low <= unknowns[key] <= high for key, (low, high) in start.ranges().items())
        return is_in_range and _is_true(start.admits(game), unknowns)

    def fits(self, table: TaskTable) -> bool | None:
        return table.holds(self.part.condition, [self.position], self.unknowns)[0]


def _probes(expr: Expr) -> Iterator[Op]:
    """The questions that the expression asks about its own position."""
    if isinstance(expr, Op):
        yield from [expr] if expr.op in PROBES else (probe for arg in expr.args for probe in _probes(arg))


def _needs_value(part: Part) -> bool:
    """Whether the part hangs on who wins from the start, and not only on where its moves lead."""
    probes = [probe for expr in (part.where, *part.of, *part.by) for probe in _probes(expr)]
    return any(probe.op not in QUANTIFIERS for probe in probes)


def _wanted(part: Part, value: Value) -> str:
    """The class that the question asks for, if that is all that it asks and this is not it."""
    match part.where:
        case Op("win" | "loss" as outcome, (Const(least), Const(most))) if least and value.plies is not None:
            code = Value("win" if outcome == "win" else "loss", most, most, finished=False).code
            return "" if code == value.code else f"Нужна позиция {code}. "
    return ""


def reasons(table: TaskTable, trial: Trial, *, with_moves: bool, with_strategy: bool) -> Iterator[Piece]:
    """Each thing that the question asks about a start, as it is there. `with_moves` backs up the start's value."""
    part, position = trial.part, trial.position
    mover = words.mover_at(table.game, position)
    yield from _arithmetic(table, trial)
    if _needs_value(part):
        value = table.value(position)
        yield Paragraph(
            _wanted(part, value) + (why(table, position, mover) if with_moves else table.narrator.valued(value, mover))
        )
        if with_strategy:
            yield from strategy_pieces(table, position, mover)
    for probe in dict.fromkeys(probe for expr in (part.where, *part.of, *part.by) for probe in _probes(expr)):
        if probe.op in QUANTIFIERS:
            yield from _moves(table, position, mover, probe, with_strategy)
    if part.first_move is not None:
        yield from _moves(table, position, mover, Op("count_moves", (part.first_move,)), with_strategy)


def _arithmetic(table: TaskTable, trial: Trial) -> Iterator[Piece]:
    """The first plain condition that fails."""
    values = dict(zip(table.game.names, trial.position, strict=True)) | trial.unknowns
    for condition in operands("and", trial.part.where):
        if not any(_probes(condition)) and not _is_true(condition, values):
            yield Paragraph(f"Не выполнено условие {table.narrator.notation.condition(condition)}.")
            return


def _is_true(condition: Expr, values: Mapping[str, int]) -> bool:
    try:
        return bool(evaluate(condition, values))
    except ArithmeticError:
        return False


def _moves(table: TaskTable, position: Position, mover: int, probe: Op, with_strategy: bool) -> Iterator[Piece]:
    game, wanted, steps = table.game, probe.args[0], table.steps(position, probe.labels)
    players, chosen = table.narrator.players, ", ".join(map(table.narrator.moves.name, probe.labels))
    among = f" (из ходов {chosen})" if chosen else ""
    if not steps:
        yield Paragraph(f"У {players[mover].genitive} нет ни одного хода{among}.")
        return
    truths = table.holds(wanted, [step.position for step in steps], {})
    good = [step for step, truth in zip(steps, truths, strict=True) if truth]
    if probe.op == "some_move" and good:
        yield from _line(table, position, mover, _plainest(good), wanted, with_strategy)
    elif probe.op == "some_move" and wanted == _WINS_AT_ONCE and None not in truths:
        yield Paragraph(
            f"{capital(players[mover].name)} может получить{among} только {reached(game, steps)},"
            f" и ни в одной из этих позиций {players[1 - mover]} не выигрывает своим первым ходом."
        )
    else:
        open_ones = f", ещё для {truths.count(None)} это неизвестно" if None in truths else ""
        yield Paragraph(
            f"Всего ходов у {players[mover].genitive}{among}: {len(steps)}."
            f" Из них подходят под условие: {len(good)}{open_ones}."
        )
        # What decides the matter must not be among the rows that are cut off.
        telling = probe.op != "every_move"
        pairs = sorted(zip(steps, truths, strict=True), key=lambda pair: len(steps) > MOST_LINES and pair[1] != telling)
        marks = ["Подходит", *(_MARKS[truth] for _, truth in pairs)]
        yield moves_grid(table, position, mover, [step for step, _ in pairs], marks)


def _plainest(steps: Sequence[Step]) -> Step:
    """One that does not end the game, if there is one: a move that loses at once is a poor example."""
    return min(steps, key=lambda step: step.value.finished)


def _line(
    table: TaskTable, position: Position, mover: int, step: Step, wanted: Expr, with_strategy: bool
) -> Iterator[Piece]:
    """A move that shows `some_move` true, and why the rest of the condition holds after it."""
    player = table.narrator.players[mover]
    text = f"{capital(player.name)} может сделать ход «{table.narrator.move_text(position, step)}»."
    probes, rival = list(dict.fromkeys(_probes(wanted))), 1 - mover
    valued = any(probe.op not in QUANTIFIERS for probe in probes)
    yield Paragraph(f"{text} {why(table, step.position, rival)}" if valued else text)
    if valued and with_strategy and (step.value.plies or 0) > 1:
        yield from strategy_pieces(table, step.position, rival)
    for probe in probes:
        if probe.op in QUANTIFIERS and not step.value.finished:
            yield from _moves(table, step.position, rival, probe, with_strategy)
