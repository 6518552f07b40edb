"""The part of a table that a pupil plays against: every move of theirs, and the table's best reply to each.

The page follows these links and knows no rule of the game.
"""

from collections.abc import Iterator, Sequence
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
_FARTHEST_START, _MOST_REFUSED_STARTS = 200, 6
# A position, and whether it is the pupil who moves from it.
_Turn = tuple[Position, bool]


class GameData(TypedDict):
    """A position is [its text, its class, the place of its best move, then a name and a position for each move].

    Names and positions are given by their places in `moves` and `positions`. A start is its title and its position.
    """

    players: list[str]
    moves: list[str]
    starts: list[tuple[str, int]]
    positions: list[list[str | int]]


def game_data(solved: Solved) -> GameData | None:
    """For as many starts as fit, those nearest to the answers first. None if the table settles no game that small."""
    table, turns, refused = solved.table, set[_Turn](), 0
    starts: dict[Position, Trial] = {}
    for trial in _starts(solved):
        if trial.position in starts:
            continue
        if (wider := _with_games_from(table, trial.position, turns)) is not None:
            starts[trial.position], turns = trial, wider
        elif (refused := refused + 1) == _MOST_REFUSED_STARTS:
            break
    return _packed(table, sorted(starts.values(), key=lambda trial: trial.position), turns) if starts else None


def _starts(solved: Solved) -> Iterator[Trial]:
    centres = [Trial(part, values) for part in solved.task.parts() for values in solved.example_starts(part)]
    yield from (centre for centre in centres if centre.is_start(solved.task.game))
    for distance in range(1, _FARTHEST_START):
        for part, (*others, last) in ((centre.part, centre.values) for centre in centres if centre.values):
            near = (Trial(part, (*others, value)) for value in (last - distance, last + distance))
            yield from (trial for trial in near if trial.is_start(solved.task.game))


def _offered(table: TaskTable, turn: _Turn) -> list[Step]:
    position, is_pupils = turn
    if is_pupils:
        return table.steps(position)
    return [best] if (best := table.best(position)) else []


def _with_games_from(table: TaskTable, start: Position, known: set[_Turn]) -> set[_Turn] | None:
    """The known turns and those of both sides' games from here; None if they are too many or an outcome is unknown."""
    turns, fresh = set(known), {(start, True), (start, False)} - known
    try:
        while fresh:
            turns |= fresh
            if any(value.outcome == "unknown" for value in table.values([position for position, _ in fresh])):
                return None
            offers = {turn: _offered(table, turn) for turn in fresh}
            if len(turns) > _MOST_TURNS or any(len(steps) > _MOST_MOVES for steps in offers.values()):
                return None
            fresh = {(step.position, not turn[1]) for turn, steps in offers.items() for step in steps} - turns
    except InputError:
        return None  # the rules fail somewhere, or give too many moves
    return turns


def _packed(table: TaskTable, starts: Sequence[Trial], turns: set[_Turn]) -> GameData:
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
    return GameData(
        players=[player.name for player in table.narrator.players],
        moves=[table.narrator.moves.name(label) for label in labels],
        starts=[(trial.name or str(positions[places[trial.position]][0]), places[trial.position]) for trial in starts],
        positions=positions,
    )
