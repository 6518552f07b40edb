"""The SELECTs behind a family's relations. docs/families.md describes them."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from heapbase_builder.rules.expressions import Name, all_of, names, op
from heapbase_builder.rules.parser import UNLUCKY
from heapbase_builder.rules.task import Start, Task
from heapbase_builder.solvers.rows import OUTCOMES
from heapbase_queries.conditions import Query
from heapbase_queries.steps import RulesSql, as_searched
from heapbase_queries.translate import Translator, columns, literal, quote

TASK_FLAGS = ("well_formed", "guessable")
# Two stored relations that are no views: with the positions that have `hb_unlucky`, they make up `starts`.
LISTED_STARTS, START_ROWS = "hb_listed_starts", "hb_start_rows"


def answer_column(question: str) -> str:
    return f"q{question}"


def tabled(task: Task, shared: Sequence[str]) -> Task:
    """The task with the game that has a table: its fields lack the parameters that the rules do not name."""
    fields = tuple(field for field in task.game.fields if field.name not in shared)
    return replace(task, game=replace(task.game, fields=fields))


def shared_positions_sql(task: Task, rows: str, games: str, shared: Sequence[str]) -> str:
    """The stored rows, once for each member of their game."""
    selected = ", ".join(columns([*task.game.names, "outcome", "plies", "min_plies", "depth"]))
    return f"SELECT {selected} FROM {_with_members(task, rows, games, shared)}"


def positions_in_memory(fields: list[str], rows: str) -> str:
    selected = [f"{column}::BIGINT AS {column}" for column in columns([*fields, "plies", "min_plies"])]
    return f"(SELECT {', '.join(selected)}, outcome::VARCHAR AS outcome FROM {rows})"


def starts_sql(rules: RulesSql, start: Start, games: str | None) -> str:
    """The parameters, the unknowns, `outcome`, `plies`, `min_plies` and `unlucky` of each start."""
    query = Query(rules)
    named = [*columns(rules.game.named("parameter")), *(f"{u.key} AS {quote(u.name)}" for u in start.unknowns)]
    frame = query.frame(query.step("starts", rules.starts(as_searched(start) if games else start, games)))
    values = ["outcome", "plies", "min_plies", f"{frame.sql.condition(UNLUCKY)} AS unlucky"]
    order = f" ORDER BY {', '.join(str(place + 1) for place in range(len(named)))}" if named and not games else ""
    return query.text(f"SELECT {', '.join([*named, *values])}\nFROM {frame.source}{order}")


def packed_starts_sql(starts: str) -> str:
    """Starts as they are stored: `min_plies` only where it says more than `plies`."""
    outcome = f"outcome::ENUM({', '.join(map(literal, OUTCOMES))}) AS outcome"
    numbers = "plies::INTEGER AS plies, if(plies IS NULL, min_plies, NULL)::INTEGER AS min_plies"
    return f"SELECT * REPLACE ({outcome}, {numbers}) FROM ({starts})"


def unknown_fields(task: Task) -> dict[str, str] | None:
    """The field that each unknown is, by its key; None unless a start can be told from its position in that way."""
    start = task.start
    fields = dict(zip(start.position, task.game.names, strict=True)) if start else {}
    if start is None or any(Name(unknown.key) not in fields for unknown in start.unknowns):
        return None
    return {unknown.key: fields[Name(unknown.key)] for unknown in start.unknowns}


def stored_starts_sql(task: Task, shared: Sequence[str], games: str, rows: str | None, listed: str | None) -> str:
    """Starts as `starts_sql` gives them, from `rows` of positions and from `listed` starts. It takes no large join."""
    assert task.start is not None
    start, parameters, selects = as_searched(task.start), task.game.named("parameter"), []
    numbers = "plies::BIGINT AS plies, coalesce(plies, min_plies)::BIGINT AS min_plies"
    if listed:
        selects.append(
            f"SELECT {', '.join(columns([*parameters, *start.names]))}, outcome, {numbers}, unlucky FROM {listed}"
        )
    if rows and (fields := unknown_fields(task)) is not None:
        values = {key: f"{quote(field)}::BIGINT" for key, field in fields.items()}
        sql = Translator({}, values)
        ranges = [
            op("<=", *ends) for u in start.unknowns for ends in pairwise(filter(None, (u.low, Name(u.key), u.high)))
        ]
        others = [name for name in task.game.names if name not in (*parameters, *fields.values())]
        placed = [op("==", Name(name), start.position[task.game.names.index(name)]) for name in others]
        fixed = [same for same in placed if names(same).isdisjoint(fields)]
        exists = all_of(*ranges, start.admits(task.game), *(same for same in placed if same not in fixed))
        named = [*(f"{column}::BIGINT AS {column}" for column in columns(parameters))]
        named += [f"{values[unknown.key]} AS {quote(unknown.name)}" for unknown in start.unknowns]
        selects.append(
            f"SELECT {', '.join(named)}, outcome, plies::BIGINT AS plies, plies::BIGINT AS min_plies,"
            f" hb_unlucky::BOOLEAN AS unlucky FROM {_with_members(task, rows, games, shared)}"
            f" WHERE {' AND '.join(['hb_unlucky IS NOT NULL', *map(sql.condition, [*fixed, exists])])}"
        )
    return " UNION ALL ".join(selects)


def _with_members(task: Task, rows: str, games: str, shared: Sequence[str]) -> str:
    keys = ", ".join(columns([name for name in task.game.named("parameter") if name not in shared]))
    return f"{games} JOIN {rows} AS hb_rows USING ({keys})" if keys else f"{games}, {rows} AS hb_rows"


def answers_sql(task: Task, replies: str) -> str:
    """A row for each question, from a row for each member with `hb_answer_N` and `hb_status_N` for each part."""
    answers, statuses, first = [], [], 0
    for parts in task.questions.values():
        numbers, first = range(first, first + len(parts)), first + len(parts)
        answers.append(" || ".join(f"hb_answer_{number}" for number in numbers))
        own = ", ".join(f"hb_status_{number}" for number in numbers)
        worst = " ".join(f"WHEN '{status}' IN ({own}) THEN '{status}'" for status in ("bounded", "ambiguous"))
        statuses.append(f"CASE {worst} ELSE 'exact' END")
    lists = {"question": list(map(literal, task.questions)), "answer": answers, "status": statuses}
    selected = [f"unnest([{', '.join(items)}]) AS {name}" for name, items in lists.items()]
    return f"SELECT {', '.join([*columns(task.game.named('parameter')), *selected])} FROM {replies}"


def tasks_sql(task: Task, answers: str) -> str:
    keys = ", ".join(columns(task.game.named("parameter")))
    wide = [
        f"any_value(answer) FILTER (question = {literal(question)}) AS {quote(answer_column(question))}"
        for question in task.questions
    ]
    guessable = "coalesce(q21[1] = q20[1] - 1, false)" if {"20", "21"} <= task.questions.keys() else "false"
    return (
        f"SELECT *, {guessable} AS guessable FROM (SELECT {keys}, {', '.join(wide)},"
        f" bool_and(status = 'exact' AND len(answer) > 0) AS well_formed FROM {answers} GROUP BY {keys})"
    )


def no_invalid_sql(task: Task) -> str:
    parameters = [f"0::BIGINT AS {column}" for column in columns(task.game.named("parameter"))]
    return f"SELECT {', '.join(parameters)}, '' AS reason LIMIT 0"


def refusals(task: Task, name: str) -> dict[str, str]:
    """The relations that a sweep of answers only lacks. They have their columns, and every use is an error."""
    message = literal(f"'{name}' was swept with --answers-only; for positions and moves, sweep it again without")
    positions = [*task.game.names, "outcome", "plies", "min_plies", "depth"]
    reached = [f"to_{column}" for column in (*task.game.named("heap", "number", "memory"), "outcome", "plies", "depth")]

    def refusal(shown: list[str]) -> str:
        kinds = ["VARCHAR" if name in ("outcome", "move", "to_outcome") else "BIGINT" for name in shown]
        selected = ", ".join(f"hb_error::{kind} AS {quote(name)}" for name, kind in zip(shown, kinds, strict=True))
        return f"SELECT {selected} FROM (SELECT error({message})::VARCHAR AS hb_error) WHERE hb_error != ''"

    return {"positions": refusal(positions), "moves": refusal([*positions, "move", *reached])}
