"""The numbers of a task that its spreadsheet keeps in named cells, and the rules with those names in their place."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from heapbase_builder.rules.expressions import COMPARISONS, Const, Expr, Name, Op, names, substitute
from heapbase_builder.rules.game import Game, Move
from heapbase_builder.rules.task import Start

_AMOUNTS = {"+": "сколько прибавить", "-": "сколько отнять", "*": "на что умножить", "//": "на что разделить"}


@dataclass(frozen=True)
class Setting:
    """A cell that formulas call by its `name`. Beyond `most`, play may need more rows than were written."""

    name: str
    title: str
    value: int
    most: int


class LiveRules:
    """A game's `moves`, with a Name wherever one of the `settings` stood. Those are kept by their roles."""

    def __init__(self, game: Game, moves: Sequence[Move]) -> None:
        self.settings: dict[object, Setting] = {}
        self._heaps = set(game.named("heap", "number"))
        self.game = replace(
            game,
            end=self._with_bounds(game.end, "цель", "Цель: число в условии конца игры"),
            last_mover_wins=self._with_bounds(
                game.last_mover_wins, "граница", "Граница, от которой зависит победитель"
            ),
            stuck_loses=self._with_bounds(game.stuck_loses, "граница", "Граница, от которой зависит победитель"),
        )
        self.moves = [self._with_amounts(move) for move in moves]

    def position(self, start: Start) -> tuple[Expr, ...]:
        return tuple(
            self.setting((field, size), "начало", f"Начальное значение {field}", size.value)
            if field in self._heaps and isinstance(size, Const)
            else size
            for field, size in zip(self.game.names, start.position, strict=True)
        )

    def setting(self, role: object, stem: str, title: str, value: int, *, scales: bool = False) -> Name:
        """The cell for this role; a stem that is taken gets a number. The rows allow doubling, unless it `scales`."""
        if role not in self.settings:
            namesakes = sum(setting.name.partition("_")[0] == stem for setting in self.settings.values())
            name = f"{stem}_{namesakes + 1}" if namesakes else stem
            self.settings[role] = Setting(name, title, value, most=value if scales else 2 * abs(value))
        return Name(self.settings[role].name)

    def in_numbers(self, expr: Expr) -> Expr:
        """The formula with the task's own numbers for the settings."""
        return substitute(expr, {Name(one.name): Const(one.value) for one in self.settings.values()})

    def _with_bounds(self, expr: Expr, stem: str, title: str) -> Expr:
        """The number with which the heaps are compared. That of a remainder is no bound."""
        match expr:
            case Op(_, (Op("%"), Const())):
                return expr
            case Op(sign, (size, Const(bound))) if sign in COMPARISONS and names(size) & self._heaps:
                return Op(sign, (size, self.setting((stem, bound), stem, title, bound)))
            case Op(sign, (Const(bound), size)) if sign in COMPARISONS and names(size) & self._heaps:
                return Op(sign, (self.setting((stem, bound), stem, title, bound), size))
            case Op("and" | "or" | "not" | "if" as sign, parts):
                return Op(sign, tuple(self._with_bounds(part, stem, title) for part in parts))
        return expr

    def _with_amounts(self, move: Move) -> Move:
        """A guard on the heaps may repeat the move's number, as that of an exact division does; then it stays fixed."""
        if names(move.when) & self._heaps:
            return move
        return replace(move, assigns=tuple((field, self._with_amount(move, value)) for field, value in move.assigns))

    def _with_amount(self, move: Move, value: Expr) -> Expr:
        match value:
            case Op(sign, (Name(field) as heap, Const(amount))) if sign in _AMOUNTS and field in self._heaps:
                title = f"Ход {move.rule}: {_AMOUNTS[sign]}"
                return Op(
                    sign, (heap, self.setting((move.rule, sign, amount), "ход", title, amount, scales=sign == "//"))
                )
        return value
