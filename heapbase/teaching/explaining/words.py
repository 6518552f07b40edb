"""Russian words for a solution's positions, moves and values. A mover is 0 for the first player, 1 for the second."""

import re
from collections.abc import Sequence

from heapbase.language.morphology import Case, capital, counted
from heapbase.language.writing.move_names import MoveNames
from heapbase.language.writing.outline import Outline
from heapbase.language.writing.players import Player, players_of
from heapbase.language.writing.summary import speed
from heapbase_builder.rules.expressions import Const, Name, Op
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.memory import AUTOMATIC
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.names import RESERVED_PREFIXES
from heapbase_builder.rules.task import Part, Task
from heapbase_queries.strategies import Step, Value

NO_BREAK = "\N{NO-BREAK SPACE}"
_MOST_RUNS, _MOST_ANSWER_RUNS = 24, 300
_MOST_LISTED = 8


def unbroken(text: str) -> str:
    """With spaces at which no line breaks inside each position and each quoted move."""
    return re.sub(r"\([-\d, ]{1,30}\)|«[^»]{1,30}»", lambda found: found[0].replace(" ", NO_BREAK), text)


def mover_at(game: Game, position: Position, usual: int = 0) -> int:
    """The usual one, unless the position itself says whose turn it is."""
    return position[game.names.index("player")] - 1 if "player" in game.names else usual


def position_text(game: Game, position: Position, capped: Sequence[str] = (), *, final: bool = False) -> str:
    """The heaps, as 31 or (7, 31), or [7, 70] at the end of a game; then the task's own memory."""
    values = dict(zip(game.names, map(str, position), strict=True)) | dict.fromkeys(capped, "очень много")
    text = ", ".join(values[name] for name in game.named("heap", "number"))
    memory = ", ".join(f"{name} = {values[name]}" for name in own_memory(game))
    text += f"; {memory}" if memory else ""
    return f"[{text}]" if final else f"({text})" if re.search("[,;]", text) else text


def own_memory(game: Game) -> list[str]:
    """The memory that the task names. What its options add (the last move, uses left) follows from the moves."""
    return [name for name in game.named("memory") if name not in AUTOMATIC and not name.startswith(RESERVED_PREFIXES)]


def listed(texts: Sequence[str]) -> str:
    texts = list(dict.fromkeys(texts))
    rest = len(texts) - _MOST_LISTED
    return ", ".join(texts) if rest <= 1 else f"{', '.join(texts[:_MOST_LISTED])} и ещё {rest}"


def runs(values: Sequence[int | tuple[int, ...]], most: int = _MOST_RUNS) -> str:
    """The values, with long runs as «от 18 до 68», cut short if even that is too long to read."""
    groups: list[list[int | tuple[int, ...]]] = []
    for value in values:
        if groups and isinstance(value, int) and groups[-1][-1] == value - 1:
            groups[-1].append(value)
        elif len(groups) == most:
            return f"{runs([one for group in groups for one in group], most)} и другие, всего {len(values)}"
        else:
            groups.append([value])
    return ", ".join(f"от {run[0]} до {run[-1]}" if len(run) > 3 else ", ".join(map(str, run)) for run in groups)


class Narrator:
    """The words that depend on the task: on its players' names, and on what its moves are."""

    def __init__(self, task: Task) -> None:
        self.game, self.players = task.game, players_of(task.model)
        self.notation = Outline(task.model, signs=True).notation
        self.moves = MoveNames(task)

    def heading(self, position: Position, mover: int) -> str:
        """With all that `position_text` leaves out, unless it is as at the start of a game."""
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
            return runs([tuple(answer[at : at + size]) for at in range(0, len(answer), size)], _MOST_ANSWER_RUNS)
        return " ".join(map(str, answer)) if len(answer) <= _MOST_LISTED else runs(answer, _MOST_ANSWER_RUNS)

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
