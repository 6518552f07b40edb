"""The list of moves, and the rules that hold for all of them."""

import re

from heapbase.language.writing import actions
from heapbase.language.writing.entries import Entry, word_entry, word_guard, word_uses
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.russian import PLAYERS, listed
from heapbase.language.writing.scene import Scene
from heapbase.language.writing.traits import Traits
from heapbase_builder.rules.expressions import TRUE, Expr, Name, any_of, op, operands
from heapbase_builder.rules.parser import Parser, tidy
from heapbase_builder.rules.spec import GameSpec, MoveSpec

_ITEMS = "абвгдежзик"
_MOST_IN_A_ROW = 3
_NO_REPEAT = {
    "opponent": "Повторять ход, только что сделанный соперником, запрещено.",
    "own": "Повторять свой предыдущий ход запрещено.",
    "both": "Запрещено повторять последний ход соперника и свой предыдущий ход.",
}


def _specs(game: GameSpec) -> list[MoveSpec]:
    return [MoveSpec(move) if isinstance(move, str) else move for move in game.moves]


def word_moves(game: GameSpec, scene: Scene, traits: Traits) -> list[str]:
    """Sentences."""
    specs = _specs(game)
    groups: dict[int | None, list[Entry]] = {}
    limits = []
    for rule, spec in enumerate(specs, 1):
        if (uses := word_uses(spec, rule)) and _is_known_by_its_action(spec, specs):
            may, spec = "каждый игрок может" if spec.uses_each else "можно", MoveSpec(spec.do, spec.on)
            action = next(word_entry(spec, rule, scene, each_amount=False)).text
            limits.append(f"{action[0].upper()}{action[1:]} {may} {uses}.")
        groups.setdefault(spec.player, []).extend(word_entry(spec, rule, scene, each_amount=bool(game.no_repeat)))
    entries = [entry for group in groups.values() for entry in group]
    if game.no_repeat and set(groups) != {None}:
        raise UnwordableError("game.no_repeat", "a ban on repeating moves that only one player has")
    # Under a ban on repeats, the reader must be told which moves are the same.
    by_item = bool(game.no_repeat) and (any(e.choice for e in entries) or len({e.text for e in entries}) < len(entries))
    sentences = [_notation(scene)] if any(entry.notation for entry in entries) else []
    for player in (None, 1, 2):
        if group := groups.get(player):
            who = "игрок" if player is None else PLAYERS[player - 1].name
            lead = f"Кроме того, {who} может" if player and None in groups else f"На своём ходу {who} может"
            texts = [entry.text for entry in group] if game.no_repeat else _merged(group, scene)
            sentences.append(_list(lead, texts, by_item))
    sentences += limits
    if not scene.single and any(
        isinstance(spec.on, str) and spec.on.lower() in ("larger", "smaller") for spec in specs
    ):
        tie = "камней в кучах поровну" if len(scene.fields) == 2 else "подходящих куч несколько"
        sentences.append(f"Если {tie}, ход можно сделать в любой из них.")
    if traits.can_overdraw:
        sentences.append("Убрать из кучи больше камней, чем в ней есть, нельзя.")
    sentences += _common_guards(game.when, scene)
    if game.no_repeat:
        sentences.append(_NO_REPEAT[game.no_repeat])
    if by_item:
        sentences.append("Одинаковыми считаются ходы из одного пункта списка.")
    return sentences


def _is_known_by_its_action(spec: MoveSpec, specs: list[MoveSpec]) -> bool:
    """Whether a later sentence can speak of it: it has no conditions, and no other move does the same."""
    actions_written = [tidy(each.do).replace(" ", "") for each in specs if not each.otherwise]
    simple = {action for action in actions_written if re.fullmatch(r"pass|([-+*]|//|/up:)[1-9]\d*", action)}
    return len(simple) == len(specs) and not (spec.when or spec.player or spec.turn)


def word_labelled(labels: tuple[str, ...], game: GameSpec, scene: Scene, place: str) -> str:
    """«добавить в кучу 2 или 4 камня»: the moves that a question chooses."""
    named = [(rule, spec) for rule, spec in enumerate(_specs(game), 1) if (spec.label or tidy(spec.do)) in labels]
    entries = [entry for rule, spec in named for entry in word_entry(spec, rule, scene, each_amount=False)]
    if {spec.label or tidy(spec.do) for _, spec in named} != set(labels) or any("," in e.text for e in entries):
        raise UnwordableError(place, "this choice of moves")
    return listed(_merged(entries, scene), "либо")


def _notation(scene: Scene) -> str:
    letters = list(scene.coordinates.values())
    return (
        f"Запись ({', '.join(letters)}) обозначает позицию, когда {scene.contents([f'{x} камней' for x in letters])}."
    )


def _merged(entries: list[Entry], scene: Scene) -> list[str]:
    """Neighbours that differ only in the amount share a verb."""
    merged: list[Entry] = []
    for entry in entries:
        last = merged[-1].steps if merged else None
        if last and entry.steps and last[0] == entry.steps[0] and last[1][0] * entry.steps[1][0] > 0:
            on, amounts = last[0], list(dict.fromkeys(last[1] + entry.steps[1]))
            text = actions.shift(amounts[0] > 0, actions.stones([abs(amount) for amount in amounts]), on, scene)
            merged[-1] = Entry(text, (on, amounts))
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


def _common_guards(text: str | None, scene: Scene) -> list[str]:
    if text is None:
        return []
    scope = {**scene.scope, **{f"to_{name}": Name(f"to_{name}") for name in scene.fields}}
    changes = any_of(*(op("!=", Name(f"to_{name}"), Name(name)) for name in scene.fields))

    def worded(guard: Expr) -> str:
        if guard == changes and scene.kind == "heaps":
            return "Каждый ход должен изменять число камней."
        return f"Ход разрешён, только если {word_guard(guard, scene, 'game.when', 'него')}."

    return [worded(guard) for guard in operands("and", Parser(text, "game.when", scope).condition()) if guard != TRUE]
