"""The list of moves, with their guards and limits."""

import re
from dataclasses import dataclass, replace

from heapbase.wording import actions
from heapbase.wording.actions import HEAP, OTHER
from heapbase.wording.conditions import holds
from heapbase.wording.errors import UnwordableError
from heapbase.wording.russian import PLAYERS, TIME, listed, sentence
from heapbase.wording.scene import Scene
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, all_of, names, op, operands, substitute
from heapbase_builder.rules.game import AMOUNT, Move
from heapbase_builder.rules.moves import Board, spell_out
from heapbase_builder.rules.parser import Parser, tidy
from heapbase_builder.rules.spec import GameSpec, MoveSpec

_ITEMS = "абвгдежзик"
_NO_REPEAT = {
    "opponent": "Повторять ход, только что сделанный соперником, запрещено.",
    "own": "Повторять свой предыдущий ход запрещено.",
    "both": "Запрещено повторять и последний ход соперника, и свой предыдущий ход.",
}


def word_moves(game: GameSpec, scene: Scene) -> list[str]:
    """Sentences."""
    specs = [MoveSpec(move) if isinstance(move, str) else move for move in game.moves]
    items = [_entry(spec, rule, scene) for rule, spec in enumerate(specs, 1)]
    if len(items) <= 3 and not any("," in item for item in items):
        sentences = [f"За один ход разрешается {listed(items, 'или')}."]
    else:
        marks = _ITEMS if len(items) <= len(_ITEMS) else range(1, len(items) + 1)
        marked = "; ".join(f"{mark}) {item}" for mark, item in zip(marks, items, strict=False))
        sentences = [f"За один ход игрок выполняет одно из действий: {marked}."]
    if game.when is not None:
        raise UnwordableError("game.when", "this guard")
    if game.no_repeat:
        sentences.append(_NO_REPEAT[game.no_repeat])
    return sentences


def _entry(spec: MoveSpec, rule: int, scene: Scene) -> str:
    place = f"move {rule}"
    if spec != MoveSpec(spec.do) or scene.kind != "heaps" or tidy(spec.do)[0] not in "+-*/":
        raise UnwordableError(place, "this move")
    move = next(spell_out(spec, rule, Board({**scene.scope, "heap": HEAP}, ["heap"], ["heap"])))
    value = move.result("heap")
    if move.amounts:
        if value not in (op("+", HEAP, Name(AMOUNT)), op("-", HEAP, Name(AMOUNT))):
            raise UnwordableError(place, "this move")
        return actions.ranged(value == op("+", HEAP, Name(AMOUNT)), *move.amounts, "any", scene, place)
    text = actions.change(value, "any", scene, place, exact=move.when != TRUE)
    return text if move.when == TRUE else f"{text}, если {holds(move.when, scene, place)}"
