"""The [game] table of a task, turned into a Game."""

import keyword
import re
from collections.abc import Iterable

from msgspec.structs import replace

from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.rules import memory
from heapbase_builder.rules.expressions import FALSE, TRUE, Const, Expr, Name, Op, all_of, names, op
from heapbase_builder.rules.game import AMOUNT, Field, Game, Move
from heapbase_builder.rules.intervals import Bounds, Box
from heapbase_builder.rules.moves import Board, spell_out, split_guard
from heapbase_builder.rules.parser import Parser, Scope
from heapbase_builder.rules.spec import GameSpec, MoveSpec

RESERVED = (
    *("outcome", "plies", "min_plies", "depth", "grundy", "move", "unlucky", "question", "answer", "status"),
    *("heap", "other", *memory.AUTOMATIC, "position", "filter", "constraint"),
)
RESERVED_PREFIXES = ("to_", "hb_", "left_", "rival_left_")
# Whether the last mover wins, for each name that `winner` may give. `player` is the one who would move next.
_WINNERS = {"last": TRUE, "other": FALSE, "first": op("==", Name("player"), 2), "second": op("==", Name("player"), 1)}


def check_names(written: Iterable[str], place: str) -> list[str]:
    """The names in lower case, if they are free and distinct."""
    checked: list[str] = []
    for spelling in written:
        name = spelling.lower()
        if not re.fullmatch(r"[A-Za-z]\w{0,39}", spelling, re.ASCII):
            raise InputError(f"{place}: '{spelling}' is not a name; use up to 40 Latin letters, digits and _")
        if name in (*RESERVED, "true", "false") or name.startswith(RESERVED_PREFIXES) or keyword.iskeyword(name):
            raise InputError(f"{place}: '{spelling}' is a reserved word; choose another name")
        if name in checked:
            raise InputError(f"{place}: the name '{spelling}' is used twice (names ignore letter case)")
        checked.append(name)
    return checked


def lower_game(spec: GameSpec, parameters: Scope, unknowns: Iterable[str], values: Box | None = None) -> Game:
    """A parameter is a Const, or its own Name if it is to become a field. So does an unknown that the rules name."""
    heaps = spec.heaps or (() if spec.numbers else ("s",))
    own = check_names([*parameters, *heaps, *spec.numbers, *spec.memory], "game")[len(parameters) :]
    heap_names, targets = own[: len(heaps)], own[: len(heaps) + len(spec.numbers)]
    if not 0 < len(spec.moves) <= limits.MOVES:
        raise InputError(f'game.moves: give from 1 to {limits.MOVES} moves, as in ["+1", "*2"]')
    if len(own) > limits.FIELDS:
        raise LimitError(f"game: more than the limit of {limits.FIELDS} fields")
    move_specs = [MoveSpec(move) if isinstance(move, str) else move for move in spec.moves]
    stocks = memory.stock_fields(move_specs)
    free = [name for name in unknowns if name not in own]
    visible = [*own, *free, *memory.AUTOMATIC, *(field.name for field in stocks)]
    board = Board({**{name: Name(name) for name in visible}, **parameters}, targets, own)

    written = [move for rule, entry in enumerate(move_specs, 1) for move in spell_out(entry, rule, board)]
    after = {f"to_{name}": Name(f"to_{name}") for name in own}
    guard = TRUE if spec.when is None else Parser(spec.when, "game.when", {**board.scope, **after}).condition()
    domain: Box = dict.fromkeys(heap_names, (0, limits.INT_MAX))
    guarded = [_guarded(move, guard, domain) for move in written]
    numbered = memory.restrict(guarded, move_specs, spec.no_repeat, values or {})

    end = FALSE if spec.end is None else Parser(spec.end, "game.end", board.scope).condition()
    if names(end) & set(free) and names(end) <= {*free, *parameters}:
        raise InputError(
            f"game.end: '{spec.end}' names no heap, so play cannot change it; the heaps are {', '.join(targets)}"
        )
    winner = _winner(spec.winner, board.scope)
    stuck_loses = {"loses": TRUE, "wins": FALSE, "ends": winner}[spec.no_move or ("loses" if spec.end else "ends")]
    used = names(end, winner, *(expr for _, move in numbered for expr in move.expressions()))
    kept = [*memory.automatic_fields(used, max(number for number, _ in numbered)), *stocks]
    initial = [
        Parser(str(value), f"game.memory.{name}", parameters).expression() for name, value in spec.memory.items()
    ]
    fields = (
        *(Field(name, "parameter") for name, value in parameters.items() if not isinstance(value, Const)),
        *(Field(name, "unknown") for name in free if name in used),
        *(Field(name, "heap", 0) if name in heap_names else Field(name, "number") for name in targets),
        *(Field(name, "memory", initial=value) for name, value in zip(own[len(targets) :], initial, strict=True)),
        *kept,
    )
    if len(fields) > limits.FIELDS or len(numbered) > limits.MOVES:
        raise LimitError(f"game: spelled out, it is over the limit of {limits.FIELDS} fields or {limits.MOVES} moves")
    moves = tuple(memory.remember(number, move, [field.name for field in kept]) for number, move in numbered)
    return Game(fields, moves, end, winner, stuck_loses, spec.losing_move_counts)


def _guarded(move: Move, guard: Expr, heaps: Box) -> Move:
    """With the guard of all moves, and the rule that no heap goes negative."""
    bounds = Bounds(heaps | ({AMOUNT: (Bounds(heaps)(move.amounts[0])[0], limits.INT_MAX)} if move.amounts else {}))
    floors = [op(">=", Name(f"to_{name}"), 0) for name, value in move.assigns if name in heaps and bounds(value)[0] < 0]
    when, allowed = split_guard(guard)
    return replace(move, when=all_of(when, move.when), allowed=all_of(*floors, move.allowed, allowed))


def _winner(text: str, scope: Scope) -> Expr:
    markers: dict[str, Expr] = {name: Name(f"hb_{name}") for name in _WINNERS}

    def judged(expr: Expr) -> Expr:
        if isinstance(expr, Op) and expr.op == "if" and not names(expr.args[0]) & names(*markers.values()):
            return op("if", expr.args[0], judged(expr.args[1]), judged(expr.args[2]))
        if expr not in markers.values():
            raise InputError(
                'game.winner: must be "last", "other", "first" or "second", or a choice such as'
                ' "last if s <= 79 else other"'
            )
        return next(_WINNERS[name] for name, marker in markers.items() if marker == expr)

    return judged(Parser(text, "game.winner", {**scope, **markers}).expression())
