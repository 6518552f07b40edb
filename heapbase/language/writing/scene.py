"""What a statement's game is played with, by whom, and the names for its parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from heapbase.language.morphology import Case, Gender, cardinal, inflected, noun_after, ordinal
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.players import Player, players_of
from heapbase_builder.messages import Message
from heapbase_builder.rules.expressions import Name
from heapbase_builder.rules.model import HEAP, HeapChoice
from heapbase_builder.rules.task import Task

_MOST_HEAPS = 6
_COORDINATES = "xyzuvw"
# A heap by a move's choice, by its number from 1, or as HEAP or OTHER_HEAP.
WhichHeap = HeapChoice | int | Name
INTO, FROM, IN = Case.ACCUSATIVE, Case.GENITIVE, Case.PREPOSITIONAL


@dataclass(frozen=True)
class Scene:
    """Heaps of stones, or a token on a `plane`. `letters` gives the spelling of every unknown."""

    plane: bool
    fields: tuple[str, ...]
    letters: dict[str, str]
    players: tuple[Player, Player]

    @property
    def single(self) -> bool:
        return len(self.fields) == 1

    @property
    def coordinates(self) -> dict[str, str]:
        """The letter of each field in a formula."""
        return dict(zip(self.fields, _COORDINATES, strict=False))

    def heap(self, which: WhichHeap, case: Case) -> str:
        """«в первую кучу» (INTO), «из одной из куч» (FROM), «в каждой куче» (IN)"""
        words = inflected("куча", "sing", case) if self.single else self._chosen(which, case)
        return f"из {words}" if case is FROM else _in(words)

    def _chosen(self, which: WhichHeap, case: Case) -> str:
        heap = inflected("куча", "sing", case)
        match which:
            case HeapChoice():
                return chosen(which, case, len(self.fields))
            case int():
                return f"{ordinal(which, case, Gender.FEMININE)} {heap}"
            case Name():
                adjective = "этот" if which == HEAP else "другой"
                return f"{inflected(adjective, 'ADJF', 'sing', Gender.FEMININE, case)} {heap}"
            case _:
                assert_never(which)

    def numbered(self, field: str) -> int:
        return self.fields.index(field) + 1

    def contents(self, sizes: Sequence[str]) -> str:
        """«в первой куче 7 камней, во второй — S камней»"""
        rest = (f"{_in(ordinal(number, IN, Gender.FEMININE))} — {size}" for number, size in enumerate(sizes[1:], 2))
        return ", ".join([f"{self.heap(1, IN)} {sizes[0]}", *rest])

    def introduction(self) -> str:
        if self.plane:
            return "Перед ними на координатной плоскости стоит фишка."
        if self.single:
            return "Перед ними лежит куча камней."
        count = len(self.fields)
        return f"Перед ними лежат {cardinal(count, gender=Gender.FEMININE)} {noun_after(count, 'куча')} камней."


def chosen(choice: HeapChoice, case: Case, count: int, noun: str = "куча", gender: Gender = Gender.FEMININE) -> str:
    """«одну из куч», «каждому числу»: what a move chooses among `count` heaps or numbers."""
    one, of_all = inflected(noun, "sing", case), f"из {inflected(noun, 'plur', Case.GENITIVE)}"
    match choice:
        case HeapChoice.ANY:
            return f"{cardinal(1, case, gender)} {of_all}"
        case HeapChoice.ALL:
            return f"{inflected('каждый', 'ADJF', 'sing', gender, case)} {one}"
        case HeapChoice.LARGER | HeapChoice.SMALLER:
            size = inflected("больший" if choice is HeapChoice.LARGER else "меньший", "ADJF", "sing", gender, case)
            return f"наи{size} {one}" if count > 2 else f"{size} {of_all}"
        case _:
            assert_never(choice)


def _in(phrase: str) -> str:
    """«во второй», but «в первой»."""
    return f"{'во' if phrase.startswith('втор') else 'в'} {phrase}"


def scene_of(task: Task) -> Scene:
    """The setting of a task's statement. Raises UnwordableError if statements have none for such a game."""
    model, rules = task.model, task.model.rules
    if rules.memory:
        raise UnwordableError("game.memory", Message("writing.memory"))
    if rules.numbers and (rules.heaps or len(rules.numbers) != 2):
        raise UnwordableError("game.numbers", Message("writing.numbers"))
    if len(rules.heaps) > _MOST_HEAPS:
        raise UnwordableError("game.heaps", Message("writing.many_heaps", limit=_MOST_HEAPS))
    letters = {unknown.key: unknown.name.upper() for start in model.starts for unknown in start.unknowns}
    letters |= {name: name.upper() for name in task.game.named("unknown")}
    return Scene(bool(rules.numbers), rules.targets, letters, players_of(model))
