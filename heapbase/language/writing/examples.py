"""A statement's worked examples, computed by the rules: every result of one move, then what makes the game special."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from heapbase.language.morphology import Case, counted, listed, noun_after
from heapbase.language.writing.formulas import point
from heapbase.language.writing.scene import Scene
from heapbase_builder.errors import InputError
from heapbase_builder.rules.expressions import TRUE, Const, Expr, Name, Op, evaluate, substitute, walk
from heapbase_builder.rules.game import Game, Move, Position
from heapbase_builder.rules.model import HEAP, GameRules, WinnerChoice, needs_of

_MOST_RESULTS, _MOST_NUMBERS = 12, 27
_SIZES = (10, 12, 11, 13, 20, 15, 6, 8, 5, 7, 9, 4, 3, 2, 1)
_GAPS = (10, 20, 11, 12, 13, 14, 5, 1)
_MOST_MOVES_TO_A_BAN = 2
# One side of a guard: a move's number in the list, what it does to a heap, and whether it can be made.
_GuardCase = tuple[int, tuple[Expr, ...], bool]


class _Choice(NamedTuple):
    """A position with a short list of moves. `steps` has the results of each of the game's moves."""

    position: Position
    steps: dict[Move, list[Position]]

    @property
    def results(self) -> list[Position]:
        return [result for own in self.steps.values() for result in own]


class Examples:
    """Each method gives sentences, or none if no small position shows its point or the rules have an unknown."""

    def __init__(self, game: Game, rules: GameRules, scene: Scene) -> None:
        self._game, self._rules, self._scene = game, rules, scene
        self._count, self._has_memory = len(scene.fields), len(game.fields) > len(scene.fields)

    def of_moves(self) -> list[str]:
        choices = list(self._choices(self._usual_sizes()))
        if not choices:
            return []
        first = max(choices, key=self._merits)
        sentences = [*self._told(first, is_first=True), *self._ban(first)]
        if self._guard_cases(first):
            other = max(choices, key=lambda one: (self._new_cases(one, first), self._merits(one)[1:]))
            sentences += self._told(other, is_first=False) if self._new_cases(other, first) else []
        return sentences

    def of_ending(self) -> list[str]:
        """A move that ends the game and loses it, where the winner depends on the final position."""
        game, scene = self._game, self._scene
        if not isinstance(self._rules.winner, WinnerChoice):
            return []
        goal = _greatest(game.end)
        sizes = (size for gap in (5, 3, 2, 1) for size in (goal - gap, goal + gap) if size > 0)
        for choice in self._choices((*[1] * (self._count - 1), size) for size in sizes):
            for result in choice.results if self._are_distinct(choice) else ():
                if _loses_at_once(game, result):
                    start, (first, second) = self._supposed(choice.position), scene.players
                    return [
                        f"Например, если {start} и {first} получит {self._named([result])},"
                        f" то игра завершится и выиграет {second}."
                    ]
        return []

    def _usual_sizes(self) -> Iterator[Position]:
        """Small positions, then those beyond the numbers of the rules: a shrinking game may be over or stuck below."""
        game = self._game
        goal, step = _greatest(game.end), _greatest(*(value for move in game.moves for _, value in move.assigns))
        guard = _greatest(*(condition for move in game.moves for condition in (move.when, move.allowed)))
        for size in dict.fromkeys([*_SIZES, *(bound + gap for bound in (goal, goal + step, guard) for gap in _GAPS)]):
            yield tuple(max(1, size - 3 * index) for index in range(self._count))

    def _choices(self, candidates: Iterator[Position]) -> Iterator[_Choice]:
        for sizes in () if self._game.named("unknown") else candidates:
            if choice := self._choice(self._at_start(sizes)):
                yield choice

    def _at_start(self, sizes: Position) -> Position:
        return (*sizes, *(evaluate(field.initial, {}) for field in self._game.fields if field.initial is not None))

    def _choice(self, position: Position) -> _Choice | None:
        game = self._game
        try:
            if game.is_finished(position):
                return None
            steps = {
                move: [to for _, to in islice(game.steps(move, position), _MOST_RESULTS + 1)] for move in game.moves
            }
        except InputError:
            return None
        choice = _Choice(position, steps)
        return choice if 0 < len(choice.results) <= min(_MOST_RESULTS, _MOST_NUMBERS // self._count) else None

    def _sizes(self, positions: Sequence[Position]) -> list[Position]:
        """Without the memory, each once."""
        return list(dict.fromkeys(position[: self._count] for position in positions))

    def _are_distinct(self, choice: _Choice) -> bool:
        return len(self._sizes(choice.results)) == len(choice.results)

    def _merits(self, choice: _Choice) -> tuple[bool, ...]:
        """It shows every move, no two alike, no empty heaps, and the rounding of each division."""
        values = (node for move in choice.steps for _, value in move.assigns for node in walk(value))
        divisors = [node.args[1] for node in values if isinstance(node, Op) and node.op == "//"]
        rounded = {divisor.value for divisor in divisors if isinstance(divisor, Const) and divisor.value > 1}
        return (
            {move.rule for move, own in choice.steps.items() if own} == {move.rule for move in choice.steps},
            self._are_distinct(choice),
            all(map(any, self._sizes(choice.results))),
            all(any(size % divisor for size in choice.position[: self._count]) for divisor in rounded),
        )

    def _guard_cases(self, choice: _Choice) -> set[_GuardCase]:
        """The sides of the written guards that a position shows, on whichever heap."""
        cases = set()
        for move, results in choice.steps.items():
            rule = self._rules.moves[move.rule - 1]
            if not rule.when == self._rules.when == needs_of(rule.action) == TRUE:
                changes = (
                    substitute(to, {Name(heap): HEAP}) for heap, to in move.assigns if heap in self._scene.fields
                )
                cases.add((move.rule, tuple(changes), bool(results)))
        return cases

    def _new_cases(self, choice: _Choice, shown: _Choice) -> int:
        return len(self._guard_cases(choice) - self._guard_cases(shown))

    def _ban(self, start: _Choice) -> list[str]:
        """The shortest play from the example after which the rules' memory forbids a move."""
        lines: list[tuple[_Choice, ...]] = [(start,)]
        for _ in range(_MOST_MOVES_TO_A_BAN if self._has_memory else 0):
            clear = [line for line in lines if self._are_distinct(line[-1])]
            lines = [(*line, after) for line in clear for to in line[-1].results if (after := self._choice(to))]
            for line in lines:
                allowed = self._sizes(line[-1].results)
                afresh = self._choice(self._at_start(line[-1].position[: self._count]))
                if banned := [sizes for sizes in self._sizes(afresh.results if afresh else []) if sizes not in allowed]:
                    return self._told_ban([choice.position for choice in line[1:]], allowed, banned[0])
        return []

    def _told_ban(self, played: Sequence[Position], allowed: Sequence[Position], banned: Position) -> list[str]:
        players = self._scene.players
        made = (f"{players[turn % 2]} получит {self._named([position])}" for turn, position in enumerate(played))
        mover = players[len(played) % 2]
        return [
            f"Так, если {' и '.join(made)}, то {mover} может получить {self._named(allowed)},"
            f" а получить {self._named([banned])} {mover} не может."
        ]

    def _named(self, positions: Sequence[Position]) -> str:
        """«кучу из 11 или 20 камней», «позицию (11, 7) или (10, 8)»"""
        sizes = self._sizes(positions)
        if self._scene.single:
            heaps = [size for (size,) in sizes]
            return f"кучу из {listed(heaps, 'или')} {noun_after(heaps[-1], 'камень', Case.GENITIVE)}"
        return f"{'точку' if self._scene.plane else 'позицию'} {listed(list(map(_point, sizes)), 'или')}"

    def _supposed(self, position: Position) -> str:
        """With a memory, an example is of the game's first move."""
        sizes, when = position[: self._count], "в начале игры " if self._has_memory else ""
        if self._scene.plane:
            return f"{when}фишка стоит в точке {_point(sizes)}"
        return when + self._scene.contents([counted(size, "камень") for size in sizes])

    def _told(self, choice: _Choice, *, is_first: bool) -> list[str]:
        scene, start, reached = self._scene, self._supposed(choice.position), self._named(choice.results)
        can = f"первым ходом {scene.players[0]} может" if self._has_memory else "одним ходом можно"
        opening = "Например, если" if is_first else "А если, например,"
        if scene.plane:
            return [f"{opening} {start}, то {can} переместить её в {reached}."]
        if scene.single or not is_first:
            return [f"{opening} {start}, то {can} получить {reached}."]
        here = _point(choice.position[: self._count])
        return [f"Пусть, например, {start}; обозначим эту позицию {here}.", f"Тогда {can} получить {reached}."]


def _loses_at_once(game: Game, result: Position) -> bool:
    try:
        return game.is_finished(result) and not game.holds(game.last_mover_wins, result)
    except InputError:
        return False


def _point(sizes: Position) -> str:
    return point(map(Const, sizes), {}, "")


def _greatest(*exprs: Expr) -> int:
    return max((node.value for expr in exprs for node in walk(expr) if isinstance(node, Const)), default=0)
