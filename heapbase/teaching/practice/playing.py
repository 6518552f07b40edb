"""The part of a table that a pupil plays against: every move of theirs, and the table's best reply to each.

The page follows these links and knows no rule of the game.
"""

from collections.abc import Sequence
from itertools import takewhile
from math import inf
from typing import TypedDict

from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.document import Solved
from heapbase.teaching.explaining.reasons import Trial
from heapbase.teaching.explaining.tablebases import TaskTable
from heapbase_builder.errors import InputError
from heapbase_builder.rules.game import Position
from heapbase_queries.strategies import Step

# These keep a task's game to some 20 kB.
_MOST_TURNS, _MOST_MOVES = 800, 30
# Starts are evenly spaced, ever more densely while they fit, so that their list tells nothing of the answers.
_BLOCK, _STEPS = 200, (10, 5, 1)
# A position, and whether it is the pupil who moves from it.
_Turn = tuple[Position, bool]


class GameData(TypedDict):
    """A position is [its text, its class, the place of its best move, then a name and a position for each move].

    Names and positions are given by their places in `moves` and `positions`. A start is its title, its position, and
    whether it is shown only with the solution, since it would give an answer away.
    """

    players: list[str]
    moves: list[str]
    starts: list[tuple[str, int, bool]]
    positions: list[list[str | int]]


def game_data(solved: Solved) -> GameData | None:
    """The positions and moves that the page lets a pupil play. None if the table settles no game small enough."""
    task = solved.task
    games = _Games(solved.table)
    examples = [Trial(part, values) for part in task.parts() for values in solved.example_starts(part)]
    answers = [trial for trial in examples if trial.is_start(task.game) and games.add(trial.position)]
    offered = [trial for trial in answers if not trial.values]
    for centre in {trial.part.start: trial for trial in examples if trial.values}.values():
        row = _row_of(solved.table, centre)
        for step in _STEPS:
            spaced = (trial for trial in row if trial.values[-1] % step == 0)
            offered += takewhile(lambda trial: games.add(trial.position), spaced)
    return _packed(solved.table, offered, answers, games.turns) if offered else None


def _row_of(table: TaskTable, centre: Trial) -> list[Trial]:
    """The starts in the same round block of values, from the end at which games are shorter."""
    *others, last = centre.values
    first = last - last % _BLOCK
    trials = (Trial(centre.part, (*others, value)) for value in range(first, first + _BLOCK))
    row = [trial for trial in trials if trial.is_start(table.game)]
    if not row:
        return []
    low, high = (value.plies or inf for value in table.values([row[0].position, row[-1].position]))
    return row if low < high else row[::-1]


class _Games:
    """All `turns` of the games from some starts, for the pupil on either side."""

    def __init__(self, table: TaskTable) -> None:
        self._table, self.turns = table, set[_Turn]()

    def add(self, start: Position) -> bool:
        """False, with nothing added, if the turns would be too many or an outcome is unknown."""
        table, turns, fresh = self._table, set(self.turns), {(start, True), (start, False)} - self.turns
        try:
            while fresh:
                turns |= fresh
                if any(value.outcome == "unknown" for value in table.values([position for position, _ in fresh])):
                    return False
                offers = {turn: _offered(table, turn) for turn in fresh}
                if len(turns) > _MOST_TURNS or any(len(steps) > _MOST_MOVES for steps in offers.values()):
                    return False
                fresh = {(step.position, not turn[1]) for turn, steps in offers.items() for step in steps} - turns
        except InputError:
            return False  # the rules fail somewhere, or give too many moves
        self.turns = turns
        return True


def _offered(table: TaskTable, turn: _Turn) -> list[Step]:
    position, is_pupils = turn
    if is_pupils:
        return table.steps(position)
    return [best] if (best := table.best(position)) else []


def _packed(table: TaskTable, offered: Sequence[Trial], answers: Sequence[Trial], turns: set[_Turn]) -> GameData:
    places = {position: place for place, position in enumerate(sorted({position for position, _ in turns}))}
    offers = {position: _offered(table, (position, (position, True) in turns)) for position in places}
    steps = [step for own in offers.values() for step in own]
    labels = {label: place for place, label in enumerate(dict.fromkeys(step.label for step in steps))}
    capped = {step.position: step.capped for step in steps}
    positions: list[list[str | int]] = []
    for position, own in offers.items():
        text, best = words.position_text(table.game, position, capped.get(position, ())), table.best(position)
        links = [number for step in own for number in (labels[step.label], places[step.position])]
        positions.append([text, table.value(position).code, own.index(best) if best else 0, *links])
    titles = {places[trial.position]: trial.name for trial in (*answers, *offered)}
    shown = {places[trial.position] for trial in offered}
    return GameData(
        players=[player.name for player in table.narrator.players],
        moves=[table.narrator.moves.name(label) for label in labels],
        starts=[(titles[place] or str(positions[place][0]), place, place not in shown) for place in sorted(titles)],
        positions=positions,
    )
