"""The list of moves, and the rules that hold for all of them."""

from typing import assert_never

from msgspec.structs import replace

from heapbase.language.morphology import capital, listed
from heapbase.language.writing import actions
from heapbase.language.writing.entries import WordedMove, word_entry, word_guard, word_uses
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.scene import Scene
from heapbase.language.writing.traits import Traits
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, any_of, op, operands
from heapbase_builder.rules.model import (
    Add,
    Divide,
    GameRules,
    HeapChoice,
    MoveRule,
    Multiply,
    NoRepeat,
    Pass,
    Seat,
    Take,
    needs_of,
)
from heapbase_builder.rules.plain import each_amount, plain_move

_ITEMS = "абвгдежзик"
_MOST_IN_A_ROW = 3


def word_moves(rules: GameRules, scene: Scene, traits: Traits) -> list[str]:
    """The sentences of a statement that list the moves and their limits."""
    moves = _plain_moves(rules)
    groups, limits = _entries_and_limits(moves, scene)
    entries = [entry for group in groups.values() for entry in group]
    if rules.no_repeat and set(groups) != {None}:
        raise UnwordableError("game.no_repeat", Message("writing.repeat_of_own_move"))
    # Under a ban on repeats, the reader must be told which moves are the same.
    by_item = bool(rules.no_repeat) and _may_be_confused(entries)
    sentences = [_notation(scene)] if any(entry.notation for entry in entries) else []
    for player in (None, *Seat):
        if group := groups.get(player):
            texts = [entry.text for entry in group] if rules.no_repeat else _merged(group, scene)
            sentences.append(_list(_lead(player, scene, has_common_moves=None in groups), texts, by_item))
    sentences += limits
    sentences += _common_rules(rules, [move for _, move in moves], scene, traits)
    if by_item:
        sentences.append("Одинаковыми считаются ходы из одного пункта списка.")
    return sentences


def _entries_and_limits(
    moves: list[tuple[str, MoveRule]], scene: Scene
) -> tuple[dict[Seat | None, list[WordedMove]], list[str]]:
    """The worded moves by whose they are, and a sentence for each limit of uses that can be told after the list."""
    groups: dict[Seat | None, list[WordedMove]] = {}
    limits = []
    for place, move in moves:
        if move.uses and _is_known_by_its_action(move, [each for _, each in moves]):
            entry = word_entry(replace(move, uses=None), scene, place)
            may = "каждый игрок может" if move.uses.each else "можно"
            limits.append(f"{capital(entry.text)} {may} {word_uses(move.uses)}.")
        else:
            entry = word_entry(move, scene, place)
        groups.setdefault(move.player, []).append(entry)
    return groups, limits


def _may_be_confused(entries: list[WordedMove]) -> bool:
    """Whether an entry leaves a choice, or two are worded alike."""
    return any(entry.choice for entry in entries) or len({entry.text for entry in entries}) < len(entries)


def _lead(player: Seat | None, scene: Scene, *, has_common_moves: bool) -> str:
    if player is None:
        return "На своём ходу игрок может"
    who = scene.players[player - 1]
    return f"Кроме того, {who} может" if has_common_moves else f"На своём ходу {who} может"


def _common_rules(rules: GameRules, moves: list[MoveRule], scene: Scene, traits: Traits) -> list[str]:
    sentences = []
    if any(move.on in (HeapChoice.LARGER, HeapChoice.SMALLER) for move in moves):
        tie = "камней в кучах поровну" if len(scene.fields) == 2 else "подходящих куч несколько"
        sentences.append(f"Если {tie}, ход можно сделать в любой из них.")
    if traits.can_overdraw:
        sentences.append("Убрать из кучи больше камней, чем в ней есть, нельзя.")
    sentences += [_common_guard(guard, scene) for guard in operands("and", rules.when) if guard != TRUE]
    if rules.no_repeat:
        sentences.append(_ban(rules.no_repeat))
    return sentences


def _plain_moves(rules: GameRules) -> list[tuple[str, MoveRule]]:
    """Those that can be made, each with its place in the task. Under `no_repeat` each amount is a move of its own."""
    moves: list[tuple[str, MoveRule]] = []
    for number, rule in enumerate(rules.moves, 1):
        place = Message("rules.move", number=number)
        if rules.no_repeat and rule.amounts and (rule.uses or rule.turn):
            raise UnwordableError(place, Message("writing.shared_limit"))
        plain = (plain_move(move, rules) for move in (each_amount(rule) if rules.no_repeat else [rule]))
        moves += [(place, move) for move in plain if move]
    if not moves:
        raise UnwordableError("game.moves", Message("writing.no_moves"))
    return moves


def _ban(no_repeat: NoRepeat) -> str:
    match no_repeat:
        case NoRepeat.OPPONENT:
            return "Повторять ход, только что сделанный соперником, запрещено."
        case NoRepeat.OWN:
            return "Повторять свой предыдущий ход запрещено."
        case NoRepeat.BOTH:
            return "Запрещено повторять последний ход соперника и свой предыдущий ход."
        case _:
            assert_never(no_repeat)


def _is_known_by_its_action(move: MoveRule, moves: list[MoveRule]) -> bool:
    """Whether a later sentence can speak of it: it has no conditions, and no other move does the same."""
    simple = set()
    for each in moves:
        match each.action:
            case Pass() | Add(Const()) | Take(Const()) | Multiply(Const()) | Divide(Const()) if not each.otherwise:
                simple.add(each.action)
    is_free = move.when == needs_of(move.action) == TRUE and not (move.player or move.turn)
    return is_free and len(simple) == len(moves)


def word_labelled(labels: tuple[str, ...], rules: GameRules, scene: Scene, place: str) -> str:
    """«добавить в кучу 2 или 4 камня»: the moves that a question chooses."""
    named = [(at, move) for at, move in _plain_moves(replace(rules, no_repeat=None)) if move.label in labels]
    entries = [word_entry(move, scene, at) for at, move in named]
    if {move.label for _, move in named} != set(labels) or any("," in entry.text for entry in entries):
        raise UnwordableError(place, Message("writing.chosen_moves"))
    return listed(_merged(entries, scene), "либо")


def _notation(scene: Scene) -> str:
    letters = list(scene.coordinates.values())
    return (
        f"Запись ({', '.join(letters)}) обозначает позицию, когда {scene.contents([f'{x} камней' for x in letters])}."
    )


def _merged(entries: list[WordedMove], scene: Scene) -> list[str]:
    """Neighbours that differ only in the amount share a verb."""
    merged: list[WordedMove] = []
    for entry in entries:
        last = merged[-1].steps if merged else None
        if last and entry.steps and last[0] == entry.steps[0] and last[1][0] * entry.steps[1][0] > 0:
            on, amounts = last[0], list(dict.fromkeys(last[1] + entry.steps[1]))
            text = actions.shift(amounts[0] > 0, actions.stones([abs(amount) for amount in amounts]), on, scene)
            merged[-1] = WordedMove(text, (on, amounts))
        else:
            merged.append(entry)
    return [entry.text for entry in merged]


def _list(lead: str, texts: list[str], by_item: bool) -> str:
    tangled = len(texts) > _MOST_IN_A_ROW or any(
        sign in text for text in texts[:-1] for sign in (", если", "(", "сколько")
    )
    if not by_item and (len(texts) == 1 or not (tangled or ", если" in texts[-1] or "(" in texts[-1])):
        return f"{lead} {listed(texts, 'либо' if any(' или ' in text for text in texts) else 'или')}."
    marks = _ITEMS if len(texts) <= len(_ITEMS) else range(1, len(texts) + 1)
    items = "; ".join(f"{mark}) {text}" for mark, text in zip(marks, texts, strict=False))
    return f"{lead} выполнить одно из действий: {items}."


def _common_guard(guard: Expr, scene: Scene) -> str:
    if not scene.plane and guard == any_of(*(op("!=", Name(f"to_{name}"), Name(name)) for name in scene.fields)):
        return "Каждый ход должен изменять число камней."
    return f"Ход разрешён, только если {word_guard(guard, scene, 'game.when', 'него')}."
