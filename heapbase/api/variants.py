import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from heapbase.engine.solving.solver import solve_source
from heapbase.language.writing.statement import word_task
from heapbase.results import Notice, Source
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.explaining.document import solution_blocks
from heapbase.teaching.lesson.choosing import Candidate, choose
from heapbase.teaching.lesson.confusions import confused_questions
from heapbase.teaching.lesson.folder import NewFolder
from heapbase.teaching.lesson.handouts import write_handouts
from heapbase.teaching.lesson.key import QuestionRecord, SetRecord, VariantRecord, write_key
from heapbase.teaching.lesson.members import SweptFamily, swept
from heapbase.teaching.sheets.answer_sheet import AnswerSheet, Item
from heapbase_builder.errors import HeapbaseError, InputError
from heapbase_builder.progress import Progress, silent
from heapbase_builder.store.store import Store

_MOST_VARIANTS = 1000
_RECORDED_FITS = 200


@dataclass(frozen=True)
class Variant:
    number: int
    parameters: dict[str, int]
    answers: dict[str, list[int]]
    statement: str


@dataclass(frozen=True)
class ClassSet:
    """`files` are all that were written to `folder`. `seed` makes the same set again."""

    folder: Path
    seed: int
    variants: tuple[Variant, ...]
    files: tuple[Path, ...]
    warnings: tuple[Notice, ...]


def variants(
    family: TaskArgument,
    *,
    out: str | os.PathLike[str],
    count: int = 30,
    seed: int | None = None,
    where: str | None = None,
    force: bool = False,
    store: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> ClassSet:
    """Write a class set to the folder `out`: `count` well-formed members of a family, no two with the same key.

    `family` is a catalogue name, a family file or a sweep's name, and `where` an SQL condition on its `tasks`. An
    earlier set in `out` is refused, or with `force` moved aside. Each key is found twice, by `sweep` and by `solve`.
    """
    if type(count) is not int or not 1 <= count <= _MOST_VARIANTS:
        raise InputError(f"--count: must be from 1 to {_MOST_VARIANTS}, not {count!r}")
    if seed is not None and type(seed) is not int:
        raise InputError(f"--seed: must be a whole number, not {seed!r}")
    folder, tables = Path(out), Store(store)
    if tables.owns(folder) or tables.root.is_relative_to(folder.resolve()):
        raise InputError(f"--out: '{folder}' and the store '{tables.root}' overlap; choose another folder")
    target = NewFolder(folder, force)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    members = swept(family, tables, progress)
    if not members.spec.questions:
        raise InputError("the family has no [questions] to put to pupils")
    chosen = _chosen(members, where, count, seed)
    specs = [members.member(one.values) for one in chosen]
    statements = [word_task(spec) for spec in specs]
    records, solutions = {}, []
    with tempfile.TemporaryDirectory(prefix="heapbase-", ignore_cleanup_errors=True) as scratch:
        for number, (one, spec) in enumerate(zip(chosen, specs, strict=True), 1):
            progress("solving variants", number - 1, count)
            own = Store(Path(scratch, str(number)))
            records[number] = _checked(members, one, own)
            solutions.append(solution_blocks(spec, own))
    made = tuple(
        Variant(number, record.parameters, {name: list(q.answer) for name, q in record.questions.items()}, words.text)
        for (number, record), words in zip(records.items(), statements, strict=True)
    )
    items = [Item(v.number, specs[v.number - 1], v.answers, dict.fromkeys(v.answers, "exact")) for v in made]
    key = AnswerSheet(f"Ответы к вариантам (набор {members.name}-{seed})", "Вариант", items)
    with target.writing() as draft:
        write_handouts(draft, key, statements, solutions, progress)
        write_key(draft, SetRecord(members.name, seed, where, records))
        files = sorted(folder / path.relative_to(draft) for path in draft.rglob("*.*"))
    warnings = []
    if guessable := sum(one.guessable for one in chosen):
        message = (
            f"{guessable} of the keys can be guessed (answer 21 is one less than 20): too few others were on offer"
        )
        warnings.append(Notice("guessable", message))
    if target.earlier:
        warnings.append(Notice("moved_aside", f"the earlier set is now in '{target.earlier}'"))
    return ClassSet(folder, seed, made, tuple(files), tuple(warnings))


def _chosen(family: SweptFamily, where: str | None, count: int, seed: int) -> list[Candidate]:
    candidates = family.candidates(where)
    if not candidates and not where:
        raise InputError(
            f"no task of '{family.name}' is well formed: each has an answer that is empty or not exact;"
            f' see heapbase sql "SELECT * FROM {family.name}.answers LIMIT 30"'
        )
    if (keys := len({one.key for one in candidates})) < count:
        raise InputError(
            f"too few candidates for {count} variant(s): '{family.name}' has {len(candidates):,} well-formed task(s)"
            f"{f' where {where}' if where else ''}, with {keys:,} distinct key(s);"
            f" lower --count, or widen {'--where' if where else 'the ranges of its parameters'}"
        )
    return choose(candidates, count, seed)


def _checked(family: SweptFamily, candidate: Candidate, store: Store) -> VariantRecord:
    """The member solved afresh, with the answers that a pupil's confusion would give."""
    spec = family.member(candidate.values)
    confused = {f"hb_confused_{name}": question for name, question in confused_questions(spec).items()}
    solution = solve_source(Source(replace(spec, questions=spec.questions | confused)), store, silent)
    records = {}
    for name, answer in zip(family.questions, candidate.key, strict=True):
        if (solution.answers[name], solution.status[name]) != (list(answer), "exact"):
            raise HeapbaseError(
                f"no set was written: for {family.label(candidate.values)}, question {name}, the sweep '{family.name}'"
                f" has {list(answer)}, but solving gives {solution.answers[name]} ({solution.status[name]});"
                f" run `heapbase verify {family.name}`"
            )
        fits = [fit for fit in solution.fits[name][0][:_RECORDED_FITS] if isinstance(fit, int)]
        picks_values = len(solution.fits[name]) == 1 and set(answer) <= set(fits)
        slipped = tuple(solution.answers.get(f"hb_confused_{name}", ())[:_RECORDED_FITS])
        records[name] = QuestionRecord(answer, slipped, tuple(fits) if picks_values else ())
    return VariantRecord(family.named(candidate.values), records)
