"""Russian words for players, positions, moves and values. A player is 0 (Petya) or 1 (Vanya)."""

import re
from collections.abc import Sequence

from heapbase_builder.rules.expressions import OPERATIONS, Const
from heapbase_builder.rules.game import Game, Position
from heapbase_builder.rules.memory import AUTOMATIC
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.names import RESERVED_PREFIXES
from heapbase_builder.rules.task import Part
from heapbase_queries.strategies import Step, Value

WHO, WHOSE, WHOM = ("Петя", "Ваня"), ("Пети", "Вани"), ("Пете", "Ване")
NO_BREAK = "\N{NO-BREAK SPACE}"
_ORDINALS = ("первым", "вторым", "третьим", "четвёртым", "пятым")
_AT_MOST = {2: "двух", 3: "трёх", 4: "четырёх", 5: "пяти"}
_MOST_RUNS, _MOST_ANSWER_RUNS = 24, 300
_MOST_LISTED = 8


def plural(count: int, one: str, few: str, many: str) -> str:
    last = count % 10
    return f"{count} {many if 10 < count % 100 < 15 or not 0 < last < 5 else one if last == 1 else few}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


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


def heading(game: Game, position: Position, mover: int) -> str:
    """With all that `position_text` leaves out, unless it is as at the start of a game."""
    shown = {*game.named("heap", "number"), *own_memory(game), "player"}
    fields = zip(game.fields, position, strict=True)
    rest = [
        f"{field.name} = {value}"
        for field, value in fields
        if field.name not in shown and field.initial != Const(value)
    ]
    return ", ".join([f"Позиция {position_text(game, position)}", *rest, f"ходит {WHO[mover]}"])


def own_memory(game: Game) -> list[str]:
    """The memory that the task names. What its options add (the last move, uses left) follows from the moves."""
    return [name for name in game.named("memory") if name not in AUTOMATIC and not name.startswith(RESERVED_PREFIXES)]


def move_label(label: str) -> str:
    return "пропуск хода" if label == "pass" else re.sub(r"/up:(.*)", r"/\1 вверх", label).replace("/exact:", "/")


def move_text(game: Game, origin: Position, step: Step, *, final: bool = False) -> str:
    """As a pupil would write it: 18 * 2 = 36, or b*2: (7, 36)."""
    reached, before = position_text(game, step.position, step.capped, final=final), position_text(game, origin)
    short = re.fullmatch(r"([-+*]|//)([1-9][0-9]*)", step.label) if before.isdecimal() else None
    # A label is the author's to choose, so it is shown as arithmetic only if that is true.
    if short and str(OPERATIONS[short[1]](int(before), int(short[2]))) == reached.strip("[]"):
        return f"{before} {short[1]} {short[2]} = {reached}"
    return f"{move_label(step.label)}: {reached}"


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


def answer_text(parts: Sequence[Part], answer: Sequence[int]) -> str:
    """As it is written at the exam, unless it is a player, a list of tuples, or very long."""
    if len(parts) == 1 and parts[0].picks == (Pick(PickKind.WINNER),) and len(answer) == 1:
        return f"{WHO[answer[0] - 1]} ({answer[0]})"
    if len(parts) == 1 and (size := len(parts[0].of)) > 1 and Pick(PickKind.COUNT) not in parts[0].picks:
        return runs([tuple(answer[at : at + size]) for at in range(0, len(answer), size)], _MOST_ANSWER_RUNS)
    return " ".join(map(str, answer)) if len(answer) <= _MOST_LISTED else runs(answer, _MOST_ANSWER_RUNS)


def verdict(value: Value, mover: int) -> str:
    """What best play gives when `mover` is to move."""
    if value.outcome == "draw":
        return "при правильной игре не выигрывает никто: игра не кончается"
    least = value.min_plies or 0
    moves = plural(least, "хода", "ходов", "ходов")
    bound = f"; доказано лишь, что правильная игра длится не менее {moves} обоих игроков" if least > 1 else ""
    if value.outcome == "unknown":
        return f"исход неизвестен: он зависит от позиций за пределами таблицы{bound}"
    won = value.outcome == "win"
    winner = WHO[mover if won else 1 - mover]
    if value.finished:
        return f"игра окончена, победил {winner}"
    if value.plies is None or value.depth is None:
        return f"выигрывает {winner}, но за сколько ходов, неизвестно{bound}"
    return f"{winner} выигрывает{speed(value.depth, by_own_move=value.plies % 2 == won)}"


def valued(value: Value, mover: int) -> str:
    """The verdict as a sentence, with the position's class where it has one."""
    if value.finished or value.depth is None:
        return f"{capital(verdict(value, mover))}."
    return f"Это позиция {value.code}: {verdict(value, mover)}."


def speed(depth: int, *, by_own_move: bool) -> str:
    """How soon the winner wins. In misère play it is the loser who moves last."""
    if depth == 0:
        return ", не сделав ни одного хода"
    if not by_own_move:
        most = f"{_AT_MOST[depth]} ходов" if depth in _AT_MOST else plural(depth, "хода", "ходов", "ходов")
        return ", сделав один ход" if depth == 1 else f", сделав не более {most}"
    ordinal = _ORDINALS[depth - 1] if depth <= len(_ORDINALS) else f"{depth}-м"
    return " своим первым ходом" if depth == 1 else f" не позже чем своим {ordinal} ходом"


def short_verdict(value: Value, mover: int) -> str:
    """For a cell of a table."""
    if value.outcome in ("draw", "unknown"):
        return "ничья" if value.outcome == "draw" else "исход неизвестен"
    return (
        f"{'конец' if value.finished else value.code}: победа {WHOSE[mover if value.outcome == 'win' else 1 - mover]}"
    )


def ply_title(ply: int, mover: int) -> str:
    """The heading of a strategy's column; plies count from 1."""
    return f"{(ply + 1) // 2}-й ход {WHOSE[(mover + ply - 1) % 2]}"
