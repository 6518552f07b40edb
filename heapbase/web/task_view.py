"""What the first tab shows of a task: its row in a list, its answers, its statement, and the form that mends it."""

from contextlib import suppress
from dataclasses import dataclass

from heapbase.engine.solving.answers import worst
from heapbase.language.morphology import capital
from heapbase.language.task_file import to_toml
from heapbase.language.writing.brief import brief
from heapbase.language.writing.players import Player, players_of
from heapbase.language.writing.statement import word_task
from heapbase.language.writing.summary import question_text, summarize
from heapbase.results import Notice, Source
from heapbase.teaching.explaining import words
from heapbase.teaching.explaining.spreadsheet.workbook import has_spreadsheet
from heapbase.teaching.explaining.words import Narrator
from heapbase.web.form.task import TaskFields
from heapbase.web.open_task import OpenTask
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.rules.written import spec_of

_STATUSES = {"exact": "точно", "bounded": "не доказано", "ambiguous": "неоднозначно", "unread": "вопрос не понят"}


@dataclass(frozen=True)
class ListedTask:
    """A task's row in a list."""

    title: str
    rules: str
    answers: dict[str, str]
    status: str
    status_text: str


@dataclass(frozen=True)
class ShownAnswer:
    """One answer. `fits` has all values that fit the question, unless they are just the answer."""

    name: str
    question: str
    value: str
    status: str
    status_text: str
    fits: str


@dataclass(frozen=True)
class ShownSolution:
    """A solved task. `warnings` are those that do not stand in the form."""

    answers: list[ShownAnswer]
    rules: list[str]
    warnings: list[Notice]
    has_questions: bool
    has_spreadsheet: bool
    sql: dict[str, str]


@dataclass(frozen=True)
class TaskEditor:
    """The form and the task file. Each of `rival_keys` has a `reading`, a `question` and the `answer` that it gives."""

    form: TaskFields
    players: tuple[Player, Player]
    toml: str
    rival_keys: list[dict[str, object]]
    open_doubts: int


def listed_task(opened: OpenTask) -> ListedTask:
    if not opened.is_solved:
        state = "не прочитана" if isinstance(opened.entry.content, InputError) else "не решена"
        return ListedTask(opened.title, rules="", answers={}, status="unread", status_text=state)
    cells, status = brief(opened.task.model), worst(list(opened.solution.status.values()))
    answers = {name: _answer_text(opened, name) for name in opened.solution.answers}
    return ListedTask(opened.title, f"{cells.moves}; {cells.end}", answers, status, _STATUSES[status])


def shown_solution(opened: OpenTask) -> ShownSolution | None:
    """A solved task's answers as the page shows them; None if it is not solved."""
    if not opened.is_solved:
        return None
    task, solution = opened.task, opened.solution
    in_the_form = [*(doubt.notice for doubt in opened.doubts), *_rival_keys(opened)]
    return ShownSolution(
        answers=[_answer(opened, name) for name in solution.answers],
        rules=list(summarize(task.model).rules),
        warnings=[notice for notice in solution.warnings if notice not in in_the_form],
        has_questions=bool(task.model.questions),
        has_spreadsheet=has_spreadsheet(task),
        sql=solution.sql,
    )


def _rival_keys(opened: OpenTask) -> list[Notice]:
    return [notice for notice in opened.solution.warnings if notice.code == "rival_key"] if opened.is_solved else []


def _answer(opened: OpenTask, name: str) -> ShownAnswer:
    task, solution = opened.task, opened.solution
    answer, fits, status = solution.answers[name], solution.fits[name], solution.status[name]
    return ShownAnswer(
        name=name,
        question=capital(question_text(task.model, name)) if name in task.questions else "",
        value=_answer_text(opened, name),
        status=status,
        status_text=_STATUSES[status],
        fits="" if fits == [answer] or not any(fits) else "; ".join(map(words.runs, fits)),
    )


def _answer_text(opened: OpenTask, name: str) -> str:
    task, solution = opened.task, opened.solution
    text = Narrator(task).answer_text(task.questions.get(name, ()), solution.answers[name])
    return text or ("нет" if solution.status[name] == "exact" else "—")


def statement_of(opened: OpenTask) -> str:
    """Its own words, while they may be needed to settle a doubt; or else the task as it now is, put into words."""
    content = opened.entry.content
    if isinstance(content, Source) and content.statement:
        return content.statement
    if not isinstance(content, Source) or opened.open_doubts:
        return opened.entry.text
    with suppress(InputError):
        return word_task(content.spec).text
    return ""


def editor_of(opened: OpenTask) -> TaskEditor | None:
    """The form in which a task is mended. None if no part of the task was understood."""
    if opened.model is None:
        return None
    content = opened.entry.content
    unread = [doubt.notice.question for doubt in opened.doubts if doubt.notice.question]
    # A doubt whose readings all give one key troubles nobody.
    is_sure = opened.is_solved and set(opened.solution.status.values()) == {"exact"}
    return TaskEditor(
        form=TaskFields.of(opened.model, unread),
        players=players_of(opened.model),
        toml=to_toml(content.spec if isinstance(content, Source) else spec_of(opened.model)),
        rival_keys=[key.message.arguments for key in _rival_keys(opened) if isinstance(key.message, Message)],
        open_doubts=0 if is_sure else opened.open_doubts,
    )
