"""The SELECTs behind a family's relations. docs/families.md describes them.

A start is stored in one of two ways. Where it can be told from its position, it is a row of positions, and that row has
`hb_unlucky`. Otherwise it is listed, with its unknowns.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from heapbase_builder.messages import Message
from heapbase_builder.rules.choices import choices_of, numbered_texts
from heapbase_builder.rules.claims import UNLUCKY
from heapbase_builder.rules.expressions import Expr, Name, all_of, names, op
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import Start, Task
from heapbase_builder.solvers.outcomes import OUTCOMES
from heapbase_queries.conditions import Query
from heapbase_queries.steps import RulesSql, as_searched
from heapbase_queries.translate import Translator, columns, literal, quote

TASK_FLAGS = ("well_formed", "guessable")
# Two stored relations that are no views: the listed starts, and in a sweep of answers only the rows that are starts.
LISTED_STARTS, START_ROWS = "hb_listed_starts", "hb_start_rows"
_VALUE_COLUMNS = ("outcome", "plies", "min_plies", "depth")


def answer_column(question: str) -> str:
    """The column of `tasks` that has a question's answer."""
    return f"q{question}"


def tabled(task: Task, shared: Sequence[str]) -> Task:
    """The task with the game that has a table: its fields lack the parameters that the rules do not name."""
    fields = tuple(field for field in task.game.fields if field.name not in shared)
    return replace(task, game=replace(task.game, fields=fields))


def unknown_fields(task: Task) -> dict[str, str] | None:
    """The field that each unknown is, by its key; None unless a start can be told from its position in that way."""
    if task.start is None:
        return None
    field_at = dict(zip(task.start.position, task.game.names, strict=True))
    keys = [unknown.key for unknown in task.start.unknowns]
    return {key: field_at[Name(key)] for key in keys} if all(Name(key) in field_at for key in keys) else None


def with_choice_texts(family: TaskSpec, selects: dict[str, str]) -> dict[str, str]:
    """The relations with the text of each choice in place of the number that the files have."""
    texts = ", ".join(map(literal, numbered_texts(family)))
    decoded = ", ".join(f"[{texts}][{column} + 1] AS {column}" for column in columns(list(choices_of(family))))
    return (
        {name: f"SELECT * REPLACE ({decoded}) FROM ({select})" for name, select in selects.items()}
        if texts
        else selects
    )


def positions_in_memory(fields: list[str], rows: str) -> str:
    """An Arrow table of solved rows, with the types of the relation `positions`."""
    selected = [f"{column}::BIGINT AS {column}" for column in columns([*fields, "plies", "min_plies"])]
    return f"(SELECT {', '.join(selected)}, outcome::VARCHAR AS outcome FROM {rows})"


def shared_positions_sql(task: Task, rows: str, *, games: str, shared: Sequence[str]) -> str:
    """The stored rows, once for each member of their game."""
    selected = ", ".join(columns([*task.game.names, *_VALUE_COLUMNS]))
    return f"SELECT {selected} FROM {_with_members(task, rows, games, shared)}"


def _with_members(task: Task, rows: str, games: str, shared: Sequence[str]) -> str:
    keys = ", ".join(columns([name for name in task.game.named("parameter") if name not in shared]))
    return f"{games} JOIN {rows} AS hb_rows USING ({keys})" if keys else f"{games}, {rows} AS hb_rows"


def starts_sql(rules: RulesSql, start: Start, games: str | None, *, with_unlucky: bool = True) -> str:
    """The parameters, the unknowns, `outcome`, `plies`, `min_plies` and `unlucky` of each start.

    In a family, `games` has a row for each member. The starts of one task are given in order.
    """
    query = Query(rules)
    named = [*columns(rules.game.named("parameter")), *(f"{u.key} AS {quote(u.name)}" for u in start.unknowns)]
    frame = query.frame(query.step("starts", rules.starts(as_searched(start) if games else start, games)))
    values = ["outcome", "plies", "min_plies"]
    if with_unlucky:  # it takes a look at every move, which is most of the query
        values.append(f"{frame.sql.condition(UNLUCKY)} AS unlucky")
    select = f"SELECT {', '.join([*named, *values])}\nFROM {frame.source}"
    if named and not games:
        select += f" ORDER BY {', '.join(str(place + 1) for place in range(len(named)))}"
    return query.text(select)


def packed_starts_sql(starts: str) -> str:
    """Starts as they are listed in files: `min_plies` only where it says more than `plies`."""
    outcome = f"outcome::ENUM({', '.join(map(literal, OUTCOMES))}) AS outcome"
    numbers = "plies::INTEGER AS plies, if(plies IS NULL, min_plies, NULL)::INTEGER AS min_plies"
    return f"SELECT * REPLACE ({outcome}, {numbers}) FROM ({starts})"


def stored_starts_sql(task: Task, *, shared: Sequence[str], games: str, rows: str | None, listed: str | None) -> str:
    """Starts as `starts_sql` gives them, from `rows` of positions and from `listed` starts. It takes no large join."""
    assert task.start is not None
    start, parameters, selects = as_searched(task.start), columns(task.game.named("parameter")), []
    if listed:
        selects.append(
            f"SELECT {', '.join([*parameters, *columns(start.names)])}, outcome, plies::BIGINT AS plies,"
            f" coalesce(plies, min_plies)::BIGINT AS min_plies, unlucky FROM {listed}"
        )
    if rows and (fields := unknown_fields(task)) is not None:
        values = {key: f"{quote(field)}::BIGINT" for key, field in fields.items()}
        named = [f"{column}::BIGINT AS {column}" for column in parameters]
        named += [f"{values[unknown.key]} AS {quote(unknown.name)}" for unknown in start.unknowns]
        conditions = map(Translator({}, values).condition, _row_is_start(task, start, fields))
        selects.append(
            f"SELECT {', '.join(named)}, outcome, plies::BIGINT AS plies, plies::BIGINT AS min_plies,"
            f" hb_unlucky::BOOLEAN AS unlucky FROM {_with_members(task, rows, games, shared)}"
            f" WHERE {' AND '.join(['hb_unlucky IS NOT NULL', *conditions])}"
        )
    return " UNION ALL ".join(selects)


def _row_is_start(task: Task, start: Start, fields: dict[str, str]) -> list[Expr]:
    """The conditions on which a row of positions is a start, once each unknown is read from its field."""
    in_range = []
    for unknown in start.unknowns:
        assert unknown.low is not None and unknown.high is not None
        in_range += [op("<=", unknown.low, Name(unknown.key)), op("<=", Name(unknown.key), unknown.high)]
    # What names no unknown stands apart, so that DuckDB can join by it. The rest is tried only at a start.
    fixed, dependent = list[Expr](), list[Expr]()
    for name, value in zip(task.game.names, start.position, strict=True):
        if name not in (*task.game.named("parameter"), *fields.values()):
            (fixed if names(value).isdisjoint(fields) else dependent).append(op("==", Name(name), value))
    return [*fixed, all_of(*in_range, start.admits(task.game), *dependent)]


def answers_sql(task: Task, replies: str) -> str:
    """A row for each question, from a row for each member with `hb_answer_N` and `hb_status_N` for each part."""
    answers, statuses, first = [], [], 0
    for parts in task.questions.values():
        numbers = range(first, first + len(parts))
        first += len(parts)
        answers.append(" || ".join(f"hb_answer_{number}" for number in numbers))
        own = ", ".join(f"hb_status_{number}" for number in numbers)
        worst = " ".join(f"WHEN '{status}' IN ({own}) THEN '{status}'" for status in ("bounded", "ambiguous"))
        statuses.append(f"CASE {worst} ELSE 'exact' END")
    lists = {"question": list(map(literal, task.questions)), "answer": answers, "status": statuses}
    selected = [f"unnest([{', '.join(items)}]) AS {name}" for name, items in lists.items()]
    return f"SELECT {', '.join([*columns(task.game.named('parameter')), *selected])} FROM {replies}"


def tasks_sql(task: Task, answers: str) -> str:
    """A row for each member, with a column for each answer, and the TASK_FLAGS."""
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
    """The relation `invalid` of a family all of whose members are valid."""
    parameters = [f"0::BIGINT AS {column}" for column in columns(task.game.named("parameter"))]
    return f"SELECT {', '.join(parameters)}, '' AS reason LIMIT 0"


def refusals(task: Task, name: str) -> dict[str, str]:
    """The relations that a sweep of answers only lacks. They have their columns, and every use is an error."""
    message = literal(Message("families.answers_only", name=name))
    positions = [*task.game.names, *_VALUE_COLUMNS]
    reached = [f"to_{column}" for column in (*task.game.named("heap", "number", "memory"), "outcome", "plies", "depth")]

    def refusal(shown: list[str]) -> str:
        kinds = ["VARCHAR" if name in ("outcome", "move", "to_outcome") else "BIGINT" for name in shown]
        selected = ", ".join(f"hb_error::{kind} AS {quote(name)}" for name, kind in zip(shown, kinds, strict=True))
        return f"SELECT {selected} FROM (SELECT error({message})::VARCHAR AS hb_error) WHERE hb_error != ''"

    return {"positions": refusal(positions), "moves": refusal([*positions, "move", *reached])}
