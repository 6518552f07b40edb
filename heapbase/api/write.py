import os
from collections.abc import Iterator
from pathlib import Path

from heapbase.files import replacing
from heapbase.language.writing.statement import word_task
from heapbase.tasks import flags, sources
from heapbase.tasks.flags import RangesArgument
from heapbase.tasks.sources import TaskArgument
from heapbase_builder.errors import InputError
from heapbase_builder.rules.spec import TaskSpec


def write(task: TaskArgument, range: RangesArgument = None, *, out: str | os.PathLike[str] | None = None) -> str:
    """A task as an exam-style statement in Russian. What cannot be said exactly is refused.

    `range` picks a member of a family, or gives an unknown another range. `out` is a file to write, in UTF-8.

    >>> print(write("demo-2022").splitlines()[2])
    Перед началом игры в куче S камней; 1 ≤ S ≤ 28.
    """
    source = sources.load_one(task).source
    if source.doubts:
        name, doubt = next(iter(source.doubts.items()))
        raise InputError(f"question {name} of this statement is {doubt}; run `heapbase read` and mend the task file")
    spec = flags.with_ranges(source.spec, flags.parse_ranges(range))
    if choices := " ".join(_choices(spec)):
        raise InputError(f"this is a family; choose one member of it, as with {choices}")
    text = word_task(spec).text
    if out is not None:
        with replacing(Path(out)) as partial:
            partial.write_text(text, encoding="utf-8")
    return text


def _choices(spec: TaskSpec) -> Iterator[str]:
    """A flag for each parameter that still has several values."""
    for name, value in spec.parameters.items():
        values = value if isinstance(value, tuple) else [end.strip() for end in str(value).split("..")]
        if name != "constraint" and len(set(values)) > 1:
            yield f"--range {name}={values[0]}"
