"""What a question says of the players: who wins, how soon, and against what play."""

from dataclasses import dataclass, replace

from heapbase.wording.conditions import holds
from heapbase.wording.errors import UnwordableError
from heapbase.wording.russian import MOVE, PLAYERS, cardinal, listed, ordinal
from heapbase.wording.scene import Scene
from heapbase_builder.rules.expressions import Const, Expr, Op
from heapbase_builder.rules.parser import UNLUCKY


@dataclass(frozen=True)
class Claims:
    scene: Scene
    place: str

    def all_of(self, expr: Expr) -> list[str]:
        """Clauses that hold together exactly where the expression does."""
        match expr:
            case Op("and", parts):
                return [clause for part in parts for clause in self.all_of(part)]
            case _ if expr == UNLUCKY:
                return ["Ваня может выиграть своим первым ходом после неудачного хода Пети"]
            case Op("win" | "loss" as outcome, plies):
                player = int(outcome == "loss")
                me, rival = PLAYERS[player], PLAYERS[1 - player]
                if not plies:
                    return [f"у {me.genitive} есть выигрышная стратегия"]
                least, most = (each.value for each in plies if isinstance(each, Const))
                depth = most // 2
                if depth == 0:
                    raise UnwordableError(self.place, "a win with no move")
                if depth == 1:
                    return [
                        f"{me.name} может выиграть своим первым ходом" + (" после любого хода Пети" if player else "")
                    ]
                can = f"{me.name} может выиграть {_within(depth)}, как бы ни играл {rival.name}"
                if not least:
                    return [can]
                if (player, depth) == (0, 2):
                    return [
                        "Петя не может выиграть первым ходом",
                        "Петя может выиграть своим вторым ходом, как бы ни играл Ваня",
                    ]
                return [can, f"{me.name} не может гарантированно выиграть {_within(depth - 1)}"]
        raise UnwordableError(self.place, "this condition")


def _within(depth: int) -> str:
    if depth <= 3:
        return f"{listed([ordinal(number, 'ым') for number in range(1, depth + 1)], 'или')} ходом"
    return f"не более чем за {cardinal(depth)} {MOVE.after(depth)}"
