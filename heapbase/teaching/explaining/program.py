"""The short recursive program that a pupil would write, for tasks that such a program can solve."""

import json
from collections.abc import Iterator, Mapping

from heapbase.results import Solution
from heapbase.teaching.explaining.formulas import python_text
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, all_of, op, operands, substitute, walk
from heapbase_builder.rules.game import AMOUNT, Game, Move
from heapbase_builder.rules.intervals import Bounds, Box, assume
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.proofs import horizon
from heapbase_builder.rules.task import Part, Task

_UNUSUAL = ("gcd", "isqrt", "digit_sum", "prime", "count_moves", "every_move", "finished")
_OWN_NAMES = {"moves", "win", "lose", "fits", "k", "n", "p", "any", "all", "min", "max", "abs", "len", "sum", "range"}
_MOST_CALLS = 2e8
_MOST_MOVES = 12


def pupils_program(task: Task, solution: Solution, ranges: Mapping[Part, Box]) -> str | None:
    """It prints a line for each question: the name, a colon, the answer. `ranges` are those that were searched."""
    game = task.game
    if game.stuck_loses != TRUE or len(game.moves) > _MOST_MOVES or _OWN_NAMES & {*game.names}:
        return None
    if any(isinstance(n, Op) and n.op in _UNUSUAL for expr in game.expressions() for n in walk(expr)):
        return None
    if any(solution.status[name] == "bounded" or len(parts) > 1 for name, parts in task.questions.items()):
        return None
    if not all(_is_usual(game, part, ranges[part]) for part in task.parts()):
        return None
    lines = [*_moves(game), "", "", *_judges(game), ""]
    if not all(ranges[part] == part.start.ranges() for part in task.parts()):
        lines += ["", "# Перебор можно ограничить: значения за этими границами ответов не меняют."]
    for name, (part,) in task.questions.items():
        lines += ["", *_question(game, name, part, ranges[part], found=bool(solution.fits[name][0]))]
    return "\n".join(lines) + "\n"


def _is_usual(game: Game, part: Part, ranges: Box) -> bool:
    if len(part.start.unknowns) != 1 or part.first_move is not None or part.by or part.descending:
        return False
    (unknown,) = part.start.unknowns
    if part.of != (Name(unknown.key),) or unknown.name in _OWN_NAMES or Pick(PickKind.PRODUCT) in part.picks:
        return False
    nodes = [node for expr in (part.where, part.start.filter, *part.start.position) for node in walk(expr)]
    if any(isinstance(node, Op) and (node.op in _UNUSUAL or node.labels) for node in nodes):
        return False
    inner = [node for outer in nodes if isinstance(outer, Op) and outer.op == "some_move" for node in walk(outer)]
    quantifiers = sum(isinstance(node, Op) and node.op == "some_move" for node in inner)
    if any(isinstance(node, Name) for node in inner) or quantifiers > 1:
        return False
    amounts = [Bounds({})(op("-", *reversed(move.amounts)))[1] + 1 if move.amounts else 1 for move in game.moves]
    low, high = ranges[unknown.key]
    plies = horizon(part.where)
    return plies <= 9 and (high - low + 1) * sum(amounts) ** (plies - 1) <= _MOST_CALLS


def _packed(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def _guard(game: Game, move: Move) -> Expr:
    """Without the parts that hold wherever the game goes on."""
    results: dict[Expr, Expr] = {Name(f"to_{name}"): move.result(name) for name in game.names}
    bounds = Bounds(assume(op("not", game.end), game.domain) or game.domain)
    parts = operands("and", all_of(move.when, substitute(move.allowed, results)))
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
        heads = [f"if {python_text(guard, names)}:"] * (guard != TRUE)
        if move.amounts:
            low, stop = python_text(move.amounts[0], {}), python_text(op("+", move.amounts[1], 1), {})
            heads.insert(0, f"for n in range({low}, {stop}):")
        yield from ("    " * level + line for level, line in enumerate([*heads, f"yield {result}"], 1))


def _truth(condition: Expr) -> str:
    return str(bool(condition.value)) if isinstance(condition, Const) else python_text(condition, {})


def _judges(game: Game) -> Iterator[str]:
    fields, each = ", ".join(game.names), "p" if len(game.names) == 1 else "*p"
    lost = _as_truth(game.last_mover_wins)
    won = all_of(op("not", lost), op(">", Name("k"), 0) if game.losing_move_counts else TRUE)
    for name, about, at_end, otherwise in (
        ("win", "Игрок, который ходит, выигрывает", won, f"k > 0 and any(lose({each}, k - 1)"),
        ("lose", "При любой игре ходящего соперник выигрывает", lost, f"all(win({each}, k)"),
    ):
        yield from ["", ""] * (name == "lose")
        yield f"def {name}({fields}, k):"
        yield f'    """{about} не более чем за k ходов."""'
        if game.end != Const(0):
            yield f"    if {python_text(game.end, {})}:"
            yield f"        return {_truth(at_end)}"
        yield f"    return {otherwise} for p in moves({fields}))"


def _as_truth(expr: Expr) -> Expr:
    """`1 if c else 0` as c."""
    if isinstance(expr, Op) and expr.op == "if" and {*expr.args[1:]} == {Const(0), Const(1)}:
        return expr.args[0] if expr.args[1] == TRUE else op("not", expr.args[0])
    return expr


def _question(game: Game, name: str, part: Part, ranges: Box, *, found: bool) -> Iterator[str]:
    (unknown,) = part.start.unknowns
    names = {unknown.key: unknown.name}
    fields: dict[Expr, Expr] = dict(zip(map(Name, game.names), part.start.position, strict=True))
    legal = [op(">=", fields[Name(heap)], 0) for heap in game.named("heap")]
    legal += [part.start.filter, op("not", substitute(game.end, fields))]
    needed = [condition for condition in legal if not Bounds(ranges).truth(condition)]
    start = ", ".join(python_text(value, names) for value in part.start.position)
    condition = python_text(_as_calls(game, all_of(*needed, substitute(part.where, fields)), start), names)
    low, high = (int(end) for end in ranges[unknown.key])
    head = f"{unknown.name} for {unknown.name} in range({low}, {high + 1})"
    whole = f"fits = [{head} if {condition}]"
    yield whole if len(whole) <= 80 else f"fits = [{head}\n        if {condition}]"
    yield f"print({json.dumps(name + ':', ensure_ascii=False)}, {', '.join(_pick(pick, found) for pick in part.picks)})"


def _as_calls(game: Game, expr: Expr, position: str, at_start: bool = True) -> Expr:
    """The condition with the text of the program's own calls in place of the question's functions."""
    if not isinstance(expr, Op):
        return expr
    if expr.op == "some_move":
        after = python_text(_as_calls(game, expr.args[0], "p" if len(game.names) == 1 else "*p", False), {})
        return Name(f"any({after} for p in moves({position}))")
    if expr.op not in ("win", "loss"):
        return Op(expr.op, tuple(_as_calls(game, arg, position, at_start) for arg in expr.args))
    least, most = (arg.value for arg in expr.args if isinstance(arg, Const))
    function, depth = "win" if expr.op == "win" else "lose", most // 2
    within, sooner = (Name(f"{function}({position}, {moves})") for moves in (depth, depth - 1))
    # In normal play nobody wins without moving, and an unfinished position with a move is not lost yet.
    has_move = any(not move.amounts and _guard(game, move) == TRUE for move in game.moves)
    soonest = depth == 1 and game.last_mover_wins == TRUE and (expr.op == "win" or (has_move and at_start))
    return Op("and", (within, Op("not", (sooner,)))) if least and depth and not soonest else within


def _pick(pick: Pick, found: bool) -> str:
    if pick.kind in ("min", "max") and found:
        return f"{pick.kind}(fits)"
    texts = {"count": "len(fits)", "sum": "sum(fits)", "smallest": f"*fits[:{pick.count}]"}
    return (texts | {"largest": f"*fits[-{pick.count}:]"}).get(pick.kind, "*fits")
