"""Play against the table. The browser keeps the moves made, and each request replays them."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from heapbase.language.writing.summary import summarize
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.places import spelled
from heapbase.teaching.explaining.tablebases import TaskTable, covering
from heapbase.teaching.plotting.chart import searched_starts
from heapbase.web.jobs import Reply
from heapbase.web.positions import barred_moves, read_position
from heapbase.web.rendering import render
from heapbase.web.workspace import Workspace
from heapbase_builder.errors import InputError, LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.task import Task
from heapbase_queries import regions
from heapbase_queries.strategies import Step, Value

_MOST_PLIES = 2_000
_MOST_CHOICES = 2_000
# By the outcome of a position, what its best move does.
_ADVICE = {"win": "Выигрывает", "loss": "Дольше всего сопротивляется", "draw": "Ничью сохраняет"}


class PlayRequest(BaseModel):
    """A game so far, and what to do in it.

    `side` is the user's, and `first` that of who moves at the `start`: 0 for the task's first player.
    `moves` has each move made, as its place among those open.
    """

    task: str
    start: str = ""
    side: Literal[0, 1] = 0
    first: Literal[0, 1] = 0
    moves: Annotated[list[int], Field(max_length=_MOST_PLIES)] = []
    action: Literal["move", "hint", "undo"] = "move"


@dataclass(frozen=True)
class Turn:
    """A move that was made; `note` tells of a win or a draw that it threw away."""

    side: int
    text: str
    note: str


class _Match:
    """Each position is judged by a table that settles it, if one can be had."""

    def __init__(
        self, table: TaskTable, task: Task, start: Position, *, first: int, tables: ExitStack, progress: Progress
    ) -> None:
        self.table, self._task, self._tables, self._progress = table, task, tables, progress
        self.game, self.first = task.game, words.mover_at(task.game, start, first)
        self.position = start
        self.capped: tuple[str, ...] = ()
        self.moves: list[int] = []
        self.turns: list[Turn] = []
        self.widen()

    @property
    def mover(self) -> int:
        return (self.first + len(self.moves)) % 2

    @property
    def value(self) -> Value:
        return self.table.value(self.position)

    @property
    def steps(self) -> list[Step]:
        return self.table.steps(self.position)

    def plies_of(self, side: int, plies: int) -> range:
        """Those of the first so many plies, from 0, that are this side's."""
        return range(0 if side == self.first else 1, plies, 2)

    def widen(self) -> None:
        self.table = self._tables.enter_context(covering(self.table, self._task, self.position, self._progress))

    def play(self, choice: int) -> None:
        if not 0 <= choice < len(steps := self.steps):
            raise InputError(Message("page.no_such_move"))
        step = steps[choice]
        self.turns.append(Turn(self.mover, self.table.narrator.move_text(self.position, step), self._note(step)))
        self.position, self.capped = step.position, step.capped
        self.moves.append(choice)

    def _note(self, step: Step) -> str:
        best = self.table.best(self.position)
        right = self.table.narrator.move_text(self.position, best or step)
        return {
            ("win", "win"): f"Этим ходом упущена победа. Выигрывал ход «{right}».",
            ("win", "draw"): f"Этим ходом упущена победа: теперь ничья. Выигрывал ход «{right}».",
            ("draw", "win"): f"Этим ходом упущена ничья. Её сохранял ход «{right}».",
        }.get((self.value.outcome, step.value.outcome), "")


def play(workspace: Workspace, request: PlayRequest, progress: Progress) -> Reply:
    opened = workspace.tasks.get(request.task)
    task = opened.task
    with workspace.table_of(opened, progress) as (table, manifest), ExitStack() as tables:
        starts = searched_starts(task, manifest)
        suggested = regions.playable_start(table, starts) if starts and not request.start.strip() else None
        start = suggested or read_position(request.start, task)
        match, moves = _Match(table, task, start, first=request.first, tables=tables, progress=progress), request.moves
        if not match.steps:
            raise InputError(Message("page.game_is_over", position=words.position_text(task.game, start)))
        if request.action == "undo" and (own := match.plies_of(request.side, len(moves))):
            moves = moves[: own[-1]]
        for choice in moves:
            match.play(choice)
        if moves:
            match.widen()
        if match.mover != request.side and (reply := match.table.best(match.position)):
            match.play(match.steps.index(reply))
        html = _board(match, task, request)
    game = {"start": spelled(task.game, start), "side": request.side, "first": match.first, "moves": match.moves}
    players = [{"name": player.name, "accusative": player.accusative} for player in match.table.narrator.players]
    return {"html": html, "players": players, **game}


def _board(match: _Match, task: Task, request: PlayRequest) -> str:
    game, steps, position, narrator = match.game, match.steps, match.position, match.table.narrator
    if len(steps) > _MOST_CHOICES:
        raise LimitError(Message("page.too_many_moves"))
    best = match.table.best(position) if request.action == "hint" else None
    own = match.plies_of(request.side, len(match.turns))
    fields = dict(zip(game.names, position, strict=True))
    shown = [*game.named("heap", "number"), *words.own_memory(game), *game.named("unknown")]
    return render(
        "board.html",
        heaps=[(name, None if name in match.capped else fields[name]) for name in shown],
        of_stones=game.named("heap"),
        choices=[(narrator.move_text(position, step), step == best) for step in steps],
        players=narrator.players,
        you=narrator.players[request.side],
        winner=None if steps else narrator.winner(match.value, match.mover),
        turns=match.turns,
        barred=barred_moves(match.table, task, position),
        latest=match.turns[own[-1] if own else 0 :],
        hint=_hint(match, best) if best else "",
        can_undo=bool(own),
        rules=summarize(task.model).play,
    )


def _hint(match: _Match, best: Step) -> str:
    narrator = match.table.narrator
    verdict = narrator.valued(match.value, match.mover)
    if match.value.outcome not in _ADVICE:
        return verdict
    return f"{verdict} {_ADVICE[match.value.outcome]} ход «{narrator.move_text(match.position, best)}»."
