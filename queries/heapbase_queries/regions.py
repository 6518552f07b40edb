"""Whole regions of a table, for pictures."""

from collections.abc import Sequence

from heapbase_builder.rules.expressions import Const, Name
from heapbase_builder.rules.game import Position
from heapbase_builder.rules.task import Start
from heapbase_builder.store.manifest import Ranges
from heapbase_queries.strategies import Tablebase, Value
from heapbase_queries.translate import columns, quote


def _inside(box: Ranges) -> str:
    return " AND ".join(f"{quote(name)} BETWEEN {low} AND {high}" for name, (low, high) in box.items()) or "true"


def values_in(table: Tablebase, box: Ranges, order: Sequence[str]) -> list[Value]:
    """The value of each position of a box, sorted by these fields."""
    sides = (f"generate_series({low}, {high}) AS hb_{name}({quote(name)})" for name, (low, high) in box.items())
    valued = table.rules.valued(f"(SELECT * FROM {', '.join(sides)})")
    sql = f"SELECT outcome, plies, min_plies, hb_finished FROM ({valued}) ORDER BY {', '.join(columns(list(order)))}"
    return [Value(*row) for row in table.session.rows(sql, "plot")]


def starts_in(table: Tablebase, start: Start, box: Ranges, shown: Sequence[str]) -> list[tuple[int, ...]]:
    """These fields of each start that lies in the box."""
    ranges = start.ranges()
    # A table of runs lists every start only of a short range.
    for name, value in zip(table.game.names, start.position, strict=True):
        if isinstance(value, Name) and name in box:
            ranges[value.name] = (max(ranges[value.name][0], box[name][0]), min(ranges[value.name][1], box[name][1]))
    start, fields = start.within(ranges), ", ".join(columns(list(shown)))
    sql = f"SELECT DISTINCT {fields} FROM ({table.rules.starts(start)}) WHERE {_inside(box)} ORDER BY ALL"
    return table.session.rows(sql, "plot")


def playable_start(table: Tablebase, start: Start) -> Position | None:
    """A start for a short game: at best one that the first player wins with a third move."""
    fields = ", ".join(columns(table.game.names))
    valued = table.rules.valued(f"({table.rules.starts(start)})")
    sql = f"SELECT {fields} FROM ({valued}) ORDER BY outcome != 'win', abs(plies - 5) NULLS LAST, {fields} LIMIT 1"
    return next(iter(table.session.rows(sql, "start")), None)


def telling_position(table: Tablebase, start: Start | None, box: Ranges) -> Position | None:
    """A start (or any row) in the box: at best one that is lost in one or two moves, with heaps of like size."""
    game = table.game
    source = table.rules.positions if start is None else f"({table.rules.valued(f'({table.rules.starts(start)})')})"
    fields, heaps = ", ".join(columns(game.names)), ", ".join(columns(game.named("heap", "number")))
    order = [f"{quote(f.name)} != {f.initial.value}" for f in game.fields if isinstance(f.initial, Const)]
    order += [*columns(game.named("parameter")), "outcome != 'loss'", f"greatest({heaps})::HUGEINT - least({heaps})"]
    for near_the_end in ("plies BETWEEN 2 AND 5", "true"):
        sql = f"SELECT {fields} FROM {source} WHERE {_inside(box)} AND {near_the_end}"
        if rows := table.session.rows(f"{sql} ORDER BY {', '.join(order)}, {fields} LIMIT 1", "plot"):
            return rows[0]
    return None
