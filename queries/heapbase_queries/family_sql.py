"""The SELECTs behind a family's relations. docs/families.md describes them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from heapbase_builder.rules.expressions import TRUE, Op
from heapbase_builder.rules.parser import UNLUCKY
from heapbase_builder.rules.task import Start, Task
from heapbase_builder.solvers.rows import OUTCOMES
from heapbase_queries.conditions import Query
from heapbase_queries.steps import RulesSql, as_searched
from heapbase_queries.translate import columns, literal, quote

if TYPE_CHECKING:
    from heapbase_queries.scores import ScoresSql

TASK_FLAGS = ("well_formed", "guessable")


def answer_column(question: str) -> str:
    return f"q{question}"


def tabled(task: Task, shared: Sequence[str]) -> Task:
    """The task with the game that has a table: its fields lack the parameters that the rules do not name."""
    fields = tuple(field for field in task.game.fields if field.name not in shared)
    return replace(task, game=replace(task.game, fields=fields))


def shared_positions_sql(task: Task, rows: str, games: str, shared: Sequence[str]) -> str:
    """The stored rows, once for each member of their game."""
    keys = ", ".join(columns([name for name in task.game.named("parameter") if name not in shared]))
    selected = ", ".join(columns([*task.game.names, "outcome", "plies", "min_plies", "depth"]))
    return f"SELECT {selected} FROM {rows} AS hb_rows " + (f"JOIN {games} USING ({keys})" if keys else f", {games}")


def positions_in_memory(fields: list[str], rows: str) -> str:
    selected = [f"{column}::BIGINT AS {column}" for column in columns([*fields, "plies", "min_plies"])]
    return f"(SELECT {', '.join(selected)}, outcome::VARCHAR AS outcome FROM {rows})"


def starts_sql(rules: RulesSql, start: Start, games: str | None, scores: "ScoresSql | None" = None) -> str:
    """The parameters, the unknowns, `outcome`, `plies`, `min_plies` and `unlucky` of each start."""
    query = Query(rules, inline=bool(games))
    named = [*columns(rules.game.named("parameter")), *(f"{u.key} AS {quote(u.name)}" for u in start.unknowns)]
    if scores and games:
        fitting, sql = scores.fitting(start, TRUE, games)
        plies = sql.number(Op("plies"))
        values = [
            f"if({sql.condition(Op('win'))}, 'win', 'loss') AS outcome",
            f"{plies} AS plies",
            "plies AS min_plies",
        ]
        values.append(f"{sql.condition(UNLUCKY)} AS unlucky")
        return f"SELECT {', '.join([*named, *values])} FROM ({fitting})"
    frame = query.frame(query.step("starts", rules.starts(as_searched(start) if games else start, games)))
    values = ["outcome", "plies", "min_plies", f"{frame.sql.condition(UNLUCKY)} AS unlucky"]
    order = f" ORDER BY {', '.join(str(place + 1) for place in range(len(named)))}" if named and not games else ""
    return query.text(f"SELECT {', '.join([*named, *values])}\nFROM {frame.source}{order}")


def packed_starts_sql(starts: str) -> str:
    """Starts as they are stored: `min_plies` only where it says more than `plies`."""
    outcome = f"outcome::ENUM({', '.join(map(literal, OUTCOMES))}) AS outcome"
    numbers = "plies::INTEGER AS plies, if(plies IS NULL, min_plies, NULL)::INTEGER AS min_plies"
    return f"SELECT * REPLACE ({outcome}, {numbers}) FROM ({starts})"


def unpacked_starts_sql(stored: str) -> str:
    return f"SELECT * REPLACE (plies::BIGINT AS plies, coalesce(plies, min_plies)::BIGINT AS min_plies) FROM ({stored})"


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

    def refusal(names: list[str]) -> str:
        kinds = ["VARCHAR" if name in ("outcome", "move", "to_outcome") else "BIGINT" for name in names]
        selected = ", ".join(f"hb_error::{kind} AS {quote(name)}" for name, kind in zip(names, kinds, strict=True))
        return f"SELECT {selected} FROM (SELECT error({message})::VARCHAR AS hb_error) WHERE hb_error != ''"

    return {"positions": refusal(positions), "moves": refusal([*positions, "move", *reached])}
