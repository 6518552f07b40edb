"""A class set, written from solved tasks. `variants` and `paper` differ only in where their tasks come from."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from heapbase.documents.model import Block, Document
from heapbase.documents.workbook import render_csv, render_xlsx
from heapbase.documents.writing import write_document
from heapbase.engine.mistakes.trials import MOST_VALUES, WrongAnswers, exact_key, try_on_task
from heapbase.engine.solving.solver import solve_source
from heapbase.results import Notice, Solution, Source
from heapbase.teaching.lesson.folder import NewFolder
from heapbase.teaching.lesson.handouts import PageLayout, paper_document, response_form, solutions_document
from heapbase.teaching.lesson.key import (
    CODE_TITLE,
    KEY_FILE,
    RECORD_FILE,
    QuestionRecord,
    SetRecord,
    VariantRecord,
    set_code,
)
from heapbase.teaching.sheets.answer_sheet import NOT_ASKED, VARIANT_TITLE, AnswerSheet, Item
from heapbase.teaching.sheets.formats import write_sheet
from heapbase.teaching.sheets.wording import statement_of
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress, silent
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store

FAMILY_FILE = "family.toml"


@dataclass(frozen=True)
class Variant:
    """One task of a set. Only a member of a family has `parameters`."""

    number: int
    parameters: dict[str, int | str]
    answers: dict[str, list[int]]
    statement: str


@dataclass(frozen=True)
class ClassSet:
    """A set that was written: all its `files` in `folder`, and the `code` that is printed on them.

    `seed` makes the same set again; a set of one's own tasks has none.
    """

    folder: Path
    seed: int | None
    variants: tuple[Variant, ...]
    files: tuple[Path, ...]
    warnings: tuple[Notice, ...]
    code: str


@dataclass(frozen=True)
class SetTask:
    """All that a set needs of one task: its key, what names the slips in its exact answers, and its solution."""

    item: Item
    records: dict[str, QuestionRecord]
    solution: Sequence[Block]
    parameters: dict[str, int | str] = field(default_factory=dict)


@dataclass(frozen=True)
class SetOrigin:
    """How a family's members were chosen. A set of one's own tasks leaves it empty.

    `family_file` is the text of a family that was made for the set, and the `remarks` go under the key.
    """

    family: str | None = None
    seed: int | None = None
    where: str | None = None
    family_file: str | None = None
    remarks: Sequence[str] = ()


def solve_with_slips(source: Source, store: Store) -> tuple[Solution, dict[str, QuestionRecord]]:
    """A task's solution, and for each exact answer what wrong methods would give instead."""
    solution = solve_source(source, store, silent)
    return solution, question_records(solution, try_on_task(compile_task(source.spec).model, exact_key(solution)))


def question_records(solution: Solution, wrong: WrongAnswers) -> dict[str, QuestionRecord]:
    """What marking needs to know of each question: its answer, and the likely wrong ones."""
    records = {}
    for name in wrong.key:
        answer = tuple(solution.answers[name])
        fits = tuple(fit for fit in solution.fits[name][0][:MOST_VALUES] if isinstance(fit, int))
        picks_values = len(solution.fits[name]) == 1 and set(answer) <= set(fits)
        losing = [method for method, lost in wrong.lost.items() if name in lost]
        programs = {method.value: wrong.programs[method][name] for method in losing if not method.is_guess}
        records[name] = QuestionRecord(
            answer=answer,
            fits=fits if picks_values else (),
            methods={method: given for method, given in programs.items() if given},
            guesses={method.value: wrong.guesses[method].values for method in losing if method.is_guess},
        )
    return records


def write_set(
    tasks: Sequence[SetTask],
    target: NewFolder,
    *,
    origin: SetOrigin,
    layout: PageLayout,
    warnings: Sequence[Notice],
    progress: Progress,
) -> ClassSet:
    """The tasks become variants 1, 2, 3 and so on. `warnings` are those that finding them gave."""
    items = [replace(task.item, label=number) for number, task in enumerate(tasks, 1)]
    statements = [statement_of(item) for item in items]
    code = set_code([{name: record.answer for name, record in task.records.items()} for task in tasks])
    key = AnswerSheet(f"Ответы к вариантам. {CODE_TITLE} {code}", VARIANT_TITLE, items, origin.remarks)
    variants = tuple(
        Variant(
            number=number,
            parameters=task.parameters,
            answers={name: list(answer) for name, answer in task.item.answers.items()},
            statement=task.item.own_words or statement.text,
        )
        for number, (task, statement) in enumerate(zip(tasks, statements, strict=True), 1)
    )
    records = {number: VariantRecord(task.parameters, task.records) for number, task in enumerate(tasks, 1)}
    documents = {
        "paper": paper_document(statements, code, layout),
        "solutions": solutions_document(items, statements, [task.solution for task in tasks], layout),
    }
    with target.writing() as draft:
        _write_statements(draft / "tasks", variants)
        if origin.family_file:
            (draft / FAMILY_FILE).write_text(origin.family_file, encoding="utf-8")
        _write_keys(draft, key, SetRecord(origin.family, origin.seed, origin.where, records, code))
        (draft / "responses.xlsx").write_bytes(render_xlsx([response_form(len(items), key.questions, code)]))
        _write_documents(draft, documents, progress)
        files = sorted(target.path / path.relative_to(draft) for path in draft.rglob("*.*"))
    if target.earlier:
        warnings = [*warnings, Notice("moved_aside", Message("lesson.moved_aside", folder=target.earlier))]
    return ClassSet(target.path, origin.seed, variants, tuple(files), tuple(warnings), code)


def _write_documents(folder: Path, documents: dict[str, Document], progress: Progress) -> None:
    """Each as DOCX and as PDF. Typst releases the GIL, so the PDFs are set meanwhile, on another thread."""
    with ThreadPoolExecutor(1) as pool:
        pdfs = [pool.submit(write_document, document, folder / f"{name}.pdf") for name, document in documents.items()]
        for done, (name, document) in enumerate(documents.items()):
            progress(Message("lesson.writing"), done, len(documents))
            write_document(document, folder / f"{name}.docx")
        for pdf in pdfs:
            pdf.result()
    progress(Message("lesson.writing"), len(documents), len(documents))


def _write_statements(folder: Path, variants: Sequence[Variant]) -> None:
    folder.mkdir()
    digits = max(2, len(str(len(variants))))
    for variant in variants:
        (folder / f"{variant.number:0{digits}}.txt").write_text(variant.statement, encoding="utf-8")


def _write_keys(folder: Path, key: AnswerSheet, record: SetRecord) -> None:
    for name in ("key.xlsx", "key.pdf", "moodle.xml"):
        write_sheet(key, folder / name)
    questions = key.questions
    rows = [[item.label, *(item.cell(q) if q in item.answers else NOT_ASKED for q in questions)] for item in key.items]
    (folder / KEY_FILE).write_bytes(render_csv(["variant", *questions], rows))
    (folder / RECORD_FILE).write_bytes(msgspec.json.encode(record) + b"\n")
