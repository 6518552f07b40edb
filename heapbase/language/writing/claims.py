"""What a question says of the players: who wins, how soon, and against what play."""

from dataclasses import dataclass, replace
from itertools import pairwise

from heapbase.language.writing.conditions import holds
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.moves import word_labelled
from heapbase.language.writing.russian import MOVE, PLAYERS, cardinal, listed, ordinal
from heapbase.language.writing.scene import Scene
from heapbase.language.writing.traits import Traits
from heapbase_builder.rules.claims import UNLUCKY
from heapbase_builder.rules.expressions import PROBES, TRUE, Const, Expr, Op, names, operands, walk
from heapbase_builder.rules.spec import GameSpec

_MOST_ORDINALS = 3


@dataclass(frozen=True)
class Claims:
    """Words for conditions on the position after `ply` half-moves. Moves are numbered from the start of the game."""

    game: GameSpec
    scene: Scene
    traits: Traits
    place: str
    ply: int = 0

    def clauses(self, expr: Expr) -> list[str]:
        """Clauses that all hold exactly where the expression does."""
        return [] if expr == TRUE else [clause for part in operands("and", expr) for clause in self._claim(part)]

    def one_clause(self, expr: Expr) -> str:
        """A claim about a further move takes in all words that follow it, so it stands last, and alone."""
        parts = sorted(operands("and", expr), key=_reaches_on)
        for outcome in (Op("win"), Op("loss")):
            if set(parts) == {Op("finished"), outcome} and not self.traits.can_stick:
                return f"игра окончена победой {PLAYERS[self._winner(outcome)[0]].genitive}"
        if sum(map(_reaches_on, parts)) > 1 or (len(parts) > 1 and any(_is(part, "or") for part in parts)):
            raise UnwordableError(self.place, "conditions nested like these")
        return ", и при этом ".join(clause for part in parts for clause in self._claim(part))

    def _claim(self, expr: Expr) -> list[str]:
        if not any(_is(node, *PROBES) for node in walk(expr)):
            at_start = self.ply == 0 and names(expr) - self.scene.letters.keys()
            return [("в начале игры " if at_start else "") + holds(expr, self.scene, self.place)]
        match expr:
            case _ if expr == UNLUCKY and self.ply == 0 and self._counted():
                return ["хотя бы при одном первом ходе Пети Ваня может гарантированно выиграть, сделав ровно один ход"]
            case _ if expr == UNLUCKY and self.ply == 0:
                return ["после неудачного хода Пети Ваня может выиграть первым же ходом"]
            case Op("win" | "loss") as outcome:
                return self._wins(outcome)
            case Op("draws"):
                return ["ни у одного из игроков нет выигрышной стратегии"]
            case Op("finished") if not self.traits.can_stick:
                return ["игра окончена"]
            case Op("some_move" | "every_move") as quantified:
                return [self._after_move(quantified)]
            case Op("not", (inner,)):
                return [self._denied(inner)]
            case Op("or", parts):
                if (merged := _merged(parts)) is not None:
                    return self._wins(merged)
                if not any(map(_reaches_on, parts[:-1])):
                    return [", ".join(f"либо {self.one_clause(part)}" for part in parts)]
        raise UnwordableError(self.place, "this condition")

    def _winner(self, outcome: Op) -> tuple[int, int, int, int | None]:
        """The player who wins, the moves that he has made, and the least and the most that he makes in all."""
        player = (self.ply + (outcome.op == "loss")) % 2
        made = (self.ply + 1 - player) // 2
        if not outcome.args:
            return player, made, made, None
        least, most = (plies.value for plies in outcome.args if isinstance(plies, Const))
        extra = outcome.op == "win"
        return player, made, made + (least + extra) // 2, made + (most + extra) // 2

    def _fewest(self, outcome: Op, made: int) -> int:
        """The fewest moves with which that player may win."""
        if outcome.op == "win":
            at_once = self.traits.stuck_may_win or (self.ply > 0 and self.traits.can_foul)
        else:
            at_once = self.ply > 0 or self.traits.can_stick or self.traits.must_foul
        return made + (not at_once)

    def _wins(self, outcome: Op) -> list[str]:
        player, made, low, high = self._winner(outcome)
        me, rival, fewest = PLAYERS[player], PLAYERS[1 - player], self._fewest(outcome, made)
        if high is None:
            return [f"у {me.genitive} есть выигрышная стратегия"]
        if high == made:
            return [f"{me.name} выигрывает, {_with_no_move(made)}"]
        anyhow = f", как бы ни играл {rival.name}"
        if high == made + 1 and not self._counted() and (low == high or fewest == high):
            when = f"своим {ordinal(high, 'ым')} ходом" if made else "первым же ходом"
            return [f"{me.name} может выиграть {when}{anyhow * (outcome.op == 'loss')}"]
        if low == high == made + 1 and outcome.op == "win":
            return [f"{me.name} может выиграть, сделав {'ещё ' * bool(made)}ровно один ход{anyhow}"]
        if low <= fewest:
            return [f"{me.name} может выиграть{self._within(high, made, fewest)}{anyhow}"]
        cannot = self._cannot(outcome, low - 1)
        if low == high == made + 2 and outcome.op == "win" and not self._counted():
            return [cannot, f"{me.name} может выиграть своим {ordinal(high, 'ым')} ходом{anyhow}"]
        return [f"{me.name} может выиграть{self._within(high, made)}{anyhow}", cannot]

    def _counted(self) -> bool:
        """Whether a game may be won by the loser's move, so that «вторым ходом» would mislead."""
        return self.traits.must_foul or self.traits.stuck_may_win

    def _within(self, most: int, made: int, fewest: int | None = None) -> str:
        """`fewest` is given where a win with no further move must be taken in too."""
        if self._counted() or fewest == made or most > _MOST_ORDINALS:
            moves = f"{cardinal(most, 'genitive')} {MOVE.after(most, 'genitive')}"
            return f", сделав {'за всю игру ' * bool(made)}не более {moves}"
        return f" {listed([ordinal(number, 'ым') for number in range(made + 1, most + 1)], 'или')} ходом"

    def _cannot(self, outcome: Op, most: int) -> str:
        player, made, _, _ = self._winner(outcome)
        name = PLAYERS[player].name
        if most == made:
            return f"{name} не может гарантированно выиграть, {_with_no_move(made)}"
        within = self._within(most, made, self._fewest(outcome, made))
        at_once = outcome.op == "win" and most == made + 1 and not self._counted()
        return f"{name} не может {'' if at_once else 'гарантированно '}выиграть{within}"

    def _denied(self, expr: Expr) -> str:
        match expr:
            case Op("win" | "loss") as outcome:
                player, made, low, high = self._winner(outcome)
                if high is None:
                    return f"у {PLAYERS[player].genitive} нет выигрышной стратегии"
                if low <= self._fewest(outcome, made):
                    return self._cannot(outcome, high)
            case Op("finished") if not self.traits.can_stick:
                return "игра ещё не окончена"
            case Op("some_move", (inner,), ()):
                mover = PLAYERS[self.ply % 2]
                return f"у {mover.genitive} нет хода, после которого {self._next().one_clause(inner)}"
        quoted = self.one_clause(expr).replace("«", "„").replace("»", "“")
        return f"не выполнено условие «{quoted}»"

    def _next(self) -> "Claims":
        return replace(self, ply=self.ply + 1)

    def _after_move(self, quantified: Op) -> str:
        mover, number = PLAYERS[self.ply % 2], self.ply // 2 + 1
        then = self._next().one_clause(quantified.args[0])
        if quantified.labels:
            if quantified.op == "every_move":
                raise UnwordableError(self.place, "every_move() over chosen moves")
            action = word_labelled(quantified.labels, self.game, self.scene, self.place)
            return f"{mover.name} может {ordinal(number, 'ым')} ходом {action} так, что после этого {then}"
        if quantified.op == "some_move":
            return f"{mover.name} может сделать {ordinal(number, 'ый')} ход так, что после него {then}"
        has_move = f"{mover.name} может сделать ход и " * (self.ply > 0 or self.traits.can_stick)
        return f"{has_move}каждый возможный {ordinal(number, 'ый')} ход {mover.genitive} ведёт в позицию, где {then}"


def _with_no_move(made: int) -> str:
    return "больше не делая ходов" if made else "не сделав ни одного хода"


def _is(expr: Expr, *operations: str) -> bool:
    return isinstance(expr, Op) and expr.op in operations


def _reaches_on(expr: Expr) -> bool:
    """Whether its words have no clear end."""
    return any(_is(node, "some_move", "every_move") for node in walk(expr))


def _merged(parts: tuple[Expr, ...]) -> Op | None:
    """`loses_in(2) or loses_in(3)` as one run of depths."""
    runs = []
    for part in parts:
        match part:
            case Op("win" | "loss" as outcome, (Const(least), Const(most))):
                runs.append((least, most, outcome))
            case _:
                return None
    runs.sort()
    if any(one[2] != two[2] or one[1] + 1 != two[0] for one, two in pairwise(runs)):
        return None
    return Op(runs[0][2], (Const(runs[0][0]), Const(runs[-1][1])))
