"""Positions of any game in the task format, answered from the builder's table of what play can reach."""

import os
from collections.abc import Iterator
from pathlib import Path

from heapbase.classics.base import Heaps, Position
from heapbase.classics.names import EXAMPLES
from heapbase.classics.results import Outcome, WinningMove
from heapbase.classics.words import Arguments, read_numbers
from heapbase.tasks import catalogue
from heapbase.tasks.sources import load_one
from heapbase_builder import limits
from heapbase_builder.classics.probe import Entry, Probe
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import evaluate
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task, with_parameters
from heapbase_builder.store.store import Store


class TabledPosition(Position):
    method = "table"

    def __init__(self, game: Game, fields: Heaps, progress: Progress) -> None:
        self.fields = fields
        probe = Probe(game, fields, progress)
        self.entry, self.steps = probe[fields], [(label, to, probe[to]) for label, to in probe.steps]
        self.grundy, self.no_grundy, self.impartial = self.entry.grundy, probe.no_grundy, False
        self.complete = all(entry.outcome != "unknown" for _, _, entry in self.steps)
        self.reason = (
            f"{probe.size:,} position{'s' * (probe.size != 1)} ({', '.join(game.names)}), solved from the rules"
        )
        self.notes = tuple(self._notes(game.is_finished(fields)))

    def _notes(self, finished: bool) -> Iterator[str]:
        if finished:
            yield "the game is already over here"
        elif self.entry.outcome == "unknown":
            yield "play goes further than a table can follow"
        elif self.entry.plies:
            yield f"best play lasts {self.entry.plies:,} half-move{'s' * (self.entry.plies > 1)}"

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        return (WinningMove(label, to) for label, to, entry in self.steps if entry.grundy == value)

    def outcome(self) -> Outcome:
        return self.entry.outcome

    def winning_moves(self) -> Iterator[WinningMove]:
        """The quickest comes first: where play can repeat, the others may make no headway."""
        winning = sorted((step for step in self.steps if step[2].outcome == "loss"), key=lambda step: _length(step[2]))
        return (WinningMove(label, to) for label, to, _ in winning)


def _length(entry: Entry) -> int:
    return limits.INT_MAX if entry.plies is None else entry.plies


def catalogue_game(name: str) -> Game:
    return compile_task(load_one(catalogue.entries()[name]).source.spec).game


def read_rules(name: str, arguments: Arguments, store: str | os.PathLike[str] | None) -> TaskSpec:
    """The rules in a file, in the catalogue or behind a stored table, with the parameters that the arguments set."""
    if not (name == "-" or any(sign in name for sign in "./\\#") or Path(name[:200]).is_file() or catalogue.find(name)):
        tables = Store(store)
        spec = tables.manifest(name).rules if name.lower() in tables.names() else None
        if spec is None:
            raise InputError(f"there is no game '{name[:60]}'; {did_you_mean(name, [*EXAMPLES, *catalogue.entries()])}")
    else:
        entry = load_one(name)
        if isinstance(entry.content, InputError) and name.lower().endswith((".txt", ".csv")):
            raise InputError(f"{entry.content}; if it is a list of edges, write: heapbase position graph {name} VERTEX")
        spec = entry.source.spec
    chosen = {}
    for parameter, values in spec.parameters.items():
        if parameter.lower() in arguments.settings:
            chosen[parameter] = arguments.take(parameter.lower())
        elif parameter != "constraint" and (".." in str(values) or (isinstance(values, tuple) and len(values) > 1)):
            raise InputError(f"{name} is a family of games: choose one with {parameter}=NUMBER")
    return with_parameters(spec, chosen)


def tabled_position(
    name: str, arguments: Arguments, store: str | os.PathLike[str] | None, progress: Progress
) -> Position:
    game = compile_task(read_rules(name, arguments, store)).game
    arguments.example = " ".join([name, *(f"{field}=5" for field in game.named("unknown", "heap", "number"))])
    arguments.allow(*game.names)
    values = {field: arguments.take(field) for field in list(arguments.settings)}
    unnamed, numbers = (
        [field for field in game.named("heap", "number") if field not in values],
        read_numbers(arguments.words),
    )
    if len(numbers) != len(unnamed):
        raise arguments.error(f"give {len(unnamed)} number(s), for: {', '.join(unnamed) or 'nothing more'}")
    values |= zip(unnamed, numbers, strict=True)
    for field in game.fields:
        if field.name not in values:
            if field.initial is None:
                raise arguments.error(f"the rules need a value of {field.name}")
            values[field.name] = evaluate(field.initial, values)
        low, high = game.domain[field.name]
        if not low <= values[field.name] <= high:
            raise InputError(f"{field.name} cannot be {values[field.name]} in this game")
        if abs(values[field.name]) > limits.INT_MAX // 2:
            raise LimitError(f"{field.name} is beyond any table, and this game has no theorem")
    return TabledPosition(game, tuple(values[field] for field in game.names), progress)
