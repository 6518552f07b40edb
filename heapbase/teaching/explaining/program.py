"""The recursive programs that a pupil would write, for tasks that such a program can solve."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto

from heapbase.results import Solution
from heapbase.teaching.explaining.formulas import as_truth, python_text
from heapbase_builder.rules.claims import UNLUCKY, Wins
from heapbase_builder.rules.expressions import (
    FALSE,
    TRUE,
    Const,
    Expr,
    Name,
    Op,
    all_of,
    involves,
    names,
    op,
    operands,
    substitute,
    walk,
)
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Bounds, Box, assume
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.task import Part, Task

_UNUSUAL = ("gcd", "isqrt", "digit_sum", "prime", "count_moves", "every_move", "finished")
_MOST_CALLS, _MOST_PLIES, _MOST_MOVES = 2e8, 9, 12
_LONGEST_LINE = 80


class ProgramStyle(Enum):
    """How a pupil's program is built."""

    PLAIN = auto()  # a function for a win, and one for a loss
    SHORT = auto()  # the one function f(s, m) that most tutors teach


_COMMON_NAMES = {"moves", "fits", "n", "p", "any", "all", "min", "max", "abs", "len", "sum", "range"}
_OWN_NAMES = {
    ProgramStyle.PLAIN: {*_COMMON_NAMES, "win", "lose", "k"},
    ProgramStyle.SHORT: {*_COMMON_NAMES, "f", "m", "h", "rival"},
}


def pupils_program(
    task: Task, solution: Solution, ranges: Mapping[Part, Box], questions: Sequence[str], style: ProgramStyle
) -> str | None:
    """A Python program that prints a line for each question, or None if no pupil's program solves the task.

    A line is the name, a colon and the answer. `ranges` are those that were searched.
    """
    game, asked = task.game, {name: task.questions[name] for name in questions if name in task.questions}
    if not asked or not _is_usual_game(game, style):
        return None
    if any(solution.status[name] == "bounded" or len(parts) > 1 for name, parts in asked.items()):
        return None
    parts = {name: part for name, (part,) in asked.items()}
    for part in parts.values():
        if not (_asks_for_unknown(part, style) and _has_usual_conditions(part, style)):
            return None
        if not _ends_in_time(game, part, ranges[part], style):
            return None
    judge = _PlainJudge(game) if style is ProgramStyle.PLAIN else _ShortJudge(game, list(parts.values()))
    lines = [*judge.definitions(), ""]
    if not all(ranges[part] == part.start.ranges() for part in parts.values()):
        lines += ["", "# Перебор можно ограничить: значения за этими границами ответов не меняют."]
    for name, part in parts.items():
        lines += ["", *_question(judge, name, part, ranges[part], found=bool(solution.fits[name][0]))]
    return "\n".join(lines) + "\n"


def _is_usual_game(game: Game, style: ProgramStyle) -> bool:
    if game.stuck_loses != TRUE or len(game.moves) > _MOST_MOVES or _OWN_NAMES[style] & {*game.names}:
        return False
    return not any(involves(expr, *_UNUSUAL) for expr in game.expressions())


def _asks_for_unknown(part: Part, style: ProgramStyle) -> bool:
    """Whether the answer is picked from the values of the only unknown, in ascending order."""
    if len(part.start.unknowns) != 1 or part.first_move is not None or part.by or part.descending:
        return False
    (unknown,) = part.start.unknowns
    if unknown.name in _OWN_NAMES[style] or Pick(PickKind.PRODUCT) in part.picks:
        return False
    return part.of == (Name(unknown.key),)


def _has_usual_conditions(part: Part, style: ProgramStyle) -> bool:
    """Whether the program's functions can test all that the question says."""
    nodes = [node for expr in (part.where, part.start.filter, *part.start.position) for node in walk(expr)]
    operations = [node for node in nodes if isinstance(node, Op)]
    if any(node.op in _UNUSUAL or node.labels for node in operations):
        return False
    if style is ProgramStyle.SHORT and Wins(0).condition in nodes:
        return False
    quantifiers = [node for node in operations if node.op == "some_move"]
    return len(quantifiers) <= 1 and not names(*quantifiers)


def _ends_in_time(game: Game, part: Part, ranges: Box, style: ProgramStyle) -> bool:
    """Whether the recursion makes few enough calls for a pupil to wait."""
    low, high = ranges[part.start.unknowns[0].key]
    plies = horizon(part.where)
    # The short program tries every move, where the plain one stops at the first that decides.
    levels = plies if style is ProgramStyle.SHORT else plies - 1
    branching = sum(map(_most_amounts, game.moves))
    return plies <= _MOST_PLIES and (high - low + 1) * branching**levels <= _MOST_CALLS


def _most_amounts(move: Move) -> float:
    if not move.amounts:
        return 1
    least, most = move.amounts
    return Bounds({})(op("-", most, least))[1] + 1


def _packed(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def _guard(game: Game, move: Move) -> Expr:
    """Without the parts that hold wherever the game goes on."""
    bounds = Bounds(assume(op("not", game.end), game.domain) or game.domain)
    parts = operands("and", game.needs(move))
    return all_of(*(part for part in parts if not bounds.truth(part)))


def _moves(game: Game) -> Iterator[str]:
    yield f"def moves({', '.join(game.names)}):"
    yield '    """Позиции, в которые можно попасть за один ход."""'
    names = {AMOUNT: "n"}
    results = [_packed([python_text(move.result(name), names) for name in game.names]) for move in game.moves]
    guards = [_guard(game, move) for move in game.moves]
    if set(guards) == {TRUE} and not any(move.amounts for move in game.moves) and len("".join(results)) < 60:
        yield f"    return [{', '.join(results)}]"
        return
    for move, result, guard in zip(game.moves, results, guards, strict=True):
        heads = [] if guard == TRUE else [f"if {python_text(guard, names)}:"]
        if move.amounts:
            low, stop = python_text(move.amounts[0], {}), python_text(op("+", move.amounts[1], 1), {})
            heads.insert(0, f"for n in range({low}, {stop}):")
        yield from ("    " * level + line for level, line in enumerate([*heads, f"yield {result}"], 1))


def _truth(condition: Expr) -> str:
    return str(bool(condition.value)) if isinstance(condition, Const) else python_text(condition, {})


def _always_moves(game: Game) -> bool:
    return any(not move.amounts and _guard(game, move) == TRUE for move in game.moves)


class _Judge(ABC):
    """The functions by which a program values a position, and the calls of them that a question makes."""

    def __init__(self, game: Game) -> None:
        self.game, self.fields = game, ", ".join(game.names)
        self.each = "p" if len(game.names) == 1 else "*p"

    @abstractmethod
    def definitions(self) -> Iterator[str]: ...

    @abstractmethod
    def within(self, outcome: str, position: str, depth: int) -> str:
        """The call that tells whether the player to move wins, or loses, in at most so many of the winner's moves."""

    def calls(self, expr: Expr, position: str, *, at_start: bool = True) -> Expr:
        """The condition with the text of the program's own calls in place of the question's functions."""
        if not isinstance(expr, Op):
            return expr
        if expr.op == "some_move":
            after = python_text(self.calls(expr.args[0], self.each, at_start=False), {})
            return Name(f"any({after} for p in moves({position}))")
        if expr.op not in ("win", "loss"):
            return Op(expr.op, tuple(self.calls(arg, position, at_start=at_start) for arg in expr.args))
        least, most = (arg.value for arg in expr.args if isinstance(arg, Const))
        depth, game = most // 2, self.game
        within, sooner = (Name(self.within(expr.op, position, moves)) for moves in (depth, depth - 1))
        # In normal play nobody wins without moving, and an unfinished position with a move is not lost yet.
        if expr.op == "win":
            has_no_sooner = game.last_mover_wins == TRUE or game.losing_move_counts
        else:
            has_no_sooner = game.last_mover_wins == TRUE and _always_moves(game) and at_start
        is_soonest = not least or not depth or (depth == 1 and has_no_sooner)
        return within if is_soonest else Op("and", (within, Op("not", (sooner,))))


class _PlainJudge(_Judge):
    """Tests a position with the functions win and lose."""

    def definitions(self) -> Iterator[str]:
        game, each = self.game, self.each
        lost = as_truth(game.last_mover_wins)
        won = all_of(op("not", lost), op(">", Name("k"), 0) if game.losing_move_counts else TRUE)
        yield from _moves(game)
        for name, about, at_end, otherwise in (
            ("win", "Игрок, который ходит, выигрывает", won, f"k > 0 and any(lose({each}, k - 1)"),
            ("lose", "При любой игре ходящего соперник выигрывает", lost, f"all(win({each}, k)"),
        ):
            yield from ("", "", f"def {name}({self.fields}, k):", f'    """{about} не более чем за k ходов."""')
            if game.end != FALSE:
                yield from (f"    if {python_text(game.end, {})}:", f"        return {_truth(at_end)}")
            yield f"    return {otherwise} for p in moves({self.fields}))"

    def within(self, outcome: str, position: str, depth: int) -> str:
        return f"{'win' if outcome == 'win' else 'lose'}({position}, {depth})"


class _ShortJudge(_Judge):
    """Tests a position with the one function f(s, m)."""

    def __init__(self, game: Game, parts: Sequence[Part]) -> None:
        super().__init__(game)
        # Tutors stop at m == 0. That misses a player who has no move there, or only moves that lose at once.
        self._stops_at_zero = _always_moves(game) and (game.last_mover_wins == TRUE or game.losing_move_counts)
        quantifiers = {n for part in parts for n in walk(part.where) if isinstance(n, Op) and n.op == "some_move"}
        has_plain_moves = all(not move.amounts and _guard(game, move) == TRUE for move in game.moves)
        self._lists_moves = self._stops_at_zero and has_plain_moves and quantifiers <= {UNLUCKY}
        self._has_rival = self._lists_moves and bool(quantifiers)

    def definitions(self) -> Iterator[str]:
        game, rival = self.game, "rival" if self._has_rival else "all"
        if not self._lists_moves:
            yield from (*_moves(game), "", "")
        yield f"def f({self.fields}, m{', rival=all' if self._has_rival else ''}):"
        yield '    """Побеждает ли за m ходов обоих игроков тот, кому достаётся m-й ход."""'
        parity = python_text(op("==", op("%", Name("m"), 2), _parity(game.last_mover_wins)), {})
        end = [] if game.end == FALSE else [f"    if {python_text(game.end, {})}:", f"        return {parity}"]
        stop = [f"    if m {'==' if self._stops_at_zero else '<'} 0:", "        return False"]
        yield from stop + end if game.losing_move_counts and not self._stops_at_zero else end + stop
        yield from self._replies()
        yield f"    return any(h) if m % 2 else {rival}(h)"

    def _replies(self) -> Iterator[str]:
        game, rest = self.game, "m - 1, rival" if self._has_rival else "m - 1"
        if not self._lists_moves:
            yield f"    h = [f({self.each}, {rest}) for p in moves({self.fields})]"
            return
        results = (", ".join(python_text(move.result(name), {}) for name in game.names) for move in game.moves)
        calls = [f"f({result}, {rest})" for result in results]
        whole = f"    h = [{', '.join(calls)}]"
        yield whole if len(whole) <= _LONGEST_LINE else "    h = [" + ",\n         ".join(calls) + "]"

    def within(self, outcome: str, position: str, depth: int) -> str:
        return f"f({position}, {2 * depth - 1 if outcome == 'win' else 2 * depth})"

    def calls(self, expr: Expr, position: str, *, at_start: bool = True) -> Expr:
        """An unlucky move is found as tutors find it: with `any` in place of `all`."""
        if self._has_rival and expr == UNLUCKY:
            return Name(f"f({position}, 2, any)")
        return super().calls(expr, position, at_start=at_start)


def _parity(last_mover_wins: Expr) -> Expr:
    """What m % 2 is at a final position that the right player has won."""
    return op("if", as_truth(last_mover_wins), 0, 1)


def _question(judge: _Judge, name: str, part: Part, ranges: Box, *, found: bool) -> Iterator[str]:
    game, (unknown,) = judge.game, part.start.unknowns
    names = {unknown.key: unknown.name}
    fields: dict[Expr, Expr] = dict(zip(map(Name, game.names), part.start.position, strict=True))
    needed = [
        condition for condition in operands("and", part.start.admits(game)) if not Bounds(ranges).truth(condition)
    ]
    start = ", ".join(python_text(value, names) for value in part.start.position)
    condition = python_text(judge.calls(all_of(*needed, substitute(part.where, fields)), start), names)
    low, high = (int(end) for end in ranges[unknown.key])
    head = f"{unknown.name} for {unknown.name} in range({low}, {high + 1})"
    whole = f"fits = [{head} if {condition}]"
    yield whole if len(whole) <= _LONGEST_LINE else f"fits = [{head}\n        if {condition}]"
    yield f"print({json.dumps(name + ':', ensure_ascii=False)}, {', '.join(_pick(pick, found) for pick in part.picks)})"


def _pick(pick: Pick, found: bool) -> str:
    if pick.kind in ("min", "max") and found:
        return f"{pick.kind}(fits)"
    texts = {"count": "len(fits)", "sum": "sum(fits)", "smallest": f"*fits[:{pick.count}]"}
    return (texts | {"largest": f"*fits[-{pick.count}:]"}).get(pick.kind, "*fits")
