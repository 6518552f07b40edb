"""A solution as `solve` prints it: for people, and as JSON. An answer is never cut; a long one is given as runs."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, cast

from heapbase.language.writing.english import english_players
from heapbase.language.writing.titles import question_name
from heapbase.results import Solution, Source, Status
from heapbase_builder.messages import Language, Message, worded
from heapbase_builder.rules.model import PickKind, QuestionPart, TaskModel
from heapbase_builder.rules.task import model_of
from heapbase_builder.runs.listing import Runs, written_runs

_MOST_ONE_BY_ONE, _MOST_FITS_SHOWN = 12, 60


def solution_json(solution: Solution) -> dict[str, Any]:
    return {
        "task": solution.task,
        "table": solution.table,
        "answers": {question: _answer_json(answer) for question, answer in solution.answers.items()},
        "status": solution.status,
        "warnings": [{"code": notice.code, "message": notice.message} for notice in solution.warnings],
    }


def _answer_json(answer: Sequence[int]) -> object:
    if not isinstance(answer, Runs):
        return answer
    return {
        "runs": [{"first": run[0], "last": run[-1], "stride": run.step} for run in answer.runs],
        "count": len(answer),
    }


def solution_lines(solution: Solution, source: Source, language: Language, *, with_sql: bool) -> Iterator[str]:
    """A task that was read from a statement is answered in the statement's language, whatever the user's."""
    language, model = Language.RUSSIAN if source.understood else language, model_of(source.spec)
    players = english_players(model) if language is Language.ENGLISH else model.players
    if solution.task != "-":
        yield solution.task
    yield solution.understood if source.understood or language is Language.ENGLISH else _russian_summary(model)
    yield ""
    for question, answer in solution.answers.items():
        shown = _answer_text(answer, solution.status[question], language)
        if _asks_the_winner(model.questions.get(question, ())) and len(answer) == 1:
            shown += f" ({players[answer[0] - 1]})"
        name = question_name(question) if language is Language.RUSSIAN else question
        line = worded(Message("solve.answer", question=name, answer=shown), language)
        if (status := solution.status[question]) != "exact":
            line += f"  [{worded(Message('solve.status_' + status), language)}]"
        if solution.fits[question] not in ([], [answer]):
            fits = "; ".join(_fits_text(values, language) for values in solution.fits[question])
            line += f"    ({worded(Message('solve.all_that_fit', values=fits), language)})"
        yield line
    yield ""
    yield worded(Message("solve.table", name=solution.table), language)
    for question, sql in solution.sql.items() if with_sql else ():
        yield f"\n-- question {question}\n{sql};"


def _russian_summary(model: TaskModel) -> str:
    from heapbase.language.writing.summary import summarize  # its dictionary is slow to load

    return summarize(model).text


def _asks_the_winner(parts: Sequence[QuestionPart]) -> bool:
    return len(parts) == 1 and parts[0].picks[0].kind is PickKind.WINNER


def _answer_text(answer: Sequence[int], status: Status, language: Language) -> str:
    if not answer:
        return worded(Message("solve.none_found" if status == "bounded" else "solve.none"), language)
    return " ".join(map(str, answer) if len(answer) <= _MOST_ONE_BY_ONE else _pieces(answer, language))


def _fits_text(fits: Sequence[int | tuple[int, ...]], language: Language) -> str:
    """These are a remark beside the answer, so they are cut short if even their runs are too long to read."""
    if not fits:
        return worded(Message("solve.none"), language)
    pieces = map(str, fits) if isinstance(fits[0], tuple) else _pieces(cast(Sequence[int], fits), language)
    shown = " ".join(islice(pieces, _MOST_FITS_SHOWN))
    return worded(Message("solve.cut", shown=shown, count=len(fits)), language) if next(pieces, None) else shown


def _pieces(values: Sequence[int], language: Language) -> Iterator[str]:
    return written_runs(values, worded(Message("solve.step"), language))
