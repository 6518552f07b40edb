"""The practice file: solved tasks, written into one page that loads nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from heapbase.documents.layout import printable
from heapbase.documents.model import Paragraph
from heapbase.language.writing.summary import question_title
from heapbase.results import Solution, Source
from heapbase.teaching.explaining.document import Solved
from heapbase.teaching.explaining.method import Detail
from heapbase.teaching.explaining.strategy import Piece
from heapbase.teaching.explaining.tablebases import stored
from heapbase.teaching.explaining.words import unbroken
from heapbase.teaching.lesson.handouts import statement_paragraphs
from heapbase.teaching.lesson.key import QuestionRecord
from heapbase.teaching.lesson.own_words import own_words
from heapbase.teaching.practice.playing import GameData, game_data
from heapbase.teaching.practice.verdicts import QuestionKey, field_count, question_key
from heapbase.teaching.sheets.answer_sheet import Item
from heapbase.teaching.sheets.wording import statement_of
from heapbase_builder.rules.model import Pick, PickKind
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store

_LONGEST_ANSWER = 1_000


@dataclass(frozen=True)
class AnswerForm:
    """One question's fields: so many for single numbers, or one for any text. With no `key` it is not checked."""

    title: str
    fields: int | None
    hint: str
    key: QuestionKey | None


@dataclass(frozen=True)
class Exercise:
    """One task of the page."""

    statement: Sequence[Paragraph]
    forms: Sequence[AnswerForm]
    solution: Sequence[Piece]
    game: GameData | None


def exercise_of(source: Source, solution: Solution, records: dict[str, QuestionRecord], store: Store) -> Exercise:
    """Of a task that is solved in this store. `records` name the likely mistakes."""
    task = compile_task(source.spec)
    item = Item(solution.task, source.spec, solution.answers, solution.status, own_words=own_words(source))
    forms = []
    for name, answer in solution.answers.items():
        parts = task.questions.get(name, ())
        fields = field_count(parts, answer)
        hint = "" if fields else "числа через пробел или «нет»"
        if [part.picks for part in parts] == [(Pick(PickKind.WINNER),)]:
            hint = "1 — {}, 2 — {}".format(*task.model.players) + ("" if fields else " или «нет»")
        is_checked = solution.status[name] == "exact" and len(answer) <= _LONGEST_ANSWER
        key = question_key(answer, records.get(name)) if is_checked else None
        forms.append(AnswerForm(question_title(name), fields, hint, key))
    with stored(store, solution.table, task) as table:
        solved = Solved(task, solution, table, Detail.HANDOUT)
        pieces, game = solved.pieces(list(solution.answers)), game_data(solved)
    return Exercise(list(statement_paragraphs(statement_of(item))), forms, pieces, game)


def practice_page(exercises: Sequence[Exercise]) -> str:
    """The whole HTML of the practice file."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.filters |= {"kind": lambda piece: type(piece).__name__, "unbroken": unbroken}
    data = [{"keys": [form.key for form in one.forms], "game": one.game} for one in exercises]
    return printable(templates.get_template("practice.html").render(exercises=exercises, data=data))
