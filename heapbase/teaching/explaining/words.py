"""Russian words for a solution's positions, moves and values. A mover is 0 for the first player, 1 for the second."""

import re
from collections.abc import Sequence
from itertools import chain, groupby
from typing import cast

from heapbase.language import morphology
from heapbase.language.morphology import Case, capital, counted
from heapbase.language.writing.formulas import Notation
from heapbase.language.writing.move_names import MoveNames
from heapbase.language.writing.outline import Outline
from heapbase.language.writing.players import Player, players_of
from heapbase.language.writing.summary import speed
from heapbase.teaching.explaining.lines import FAR
from heapbase_builder.rules.expressions import Const, Name, Op
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.memory import AUTOMATIC
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.names import RESERVED_PREFIXES
from heapbase_builder.rules.task import Part, Task
from heapbase_builder.runs.listing import as_runs
from heapbase_builder.runs.sets import RunSet
from heapbase_queries.strategies import Step, Value

NO_BREAK = "\N{NO-BREAK SPACE}"
_WHOLE = r"\([-−+\dA-Z, ]{1,30}\)|«[^»]{1,30}»| [≤≥=] "
_MOST_RUNS, _MOST_LISTED, _MOST_SINGLES, _MOST_SPACED_SINGLES = 24, 8, 3, 5


def unbroken(text: str) -> str:
    """With spaces at which no line breaks inside a position or a quoted move, or around a comparison."""
    return re.sub(_WHOLE, lambda found: found[0].replace(" ", NO_BREAK), text)


def mover_at(game: Game, position: Position, usual: int = 0) -> int:
    """The usual one, unless the position itself says whose turn it is."""
    return position[game.names.index("player")] - 1 if "player" in game.names else usual


def position_text(game: Game, position: Sequence[int | str], capped: Sequence[str] = (), *, final: bool = False) -> str:
    """The heaps, as 31 or (7, 31), or [7, 70] at the end of a game; then the task's own memory."""
    values = dict(zip(game.names, map(str, position), strict=True)) | dict.fromkeys(capped, "очень много")
    text = ", ".join(values[name] for name in game.named("heap", "number"))
    memory = ", ".join(f"{name} = {values[name]}" for name in own_memory(game))
    text += f"; {memory}" if memory else ""
    return f"[{text}]" if final else f"({text})" if re.search("[,;]", text) else text


def own_memory(game: Game) -> list[str]:
    """The memory that the task names. What its options add (the last move, uses left) follows from the moves."""
    return [name for name in game.named("memory") if name not in AUTOMATIC and not name.startswith(RESERVED_PREFIXES)]


def listed(texts: Sequence[str], most: int = _MOST_LISTED) -> str:
    """The distinct texts, with commas. A long list ends in «и ещё N»."""
    texts = list(dict.fromkeys(texts))
    rest = len(texts) - most
    return ", ".join(texts) if rest <= 1 else f"{', '.join(texts[:most])} и ещё {rest}"


def runs(values: Sequence[int | tuple[int, ...]], most: int | None = _MOST_RUNS) -> str:
    """The values, with long runs as «от 18 до 68», cut short after the `most` pieces."""
    if values and isinstance(values[0], tuple):
        pieces = list(map(str, values))
    else:
        pieces = [piece for run in as_runs(cast(Sequence[int], values)).runs for piece in _run_pieces(run)]
    if most is None or len(pieces) <= most:
        return ", ".join(pieces)
    return f"{', '.join(pieces[:most])} и другие, всего {len(values)}"


def _run_pieces(run: range) -> list[str]:
    if _is_short(run):
        return list(map(str, run))
    return [f"от {run[0]} до {run[-1]}" + ("" if abs(run.step) == 1 else f" с шагом {abs(run.step)}")]


def set_text(subject: str, values: RunSet, separator: str = "; ") -> str:
    """«S = 31, 34; 40 ≤ S ≤ 50». Nothing for an empty set."""
    if by_remainders := _by_remainders(subject, values):
        return by_remainders
    pieces = []
    for is_short, group in groupby(_joined(values.runs()), key=_is_short):
        if is_short:
            pieces.append(f"{subject} = {listed([signed(value) for value in sorted(chain(*group))], _MOST_RUNS)}")
        else:
            pieces += [_run_text(subject, run) for run in group]
    text = separator.join(pieces[:_MOST_LISTED])
    return text if len(pieces) <= _MOST_LISTED else f"{text} и другие"


def membership(subject: str, values: RunSet) -> str:
    """A condition: «45 ≤ 3S ≤ 133», or «S + 1 — одно из чисел 31, 34–69». Nothing for an empty set."""
    joined = _joined(values.runs())
    if len(joined) <= 1 or _by_remainders(subject, values):
        return set_text(subject, values)
    pieces = [piece for run in joined for piece in _member_pieces(run)]
    shown = ", ".join(pieces[:_MOST_RUNS]) + (" и других" if len(pieces) > _MOST_RUNS else "")
    return f"{subject} — одно из чисел {shown}"


def _by_remainders(subject: str, values: RunSet) -> str | None:
    """«S ≥ 17 с остатком 7 или 9 от деления на 10», if that is the whole set and it is more than one run."""
    runs = values.runs()
    if len(runs) < 2 or len(list(values.blocks())) > 1 or any(map(_is_short, runs)) or len(runs) > _MOST_RUNS:
        return None
    whole, divisor = range(min(run[0] for run in runs), max(run[-1] for run in runs) + 1), runs[0].step
    remainders = morphology.listed(sorted(run[0] % divisor for run in runs), "или")
    return f"{_run_text(subject, whole)} с остатком {remainders} от деления на {divisor}"


def _member_pieces(run: range) -> list[str]:
    if _is_short(run):
        return list(map(signed, run))
    if run.step > 1:
        return [_progression(run)]
    if run[0] < -FAR or run[-1] > FAR:
        return [f"от {signed(run[0])} и выше" if run[-1] > FAR else f"от {signed(run[-1])} и ниже"]
    return [f"{run[0]}–{run[-1]}" if run[0] >= 0 else f"от {signed(run[0])} до {signed(run[-1])}"]


def _is_short(run: range) -> bool:
    """A run may be too long for `len`."""
    return not run[_MOST_SINGLES if abs(run.step) == 1 else _MOST_SPACED_SINGLES :]


def _joined(runs: Sequence[range]) -> list[range]:
    """A lone value that continues the run beside it becomes a part of that."""
    joined: list[range] = []
    for run in runs:
        before = joined[-1] if joined else range(0)
        step = before.step if before[1:] else run.step
        if before and run[0] - before[-1] == step and (run.step == step or not run[1:]):
            joined[-1] = range(before[0], run[-1] + 1, step)
        else:
            joined.append(run)
    return joined


def _run_text(subject: str, run: range) -> str:
    if run.step > 1:
        return f"{subject} = {_progression(run)}"
    first, last = Const(run[0]) if run[0] > -FAR else None, Const(run[-1]) if run[-1] < FAR else None
    return Notation({}).between(subject, first, last)


def _progression(run: range) -> str:
    """«2, 4, …, 44», or «2, 4 и так далее» if it has no end."""
    if run[0] > -FAR:
        return f"{signed(run[0])}, {signed(run[1])}" + (f", …, {signed(run[-1])}" if run[-1] < FAR else " и так далее")
    if run[-1] < FAR:
        return f"…, {signed(run[-2])}, {signed(run[-1])}"
    return f"…, {run[0] % run.step}, {run[0] % run.step + run.step} и так далее"


def signed(number: int) -> str:
    return str(number).replace("-", "−")


class Narrator:
    """The words that depend on the task: on its players' names, and on what its moves are."""

    def __init__(self, task: Task) -> None:
        self.game, self.players = task.game, players_of(task.model)
        self.notation = Outline(task.model, signs=True).notation
        self.moves = MoveNames(task)

    def heading(self, position: Position, mover: int) -> str:
        """The title of a position: who moves, and each other field that is not as at the start of a game."""
        game = self.game
        shown = {*game.named("heap", "number"), *own_memory(game), "player"}
        rest = [
            self.notation.condition(Op("==", (Name(field.name), Const(value))))
            for field, value in zip(game.fields, position, strict=True)
            if field.name not in shown and field.initial != Const(value)
        ]
        return ", ".join([f"Позиция {position_text(game, position)}", *rest, f"ходит {self.players[mover]}"])

    def move_text(self, origin: Position, step: Step, *, final: bool = False) -> str:
        """As a pupil would write it: 18 × 2 = 36, or b×2: (7, 36)."""
        before = position_text(self.game, origin)
        reached, name = position_text(self.game, step.position, step.capped, final=final), self.moves.name(step.label)
        if before.isdecimal() and (arithmetic := self.moves.arithmetic(step.label)):
            return f"{before} {arithmetic} = {reached}"
        return f"{name}: {reached}"

    def answer_text(self, parts: Sequence[Part], answer: Sequence[int]) -> str:
        """As it is written at the exam, unless it is a player, a list of tuples, or very long."""
        if len(parts) == 1 and parts[0].picks == (Pick(PickKind.WINNER),) and len(answer) == 1:
            return f"{self.players[answer[0] - 1]} ({answer[0]})"
        if len(parts) == 1 and (size := len(parts[0].of)) > 1 and Pick(PickKind.COUNT) not in parts[0].picks:
            return runs([tuple(answer[at : at + size]) for at in range(0, len(answer), size)], most=None)
        return " ".join(map(str, answer)) if len(answer) <= _MOST_LISTED else runs(answer, most=None)

    def winner(self, value: Value, mover: int) -> Player:
        """Of a position that is won or lost."""
        return self.players[mover if value.outcome == "win" else 1 - mover]

    def verdict(self, value: Value, mover: int) -> str:
        """What best play gives when `mover` is to move."""
        if value.outcome == "draw":
            return "при правильной игре не выигрывает никто: игра не кончается"
        least = value.min_plies or 0
        moves = counted(least, "ход", Case.GENITIVE)
        bound = f"; доказано лишь, что правильная игра длится не менее {moves} обоих игроков" if least > 1 else ""
        if value.outcome == "unknown":
            return f"исход неизвестен: он зависит от позиций за пределами таблицы{bound}"
        winner = self.winner(value, mover)
        if value.finished:
            return f"игра окончена, {winner.agreed('победил', 'победила')} {winner}"
        if value.plies is None or value.depth is None:
            return f"выигрывает {winner}, но за сколько ходов, неизвестно{bound}"
        mover_moves_last = value.plies % 2 == 1
        return f"{winner} выигрывает{speed(value.depth, by_own_move=mover_moves_last == (value.outcome == 'win'))}"

    def valued(self, value: Value, mover: int) -> str:
        """The verdict as a sentence, with the position's class where it has one."""
        if value.finished or value.depth is None:
            return f"{capital(self.verdict(value, mover))}."
        return f"Это позиция {value.code}: {self.verdict(value, mover)}."

    def short_verdict(self, value: Value, mover: int) -> str:
        """For a cell of a table."""
        if value.outcome in ("draw", "unknown"):
            return "ничья" if value.outcome == "draw" else "исход неизвестен"
        return f"{'конец' if value.finished else value.code}: победа {self.winner(value, mover).genitive}"

    def ply_title(self, ply: int, mover: int) -> str:
        """The heading of a strategy's column; plies count from 1."""
        return f"{(ply + 1) // 2}-й ход {self.players[(mover + ply - 1) % 2].genitive}"
