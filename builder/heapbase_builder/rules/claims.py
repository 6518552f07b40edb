"""The usual claims of a question, as a typed view of its condition. All speak of the player to move."""

from msgspec import Struct

from heapbase_builder.rules.expressions import Const, Expr, Op


class Wins(Struct, frozen=True):
    """The mover wins with exactly `depth` moves of his own, or `within` that many; or with any, if it is None."""

    depth: int | None = None
    within: bool = False

    @property
    def condition(self) -> Op:
        return Op("win") if self.depth is None else _between("win", 2 * self.depth, self.within)


class Loses(Struct, frozen=True):
    """The mover loses to exactly `depth` moves of the opponent, or `within` that many; or to any, if it is None."""

    depth: int | None = None
    within: bool = False

    @property
    def condition(self) -> Op:
        return Op("loss") if self.depth is None else _between("loss", 2 * self.depth + 1, self.within)


class Unlucky(Struct, frozen=True):
    """Some move lets the opponent win with his first."""


def _between(outcome: str, most_plies: int, within: bool) -> Op:
    return Op(outcome, (Const(0 if within else max(0, most_plies - 1)), Const(most_plies)))


UNLUCKY = Op("some_move", (Wins(1).condition,))


def claim_of(condition: Expr) -> Wins | Loses | Unlucky | None:
    """The usual claim that a whole condition is, however it was spelled; None for any other condition."""
    match condition:
        case Op("win" | "loss" as outcome, ()):
            return Wins() if outcome == "win" else Loses()
        case Op("win" | "loss" as outcome, (Const(least), Const(most))):
            return (Wins if outcome == "win" else Loses)(most // 2, within=least < most - 1)
    return Unlucky() if condition == UNLUCKY else None
