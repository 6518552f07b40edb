"""What a question says of the players: who wins, how soon, and against what play."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from heapbase.language.morphology import Case, cardinal, listed, noun_after, ordinal
from heapbase.language.writing.conditions import holds
from heapbase.language.writing.errors import UnwordableError
from heapbase.language.writing.moves import word_labelled
from heapbase.language.writing.scene import Scene
from heapbase.language.writing.traits import Traits
from heapbase_builder.messages import Message
from heapbase_builder.rules.claims import UNLUCKY
from heapbase_builder.rules.expressions import PROBES, TRUE, Const, Expr, Op, involves, names, operands
from heapbase_builder.rules.model import GameRules

_MOST_ORDINALS = 3


class _Victory(NamedTuple):
    """The player who wins (0 or 1), the moves that he has `made`, and the `least` and the `most` he makes in all."""

    player: int
    made: int
    least: int
    most: int | None


@dataclass(frozen=True)
class Claims:
    """Words for conditions on the position after `ply` half-moves. Moves are numbered from the start of the game."""

    rules: GameRules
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
                return f"игра окончена победой {self.scene.players[self._winner(outcome).player].genitive}"
        has_choice = len(parts) > 1 and any(isinstance(part, Op) and part.op == "or" for part in parts)
        if has_choice or any(map(_reaches_on, parts[:-1])):
            raise UnwordableError(self.place, Message("writing.nested_conditions"))
        return ", и при этом ".join(clause for part in parts for clause in self._claim(part))

    def _claim(self, expr: Expr) -> list[str]:
        if not involves(expr, *PROBES):
            at_start = self.ply == 0 and names(expr) - self.scene.letters.keys()
            return [("в начале игры " if at_start else "") + holds(expr, self.scene, self.place)]
        match expr:
            case _ if expr == UNLUCKY and self.ply == 0:
                return [self._unlucky()]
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
        raise UnwordableError(self.place, Message("writing.condition"))

    def _unlucky(self) -> str:
        first, second = self.scene.players
        if self._counted():
            wins = "может гарантированно выиграть, сделав ровно один ход"
            return f"хотя бы при одном первом ходе {first.genitive} {second} {wins}"
        return f"после неудачного хода {first.genitive} {second} может выиграть первым же ходом"

    def _winner(self, outcome: Op) -> _Victory:
        player = (self.ply if outcome.op == "win" else self.ply + 1) % 2
        made = (self.ply + 1 - player) // 2
        if not outcome.args:
            return _Victory(player, made, least=made, most=None)
        least, most = (plies.value for plies in outcome.args if isinstance(plies, Const))
        extra = 1 if outcome.op == "win" else 0
        return _Victory(player, made, least=made + (least + extra) // 2, most=made + (most + extra) // 2)

    def _fewest(self, outcome: Op, made: int) -> int:
        """The fewest moves with which that player may win."""
        if outcome.op == "win":
            at_once = self.traits.stuck_may_win or (self.ply > 0 and self.traits.can_foul)
        else:
            at_once = self.ply > 0 or self.traits.can_stick or self.traits.must_foul
        return made if at_once else made + 1

    def _wins(self, outcome: Op) -> list[str]:
        player, made, low, high = self._winner(outcome)
        me, rival, fewest = self.scene.players[player], self.scene.players[1 - player], self._fewest(outcome, made)
        if high is None:
            return [f"у {me.genitive} есть выигрышная стратегия"]
        if high == made:
            return [f"{me} выигрывает, {_with_no_move(made)}"]
        anyhow = f", как бы ни {rival.agreed('играл', 'играла')} {rival}"
        if high == made + 1 and not self._counted() and (low == high or fewest == high):
            when = f"своим {ordinal(high, Case.INSTRUMENTAL)} ходом" if made else "первым же ходом"
            return [f"{me} может выиграть {when}{anyhow if outcome.op == 'loss' else ''}"]
        if low == high == made + 1 and outcome.op == "win":
            return [f"{me} может выиграть, сделав {'ещё ' if made else ''}ровно один ход{anyhow}"]
        if low <= fewest:
            return [f"{me} может выиграть{self._within(high, made, fewest)}{anyhow}"]
        cannot = self._cannot(outcome, low - 1)
        if low == high == made + 2 and outcome.op == "win" and not self._counted():
            return [cannot, f"{me} может выиграть своим {ordinal(high, Case.INSTRUMENTAL)} ходом{anyhow}"]
        return [f"{me} может выиграть{self._within(high, made)}{anyhow}", cannot]

    def _counted(self) -> bool:
        """Whether a game may be won by the loser's move, so that «вторым ходом» would mislead."""
        return self.traits.must_foul or self.traits.stuck_may_win

    def _within(self, most: int, made: int, fewest: int | None = None) -> str:
        """`fewest` is given where a win with no further move must be taken in too."""
        if self._counted() or fewest == made or most > _MOST_ORDINALS:
            moves = f"{cardinal(most, Case.GENITIVE)} {noun_after(most, 'ход', Case.GENITIVE)}"
            return f", сделав {'за всю игру ' if made else ''}не более {moves}"
        return f" {listed([ordinal(number, Case.INSTRUMENTAL) for number in range(made + 1, most + 1)], 'или')} ходом"

    def _cannot(self, outcome: Op, most: int) -> str:
        player, made, _, _ = self._winner(outcome)
        name = self.scene.players[player].name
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
                    return f"у {self.scene.players[player].genitive} нет выигрышной стратегии"
                if low <= self._fewest(outcome, made):
                    return self._cannot(outcome, high)
            case Op("finished") if not self.traits.can_stick:
                return "игра ещё не окончена"
            case Op("some_move", (inner,), ()):
                mover = self.scene.players[self.ply % 2]
                return f"у {mover.genitive} нет хода, после которого {self._next().one_clause(inner)}"
        quoted = self.one_clause(expr).replace("«", "„").replace("»", "“")
        return f"не выполнено условие «{quoted}»"

    def _next(self) -> "Claims":
        return replace(self, ply=self.ply + 1)

    def _after_move(self, quantified: Op) -> str:
        mover, number = self.scene.players[self.ply % 2], self.ply // 2 + 1
        then = self._next().one_clause(quantified.args[0])
        if quantified.labels:
            if quantified.op == "every_move":
                raise UnwordableError(self.place, Message("writing.every_chosen_move"))
            action = word_labelled(quantified.labels, self.rules, self.scene, self.place)
            return f"{mover} может {ordinal(number, Case.INSTRUMENTAL)} ходом {action} так, что после этого {then}"
        if quantified.op == "some_move":
            return f"{mover} может сделать {ordinal(number)} ход так, что после него {then}"
        has_move = f"{mover} может сделать ход и " if self.ply > 0 or self.traits.can_stick else ""
        return f"{has_move}каждый возможный {ordinal(number)} ход {mover.genitive} ведёт в позицию, где {then}"


def _with_no_move(made: int) -> str:
    return "больше не делая ходов" if made else "не сделав ни одного хода"


def _reaches_on(expr: Expr) -> bool:
    """Whether its words have no clear end."""
    return involves(expr, "some_move", "every_move")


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
