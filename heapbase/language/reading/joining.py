"""One task from several statements: some sites print the rules anew above each of the three questions."""

from dataclasses import replace

from msgspec import structs

from heapbase.language.writing.summary import summarize
from heapbase.results import Source
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.rules.written import spec_of

_NEIGHBOURS = (("19", "20"), ("20", "21"))


def continues(first: Source, second: Source) -> bool:
    """The `second` is one more question on the same game."""
    if first.spec.game != second.spec.game or len(second.questions) != 1 or not first.questions:
        return False
    last, (following,) = first.questions[-1], second.questions
    return last < following if first.spec.start == second.spec.start else (last, following) in _NEIGHBOURS


def _with_own_starts(spec: TaskSpec) -> TaskSpec:
    """The same task, in which each question says where play starts."""
    model = compile_task(spec).model
    questions = {
        name: tuple(structs.replace(part, start=model.start_of(part)) for part in parts)
        for name, parts in model.questions.items()
    }
    return spec_of(structs.replace(model, start=None, questions=questions))


def _self_contained(source: Source) -> Source:
    rivals = tuple(replace(rival, spec=_with_own_starts(rival.spec)) for rival in source.rivals)
    return replace(source, spec=_with_own_starts(source.spec), rivals=rivals)


def joined_task(first: Source, second: Source) -> Source:
    if first.spec.start != second.spec.start:
        first, second = _self_contained(first), _self_contained(second)
    questions = first.spec.questions | second.spec.questions

    def with_all_questions(spec: TaskSpec) -> TaskSpec:
        return structs.replace(spec, questions=questions | spec.questions)

    spec = with_all_questions(first.spec)
    return Source(
        spec,
        first.warnings + second.warnings,
        first.questions + second.questions,
        first.doubts | second.doubts,
        understood_of(spec),
        statement=f"{first.statement}\n\n{second.statement}",
        rivals=tuple(replace(rival, spec=with_all_questions(rival.spec)) for rival in first.rivals + second.rivals),
        contested=first.contested + second.contested,
        undefined_terms=first.undefined_terms or second.undefined_terms,
    )


def understood_of(spec: TaskSpec) -> str:
    """The task in a few lines of Russian, for its user to check."""
    return summarize(compile_task(spec).model).text
