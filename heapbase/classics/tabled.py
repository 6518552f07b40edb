"""Positions of any game in the task format, answered from the builder's table of what play can reach."""

import os
from collections.abc import Iterator
from pathlib import Path

from heapbase.classics.base import Heaps, SolvedPosition
from heapbase.classics.names import EXAMPLES
from heapbase.classics.periodic import periodic_position
from heapbase.classics.results import Outcome, WinningMove
from heapbase.classics.words import Arguments, read_numbers
from heapbase.tasks import catalogue
from heapbase.tasks.sources import load_one
from heapbase_builder import limits
from heapbase_builder.errors import InputError, LimitError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.expressions import evaluate
from heapbase_builder.rules.game import Game
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task, with_parameters
from heapbase_builder.store.store import Store


class TabledPosition(SolvedPosition):
    """A position of a game in the task format, solved with all that play reaches from it."""

    method = "table"

    def __init__(self, game: Game, fields: Heaps, progress: Progress) -> None:
        from heapbase.engine.solving.probe import Probe  # a theorem needs none of its libraries

        self.fields = fields
        self._probe = probe = Probe(game, fields, progress)
        self._value = probe.values[fields]
        self.grundy, self.no_grundy, self.impartial = probe.nimbers.get(fields), probe.no_grundy, False
        self.complete = all(probe.values[to].outcome != "unknown" for _, to in probe.steps)
        names = ", ".join(game.names)
        self.reason = (
            Message("classics.one_position", fields=names)
            if probe.size == 1
            else Message("classics.positions", count=probe.size, fields=names)
        )
        self.notes = tuple(self._notes(game.is_finished(fields)))

    def _notes(self, finished: bool) -> Iterator[str]:
        if finished:
            yield Message("classics.over")
        elif self._value.outcome == "unknown":
            yield Message("classics.beyond_table")
        elif self._value.plies == 1:
            yield Message("classics.one_ply")
        elif self._value.plies:
            yield Message("classics.plies", count=self._value.plies)

    def steps_to(self, value: int) -> list[tuple[str, Heaps]]:
        """The label and result of each move to a position with this Grundy value."""
        return [(label, to) for label, to in self._probe.steps if self._probe.nimbers.get(to) == value]

    def moves_to(self, value: int) -> Iterator[WinningMove]:
        return (WinningMove(label, to) for label, to in self.steps_to(value))

    def outcome(self) -> Outcome:
        return self._value.outcome

    def winning_moves(self) -> Iterator[WinningMove]:
        """The quickest comes first: where play can repeat, the others may make no headway."""
        values = self._probe.values
        winning = [(label, to) for label, to in self._probe.steps if values[to].outcome == "loss"]
        winning.sort(key=lambda step: (values[step[1]].plies is None, values[step[1]].plies))
        return (WinningMove(label, to) for label, to in winning)


def catalogue_game(name: str) -> Game:
    return compile_task(load_one(catalogue.entries()[name]).source.spec).game


def read_rules(name: str, arguments: Arguments, store: str | os.PathLike[str] | None) -> TaskSpec:
    """The rules in a file, in the catalogue or behind a stored table, with the parameters that the arguments set."""
    if not (name == "-" or any(sign in name for sign in "./\\#") or Path(name[:200]).is_file() or catalogue.find(name)):
        tables = Store(store)
        spec = tables.manifest(name).rules if name.lower() in tables.names() else None
        if spec is None:
            raise InputError(
                Message("classics.no_game", name=name[:60], hint=did_you_mean(name, [*EXAMPLES, *catalogue.entries()]))
            )
    else:
        entry = load_one(name)
        if isinstance(entry.content, InputError) and name.lower().endswith((".txt", ".csv")):
            raise InputError(Message("classics.perhaps_graph", problem=entry.content, file=name))
        spec = entry.source.spec
    chosen = {}
    for parameter in spec.parameter_names:
        values = spec.parameters[parameter]
        if parameter.lower() in arguments.settings:
            chosen[parameter] = arguments.take(parameter.lower())
        elif ".." in str(values) or (isinstance(values, tuple) and len(values) > 1):
            raise InputError(Message("classics.is_family", name=name, parameter=parameter))
    return with_parameters(spec, chosen)


def tabled_position(
    name: str, arguments: Arguments, store: str | os.PathLike[str] | None, progress: Progress
) -> SolvedPosition:
    """The position that the arguments give in a game of the task format: by its period if it has one, or a table."""
    game = compile_task(read_rules(name, arguments, store)).game
    arguments.example = " ".join([name, *(f"{field}=5" for field in game.named("unknown", "heap", "number"))])
    values = _field_values(game, arguments)
    fields = tuple(values[field] for field in game.names)
    if periodic := periodic_position(game, fields, progress):
        return periodic
    for field, value in values.items():
        if abs(value) > limits.INT_MAX // 2:
            raise LimitError(Message("classics.beyond_any_table", field=field))
    return TabledPosition(game, fields, progress)


def _field_values(game: Game, arguments: Arguments) -> dict[str, int]:
    """Each field is given by name, or as a bare number if it is a heap, or else has its initial value."""
    arguments.allow(*game.names)
    values = {field: arguments.take(field) for field in list(arguments.settings)}
    unnamed = [field for field in game.named("heap", "number") if field not in values]
    numbers = read_numbers(arguments.words)
    if len(numbers) != len(unnamed):
        wanted = ", ".join(unnamed) or Message("classics.nothing_more")
        raise arguments.error(Message("classics.give_fields", count=len(unnamed), fields=wanted))
    values |= zip(unnamed, numbers, strict=True)
    for field in game.fields:
        if field.name not in values:
            if field.initial is None:
                raise arguments.error(Message("classics.needs_field", field=field.name))
            values[field.name] = evaluate(field.initial, values)
        low, high = game.domain[field.name]
        if not low <= values[field.name] <= high:
            raise InputError(Message("classics.outside_domain", field=field.name, value=values[field.name]))
    return values
