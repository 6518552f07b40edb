"""What is played with, and the names for its parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.russian import cardinal, ordinal, preposition
from heapbase_builder.rules.expressions import Expr, Name
from heapbase_builder.rules.model import GameRules
from heapbase_builder.rules.parser import parse_range
from heapbase_builder.rules.task import Task

_MOST_HEAPS = 6
_COORDINATES = "xyzuvw"
# The heap of a move, in the accusative, and in the genitive or the prepositional.
_CHOSEN = {
    "any": ("одну из куч", "одной из куч"),
    "all": ("каждую кучу", "каждой {}"),
    "larger": ("большую из куч", "большей из куч"),
    "smaller": ("меньшую из куч", "меньшей из куч"),
    "largest": ("наибольшую кучу", "наибольшей {}"),
    "smallest": ("наименьшую кучу", "наименьшей {}"),
    "heap": ("эту кучу", "этой {}"),
    "other": ("другую кучу", "другой {}"),
}


@dataclass(frozen=True)
class Scene:
    """Heaps of stones, or a token on a plane.

    `scope` gives the meaning of every name in the rules, and `letters` the spelling of every unknown.
    """

    kind: Literal["heaps", "plane"]
    fields: tuple[str, ...]
    scope: dict[str, Expr]
    letters: dict[str, str]
    rules: GameRules

    @property
    def single(self) -> bool:
        return len(self.fields) == 1

    @property
    def coordinates(self) -> dict[str, str]:
        """The letter of each field in a formula."""
        return dict(zip(self.fields, _COORDINATES, strict=False))

    def heap(self, which: str, word: Literal["into", "from", "in"]) -> str:
        """«в первую кучу», «из одной из куч», «в каждой куче». `which` is "#1" for the first, or a key of _CHOSEN."""
        if self.single:
            forms = ("кучу", "{}")
        elif which.startswith("#"):
            forms = (f"{ordinal(int(which[1:]), 'ую')} кучу", f"{ordinal(int(which[1:]), 'ой')} {{}}")
        else:
            superlative = {"larger": "largest", "smaller": "smallest"} if len(self.fields) > 2 else {}
            forms = _CHOSEN[superlative.get(which, which)]
        if word == "from":
            return "из " + forms[1].format("кучи")
        return preposition("в", forms[0] if word == "into" else forms[1].format("куче"))

    def numbered(self, field: str) -> str:
        return f"#{self.fields.index(field) + 1}"

    def contents(self, sizes: Sequence[str]) -> str:
        """«в первой куче 7 камней, во второй — S камней»"""
        first = f"{self.heap('#1', 'in')} {sizes[0]}"
        rest = (f"{preposition('в', ordinal(number, 'ой'))} — {size}" for number, size in enumerate(sizes[1:], 2))
        return ", ".join([first, *rest])

    def introduction(self) -> str:
        if self.kind == "plane":
            return "Перед ними на координатной плоскости стоит фишка."
        if self.single:
            return "Перед ними лежит куча камней."
        count = len(self.fields)
        return f"Перед ними лежат {cardinal(count, feminine=True)} {'кучи' if count < 5 else 'куч'} камней."


def scene_of(task: Task) -> Scene:
    spec = task.spec
    heaps, numbers = task.game.named("heap"), task.game.named("number")
    if spec.game.memory:
        raise UnwordableError("game.memory", "fields of your own")
    if numbers and (heaps or len(numbers) != 2):
        raise UnwordableError("game.numbers", "numbers other than the two coordinates of a token")
    if len(heaps) > _MOST_HEAPS:
        raise UnwordableError("game.heaps", f"more than {_MOST_HEAPS} heaps")
    scope: dict[str, Expr] = {name: Name(name) for name in task.game.names}
    for name, value in spec.parameters.items():
        if name != "constraint":
            low, _ = parse_range(value[0] if isinstance(value, tuple) else value, f"parameters.{name}", scope)
            assert low is not None  # compile_task has checked that it is one number
            scope[name.lower()] = low
    starts = [*([task.start] if task.start else []), *(part.start for part in task.parts())]
    letters = {unknown.key: unknown.name.upper() for start in starts for unknown in start.unknowns}
    letters |= {name: name.upper() for name in task.game.named("unknown")}
    return Scene("plane" if numbers else "heaps", (*heaps, *numbers), scope, letters, task.model.rules)
