"""One position: who wins it and why, and the winner's strategy as the exam's table and tree."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from heapbase.documents.model import Block, Grid, Paragraph
from heapbase.language.morphology import counted
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.tablebases import TaskTable
from heapbase.teaching.explaining.words import Narrator
from heapbase.teaching.plotting.board import BoardPicture
from heapbase.teaching.plotting.tree import Finish, Tree, TreeNode
from heapbase_builder.rules.game import Game, Position
from heapbase_queries.strategies import Branch, Step

# What fits a sheet of A4.
MOST_LINES, MOST_PLIES = 40, 6
Figure = Tree | BoardPicture
Piece = Block | Figure


def why(table: TaskTable, position: Position, mover: int) -> str:
    """The value of a position, and the moves that give it that value."""
    narrator, value, best = table.narrator, table.value(position), table.best(position)
    player, rival = narrator.players[mover], narrator.players[1 - mover]
    text = narrator.valued(value, mover)
    if value.finished:
        return text
    if best is None and value.is_settled:
        return f"У {player.genitive} нет ни одного хода, и по правилам побеждает {narrator.winner(value, mover)}."
    if best is None or value.outcome == "unknown":
        return text
    if value.outcome == "win":
        return f"{text} {_why_won(table, position, mover, best)}"
    if value.outcome == "loss":
        return f"{text} {_why_lost(table, position, mover, best)}"
    return (
        f"{text} У {player.genitive} нет хода в позицию, проигрышную для {rival.genitive},"
        f" но есть ход «{narrator.move_text(position, best)}», после которого не может выиграть и {rival}."
    )


def _why_won(table: TaskTable, position: Position, mover: int, best: Step) -> str:
    player, rival = table.narrator.players[mover], table.narrator.players[1 - mover]
    move, depth = table.narrator.move_text(position, best), table.value(position).depth
    if best.value.finished:
        return f"Выигрывает ход «{move}»."
    if not table.steps(best.position):
        return f"После хода «{move}» у {rival.genitive} не остаётся ходов."
    text = f"{player.agreed('Ему', 'Ей')} нужен ход «{move}»:"
    text += f" он оставляет {rival.dative} проигрышную позицию {best.value.code}."
    if depth == 2:
        results = reached(table.game, table.steps(position))
        text += f" За один ход выиграть нельзя: ходы ведут в {results}, и победы среди них нет."
    elif depth and depth > 2:
        text += " Быстрее выиграть нельзя: ходов в проигрышные позиции с меньшим номером нет."
    return text


def _why_lost(table: TaskTable, position: Position, mover: int, best: Step) -> str:
    player, rival = table.narrator.players[mover], table.narrator.players[1 - mover]
    move, depth = table.narrator.move_text(position, best), table.value(position).depth
    if depth == 0:
        return f"Любой ход {player.genitive} заканчивает игру {player.agreed('его', 'её')} поражением."
    text = f"Любой ход {player.genitive} ведёт в позицию, выигрышную для {rival.genitive}."
    if depth and depth > 1:
        text += f" Быстрее {rival} выигрывает не всегда: после хода «{move}» будет позиция {best.value.code}."
    return text


def reached(game: Game, steps: Sequence[Step]) -> str:
    """The positions that the steps lead to, as a list in words."""
    return words.listed([words.position_text(game, step.position, step.capped) for step in steps])


def moves_grid(table: TaskTable, position: Position, mover: int, steps: Sequence[Step], marks: Sequence[str]) -> Grid:
    """Each move with the value of where it leads. `marks`, if any, fill a third column, headed by the first."""
    narrator = table.narrator
    rows = [
        [narrator.move_text(position, step), narrator.short_verdict(step.value, 1 - mover), *marks[at : at + 1]]
        for at, step in enumerate(steps[:MOST_LINES], 1)
    ]
    if hidden := len(steps) - len(rows):
        rows.append([f"и ещё {counted(hidden, 'ход')}", "", *([""] if marks else [])])
    return Grid([f"Ход {narrator.players[mover].genitive}", "Что получается", *marks[:1]], rows)


def strategy_pieces(table: TaskTable, position: Position, mover: int) -> Iterator[Piece]:
    """The table and the tree, where the position is won or lost in a known number of moves."""
    if table.value(position).plies is None or not table.steps(position):
        return
    root = table.strategy(position, MOST_LINES, MOST_PLIES)
    yield _grid(table.narrator, root, mover)
    if any(branch.hidden for line in root.lines for branch in line):
        yield Paragraph(
            "Стратегия слишком велика, и показано только её начало. Дальше победитель так же ходит в проигрышную"
            " для соперника позицию (L) с наименьшим номером."
        )
    yield tree_of(table.narrator, root, mover)


def _titles(narrator: Narrator, root: Branch, mover: int) -> list[str]:
    winner_moves_first = root.step.value.outcome == "win"
    return [
        "Позиция",
        *(
            f"{narrator.ply_title(ply, mover)}\n({'по стратегии' if ply % 2 == winner_moves_first else 'все ходы'})"
            for ply in range(1, root.height + 1)
        ),
    ]


def _sequel(branch: Branch) -> str:
    """What stands for the moves that are not shown."""
    if branch.hidden and branch.replies:
        return f" (и ещё {counted(branch.hidden, 'ход')})"
    return f" … {branch.step.value.code}" if branch.hidden else ""


def _finish(branch: Branch) -> Finish | None:
    if not branch.is_final:
        return None
    # The value is for the player who would move next.
    return Finish.LOST if branch.step.value.outcome == "win" else Finish.WON


def _grid(narrator: Narrator, root: Branch, mover: int) -> Grid:
    rows = []
    above: tuple[Branch, ...] = ()
    for line in root.lines:
        cells = [words.position_text(narrator.game, root.step.position) + _sequel(root)]
        cells += [
            narrator.move_text(before.step.position, branch.step, final=branch.is_final)
            + (" — проигрыш" if _finish(branch) is Finish.LOST else _sequel(branch))
            for before, branch in pairwise(line)
        ]
        shared = sum(one is other for one, other in zip(line, above, strict=False))
        rows.append([""] * shared + cells[shared:] + [""] * (root.height + 1 - len(line)))
        above = line
    return Grid(_titles(narrator, root, mover), rows)


def tree_of(narrator: Narrator, root: Branch, mover: int) -> Tree:
    """A strategy as the tree that is drawn, with its moves and positions in words."""

    def node(branch: Branch) -> TreeNode:
        step = branch.step
        text = words.position_text(narrator.game, step.position, step.capped) + _sequel(branch)
        return TreeNode(text, narrator.moves.name(step.label), _finish(branch), tuple(map(node, branch.replies)))

    winner = narrator.winner(root.step.value, mover).genitive
    caption = f"Выигрышная стратегия {winner} из позиции {words.position_text(narrator.game, root.step.position)}"
    return Tree(node(root), tuple(_titles(narrator, root, mover)), mover, caption, narrator.players)
