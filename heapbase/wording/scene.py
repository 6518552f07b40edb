"""What is played with, and the names for its parts."""

from dataclasses import dataclass
from typing import Literal

from heapbase.wording.errors import UnwordableError
from heapbase.wording.russian import cardinal, ordinal, preposition
from heapbase_builder.rules.expressions import Expr, Name
from heapbase_builder.rules.parser import parse_range
from heapbase_builder.rules.task import Task

_MOST_HEAPS = 10
# The heap of a short move: after «добавить в», and after «из» or «в» (where).
_CHOSEN = {
    "any": ("одну из куч", "одной из куч"),
    "all": ("каждую кучу", "каждой {}"),
    "larger": ("большую из куч", "большей {}"),
    "smaller": ("меньшую кучу", "меньшей {}"),
    "largest": ("наибольшую кучу", "наибольшей {}"),
    "smallest": ("наименьшую кучу", "наименьшей {}"),
    "same": ("эту кучу", "этой {}"),
    "other": ("другую кучу", "другой {}"),
}


@dataclass(frozen=True)
class Scene:
    """Heaps of stones, or a token on a plane. `scope` gives the meaning of every name in the rules."""

    kind: Literal["heaps", "plane"]
    fields: tuple[str, ...]
    scope: dict[str, Expr]
    letters: dict[str, str]

    @property
    def single(self) -> bool:
        return len(self.fields) == 1

    def heap(self, which: str, word: Literal["into", "from", "in"]) -> str:
        """«в первую кучу», «из одной из куч», «в каждой куче». `which` is a field, or a key of _CHOSEN."""
        if self.single:
            forms = ("кучу", "{}")
        elif which in self.fields:
            number = self.fields.index(which) + 1
            forms = (f"{ordinal(number, 'ую')} кучу", f"{ordinal(number, 'ой')} {{}}")
        elif word == "from" and which == "any":
            return "из любой одной кучи"
        else:
            superlative = {"larger": "largest", "smaller": "smallest"} if len(self.fields) > 2 else {}
            forms = _CHOSEN[superlative.get(which, which)]
        if word == "from":
            return "из " + forms[1].format("кучи")
        return preposition("в", forms[0] if word == "into" else forms[1].format("куче"))

    def introduction(self) -> str:
        if self.kind == "plane":
            return "На координатной плоскости стоит фишка."
        count = len(self.fields)
        heaps = (
            "лежит куча" if count == 1 else f"лежат {cardinal(count, feminine=True)} {'кучи' if count < 5 else 'куч'}"
        )
        return f"На столе {heaps} камней."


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
    unknowns = [unknown for start in starts for unknown in start.unknowns]
    letters = {unknown.key: unknown.name.upper() for unknown in unknowns}
    letters |= {name: name.upper() for name in task.game.named("unknown")}
    return Scene("plane" if numbers else "heaps", (*heaps, *numbers), scope, letters)
