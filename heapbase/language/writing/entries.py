"""One entry of `moves` in words: its action, its guard and its limits."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from heapbase.language.writing import actions
from heapbase.language.writing.conditions import holds
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.formulas import point
from heapbase.language.writing.russian import STONE, TIME, cardinal, listed
from heapbase.language.writing.scene import Scene
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, all_of, names, op, operands, substitute
from heapbase_builder.rules.game import AMOUNT, Move
from heapbase_builder.rules.moves import spell_out
from heapbase_builder.rules.parse_game import spelling_of
from heapbase_builder.rules.parser import tidy
from heapbase_builder.rules.spec import MoveSpec

_HEAP, _OTHER, _AMOUNT = Name("heap"), Name("other"), Name(AMOUNT)
_TURNS = {None: "", "first": "только самым первым ходом игры", "later": "кроме самого первого хода игры"}


class Entry(NamedTuple):
    """`steps` is the heap and the signed amounts of a move that only adds or takes, with no guard and no limit.

    `choice`: the entry stands for several different moves. `notation`: it is written with coordinates.
    """

    text: str
    steps: tuple[str, list[int]] | None = None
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
            raise UnwordableError(place, "a guard that compares the positions before and after a move")
        (after if named & results.keys() else before).append(part)
    if before and after and any(isinstance(part, Op) and part.op == "or" for part in (*before, *after)):
        raise UnwordableError(place, "a mix of 'and' and 'or'")
    clauses = [holds(all_of(*before), scene, place)] if before else []
    if after:
        clauses.append(f"после {move} {holds(substitute(all_of(*after), results), scene, place)}")
    return ", а ".join(clauses)


def word_entry(spec: MoveSpec, rule: int, scene: Scene, each_amount: bool) -> Iterator[Entry]:
    """One Entry, or with `each_amount` one for each amount of a ranged move."""
    place, limits = f"move {rule}", _limits(spec, rule)
    if tidy(spec.otherwise or "").lower().startswith("/exact:"):
        raise UnwordableError(place, "an exact division as the other half of an either-or move")
    on, moves = _spelled(spec, rule, scene)
    first = moves[0]
    if each_amount and first.amounts:
        low, high = (end.value for end in first.amounts if isinstance(end, Const))
        if limits:
            raise UnwordableError(place, "a limit that the amounts of a range share, under `no_repeat`,")
        for amount in range(low, high + 1):
            yield _entry(on, [_with(move, {_AMOUNT: Const(amount)}, ranged=False) for move in moves], "", scene, place)
    else:
        yield _entry(on, moves, limits, scene, place)


def _with(move: Move, replacements: dict[Expr, Expr], ranged: bool = True) -> Move:
    assigns = tuple((name, substitute(value, replacements)) for name, value in move.assigns)
    low, high = (substitute(end, replacements) for end in move.amounts or (TRUE, TRUE))
    when, allowed = (substitute(guard, replacements) for guard in (move.when, move.allowed))
    amounts = (low, high) if ranged and move.amounts else None
    return replace(move, assigns=assigns, when=when, allowed=allowed, amounts=amounts)


def _spelled(spec: MoveSpec, rule: int, scene: Scene) -> tuple[str | None, list[Move]]:
    """The heap that the entry changes, and its moves in terms of `heap`; or None, and its moves in terms of fields."""
    fields, parsed = list(scene.fields), scene.rules.moves[rule - 1]
    on = spec.on.lower() if isinstance(spec.on, str) else spec.on[0].lower() if len(spec.on) == 1 else None
    if on is None and {name.lower() for name in spec.on} == set(fields):
        on = "any"
    short = [tidy(text)[0] in "+-*/%=" for text in (spec.do, spec.otherwise) if text is not None]
    if scene.kind == "heaps" and not scene.single and all(short) and on in ("any", "all", "larger", "smaller"):
        heaps = ["heap", "other"] if len(fields) == 2 else ["heap"]
        return on, list(spell_out(replace(parsed, on=("heap",)), rule, heaps, spelling_of(spec)))
    moves = list(spell_out(parsed, rule, fields, spelling_of(spec)))
    changed = {name for move in moves for name, _ in move.assigns}
    if scene.kind == "plane" or len(changed) != 1:
        return None, moves
    (field,) = changed
    if len(moves) > 1 + (spec.otherwise is not None):
        raise UnwordableError(f"move {rule}", "this choice of heaps")
    others: dict[Expr, Expr] = {Name(name): _OTHER for name in fields if name != field and len(fields) == 2}
    generic = [_with(move, {Name(field): _HEAP, Name(f"to_{field}"): Name("to_heap"), **others}) for move in moves]
    renamed = [replace(move, assigns=tuple(("heap", value) for _, value in move.assigns)) for move in generic]
    return scene.numbered(field), renamed


def word_uses(spec: MoveSpec, rule: int) -> str:
    """«не более двух раз за игру на двоих»; empty for a move with no such limit."""
    uses, whose = (spec.uses_each, "") if spec.uses is None else (spec.uses, " на двоих")
    if uses == 0:
        raise UnwordableError(f"move {rule}", "a move that may never be made")
    return f"не более {cardinal(uses, 'genitive')} {TIME.after(uses, 'genitive')} за игру{whose}" if uses else ""


def _limits(spec: MoveSpec, rule: int) -> str:
    uses = ("каждый игрок — " if spec.uses_each else "") + word_uses(spec, rule)
    notes = "; ".join(filter(None, (_TURNS[spec.turn], uses)))
    return f" ({notes})" if notes else ""


def _entry(on: str | None, moves: list[Move], limits: str, scene: Scene, place: str) -> Entry:
    first = moves[0]
    guard = all_of(first.when, first.allowed)
    if on is None:
        return _of_fields(moves, guard, limits, scene, place)
    if on == "all" and guard != TRUE:
        raise UnwordableError(place, "a guard on a move of all heaps at once")
    text, guard = _action(first, guard, on, scene, place)
    if guard != TRUE:
        text += f", если {word_guard(guard, scene, place)}"
    if len(moves) > 1:
        text += f", а иначе {_action(moves[1], TRUE, 'heap', scene, place)[0]}"
    amount = actions.step(first.result("heap"))
    steps = (on, [amount]) if amount and guard == TRUE and not limits and on != "all" else None
    return Entry(text + limits, steps, choice=len(moves) > 1 or (not scene.single and on[0] != "#" and on != "all"))


def _action(move: Move, guard: Expr, on: str, scene: Scene, place: str) -> tuple[str, Expr]:
    """The words, and what they leave unsaid of the guard."""
    value, parts = move.result("heap"), operands("and", guard)
    if not move.assigns:
        return "пропустить ход", guard
    if not move.amounts:
        found = actions.scaling(value)
        whole = bool(found and op("==", op("%", _HEAP, found[0].denominator), 0) in parts)
        return actions.change(value, on, scene, place, whole), guard
    match value, move.amounts, guard:
        case Op("+" | "-" as sign, (Name("heap"), Name("hb_k"))), (Const(1 | 2 as least), high), Op("==") if (
            guard == op("==", op("%", _HEAP, _AMOUNT), 0) and high in (_HEAP, op("-", _HEAP, 1)) and on != "all"
        ):
            barred = [*(["1"] if least == 2 else []), *(["самого этого числа"] if high != _HEAP else [])]
            amount = "количество камней, равное любому делителю числа камней в ней"
            but = f" (кроме {listed(barred, 'и')})" if barred else ""
            return actions.shift(sign == "+", amount + but, on, scene), TRUE
        case Op("+" | "-" as sign, (Name("heap"), Name("hb_k"))), amounts, _ if AMOUNT not in names(guard):
            return actions.ranged(sign == "+", amounts, on, scene, place), guard
        case Op("*", (Name("heap"), Name("hb_k"))), (Const(2), Const(most)), Op("<=", (gain, Const(limit))) if (
            gain in (op("-", Name("to_heap"), _HEAP), op("*", _HEAP, op("-", _AMOUNT, 1))) and most > limit > 0
        ):
            count = f"число камней {scene.heap(on, 'in')}"
            return f"увеличить {count} в любое целое число раз, но не больше чем на {STONE.count(limit)}", TRUE
    raise UnwordableError(place, "this ranged move")


def _of_fields(moves: list[Move], guard: Expr, limits: str, scene: Scene, place: str) -> Entry:
    """A pass, a transfer, or a formula for each field."""
    if any(move.amounts or all_of(move.when, move.allowed) != guard for move in moves):
        raise UnwordableError(place, "this move")
    condition = ("" if guard == TRUE else f", если {word_guard(guard, scene, place)}") + limits
    if not any(move.assigns for move in moves):
        return Entry("пропустить ход" + condition)
    steps = {actions.step(substitute(value, {Name(name): _HEAP})) or 0: name for name, value in moves[0].assigns}
    if scene.kind == "heaps" and len(moves) == 1 and len(moves[0].assigns) == len(steps) == 2 and sum(steps) == 0:
        source, goal = (scene.numbered(steps[amount]) for amount in sorted(steps))
        way = f"{scene.heap(source, 'from')} {scene.heap(goal, 'into').removesuffix(' кучу')}"
        return Entry(f"переложить {actions.stones([max(steps)])} {way}{condition}")
    letters = scene.coordinates | scene.letters
    here = point(map(Name, scene.fields), letters, place)
    there = listed([point(map(move.result, scene.fields), letters, place) for move in moves], "или")
    if scene.kind == "plane":
        return Entry(f"переместить фишку из точки {here} в точку {there}{condition}", choice=len(moves) > 1)
    return Entry(f"заменить позицию {here} на {there}{condition}", choice=len(moves) > 1, notation=True)
