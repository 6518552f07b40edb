"""One entry of `moves` in a statement: its action, its guard and its limits."""

from typing import NamedTuple, assert_never

from heapbase.language.morphology import Case, cardinal, counted, listed, noun_after
from heapbase.language.writing import actions
from heapbase.language.writing.conditions import holds
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.formulas import point
from heapbase.language.writing.scene import FROM, IN, INTO, Scene, WhichHeap
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, all_of, names, op, operands, substitute
from heapbase_builder.rules.game import AMOUNT
from heapbase_builder.rules.model import (
    ANY_AMOUNT,
    HEAP,
    Add,
    AmountRange,
    HeapAction,
    HeapChoice,
    MoveRule,
    MoveTime,
    Multiply,
    Pass,
    Take,
    UseLimit,
    needs_of,
    new_size,
)
from heapbase_builder.rules.moves import spell_out


class WordedMove(NamedTuple):
    """One item of a statement's list of moves.

    `steps` is the heap and the signed amounts of a move that only adds or takes, with no guard and no limit.
    `choice`: the entry stands for several different moves. `notation`: it is written with coordinates.
    """

    text: str
    steps: tuple[WhichHeap, list[int]] | None = None
    choice: bool = False
    notation: bool = False


def word_guard(guard: Expr, scene: Scene, place: str, move: str = "хода") -> str:
    """What follows «если». `move` names the move, after «после»."""
    results: dict[Expr, Expr] = {Name(f"to_{name}"): Name(name) for name in (*scene.fields, "heap")}
    before: list[Expr] = []
    after: list[Expr] = []
    for part in operands("and", guard):
        named = {Name(name) for name in names(part) - scene.letters.keys()}
        if named & results.keys() and not named <= results.keys():
            raise UnwordableError(place, Message("writing.before_and_after"))
        (after if named & results.keys() else before).append(part)
    if before and after and any(isinstance(part, Op) and part.op == "or" for part in (*before, *after)):
        raise UnwordableError(place, Message("writing.and_with_or"))
    clauses = [holds(all_of(*before), scene, place)] if before else []
    if after:
        clauses.append(f"после {move} {holds(substitute(all_of(*after), results), scene, place)}")
    return ", а ".join(clauses)


def word_uses(uses: UseLimit) -> str:
    """«не более двух раз за игру на двоих»"""
    times = f"{cardinal(uses.count, Case.GENITIVE)} {noun_after(uses.count, 'раз', Case.GENITIVE)}"
    return f"не более {times} за игру" if uses.each else f"не более {times} за игру на двоих"


def word_turn(turn: MoveTime) -> str:
    match turn:
        case MoveTime.FIRST:
            return "только самым первым ходом игры"
        case MoveTime.LATER:
            return "кроме самого первого хода игры"
        case _:
            assert_never(turn)


def word_entry(move: MoveRule, scene: Scene, place: str) -> WordedMove:
    """One item of the list of moves, for a `move` in its plain form."""
    limits = _limits_in_brackets(move)
    on = _heap_of(move, scene)
    if on is None or not isinstance(move.action, HeapAction | Pass):
        return _of_fields(move, limits, scene, place)
    guard = all_of(needs_of(move.action), move.when)
    if on is HeapChoice.ALL and guard != TRUE:
        raise UnwordableError(place, Message("writing.guard_on_all"))
    text, guard = _action(move.action, move.amounts, guard, on, scene, place)
    if guard != TRUE:
        text += f", если {word_guard(guard, scene, place)}"
    if isinstance(move.otherwise, HeapAction | Pass):
        if needs_of(move.otherwise) != TRUE:
            raise UnwordableError(place, Message("writing.exact_otherwise"))
        text += f", а иначе {_action(move.otherwise, None, TRUE, HEAP, scene, place)[0]}"
    amount = None if isinstance(move.action, Pass) else actions.step(new_size(move.action))
    is_bare = guard == TRUE and not limits and not move.otherwise and on is not HeapChoice.ALL
    has_choice = move.otherwise is not None or (isinstance(on, HeapChoice) and on is not HeapChoice.ALL)
    return WordedMove(text + limits, (on, [amount]) if amount and is_bare else None, choice=has_choice)


def _limits_in_brackets(move: MoveRule) -> str:
    """When the move may be made, and how often."""
    notes = [word_turn(move.turn)] if move.turn else []
    if move.uses:
        notes.append(f"каждый игрок — {word_uses(move.uses)}" if move.uses.each else word_uses(move.uses))
    return f" ({'; '.join(notes)})" if notes else ""


def _heap_of(move: MoveRule, scene: Scene) -> WhichHeap | None:
    """The heap that a move changes; None if it must be told field by field."""
    halves = [move.action] if move.otherwise is None else [move.action, move.otherwise]
    if scene.plane or not move.chooses_heap:
        return None
    if isinstance(move.on, HeapChoice):
        return move.on if all(isinstance(half, HeapAction) for half in halves) else None
    is_one_heap = len(move.on) == 1 and all(isinstance(half, HeapAction | Pass) for half in halves)
    return scene.numbered(move.on[0]) if is_one_heap else None


def _action(
    action: HeapAction | Pass, amounts: AmountRange | None, guard: Expr, on: WhichHeap, scene: Scene, place: str
) -> tuple[str, Expr]:
    """The words, and what they leave unsaid of the guard."""
    if isinstance(action, Pass) and not amounts:
        return "пропустить ход", guard
    if isinstance(action, HeapAction) and not amounts:
        return actions.change(action, guard, on, scene, place), guard
    is_divisor = guard == op("==", op("%", HEAP, ANY_AMOUNT), 0)
    match action, amounts, guard:
        case Add(Name("hb_k")) | Take(Name("hb_k")), AmountRange(Const(1 | 2 as least), high), _ if (
            is_divisor and high in (HEAP, op("-", HEAP, 1))
        ):
            barred = ["1"] if least == 2 else []
            if high != HEAP:
                barred.append("самого этого числа")
            amount = "количество камней, равное любому делителю числа камней в ней"
            but = f" (кроме {listed(barred, 'и')})" if barred else ""
            return actions.shift(isinstance(action, Add), amount + but, on, scene), TRUE
        case Add(Name("hb_k")) | Take(Name("hb_k")), AmountRange(low, high), _ if AMOUNT not in names(guard):
            return actions.ranged(isinstance(action, Add), (low, high), on, scene, place), guard
        case Multiply(Name("hb_k")), AmountRange(Const(2), Const(most)), Op("<=", (gain, Const(limit))) if (
            gain in (op("-", Name("to_heap"), HEAP), op("*", HEAP, op("-", ANY_AMOUNT, 1))) and most > limit > 0
        ):
            count = f"число камней {scene.heap(on, IN)}"
            return f"увеличить {count} в любое целое число раз, но не больше чем на {counted(limit, 'камень')}", TRUE
    raise UnwordableError(place, Message("writing.ranged_move"))


def _of_fields(rule: MoveRule, limits: str, scene: Scene, place: str) -> WordedMove:
    """A pass, a transfer, or a formula for each field."""
    moves = list(spell_out(rule, 0, scene.fields))
    guard = all_of(moves[0].when, moves[0].allowed)
    if any(move.amounts or all_of(move.when, move.allowed) != guard for move in moves):
        raise UnwordableError(place, Message("writing.move"))
    condition = ("" if guard == TRUE else f", если {word_guard(guard, scene, place)}") + limits
    if not any(move.assigns for move in moves):
        return WordedMove("пропустить ход" + condition)
    steps = {actions.step(substitute(value, {Name(name): HEAP})) or 0: name for name, value in moves[0].assigns}
    if not scene.plane and len(moves) == 1 and len(moves[0].assigns) == len(steps) == 2 and sum(steps) == 0:
        source, goal = (scene.numbered(steps[amount]) for amount in sorted(steps))
        way = f"{scene.heap(source, FROM)} {scene.heap(goal, INTO).removesuffix(' кучу')}"
        return WordedMove(f"переложить {actions.stones([max(steps)])} {way}{condition}")
    letters = scene.coordinates | scene.letters
    here = point(map(Name, scene.fields), letters, place)
    there = listed([point(map(move.result, scene.fields), letters, place) for move in moves], "или")
    if scene.plane:
        return WordedMove(f"переместить фишку из точки {here} в точку {there}{condition}", choice=len(moves) > 1)
    return WordedMove(f"заменить позицию {here} на {there}{condition}", choice=len(moves) > 1, notation=True)
