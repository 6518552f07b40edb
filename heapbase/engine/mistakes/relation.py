"""A family's relation `mistakes`. It is not stored: its rows are found when a query first reads them."""

from pathlib import Path

import msgspec

from heapbase.engine.mistakes.guesses import Answer
from heapbase.engine.mistakes.trials import Key, Values, try_on_members
from heapbase_builder.errors import LimitError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.choices import choices_of, numbered_texts
from heapbase_builder.rules.model import USUAL_QUESTIONS
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.manifest import Manifest
from heapbase_queries.family_sql import answer_column
from heapbase_queries.translate import quote

_MOST_MEMBERS = 200_000
_SHAPE = '[{"member": "VARCHAR[]", "method": "VARCHAR", "lost": "VARCHAR[]", "answers": "BIGINT[][]"}]'


def mistakes_select(family: TaskSpec, rows_json: str) -> str:
    """The relation, over an SQL expression that gives `mistakes_json`."""
    choices = choices_of(family)
    selected = [
        f"member[{place}]::{'VARCHAR' if name in choices else 'BIGINT'} AS {quote(name)}"
        for place, name in enumerate(_parameters(family), 1)
    ]
    selected += ["method", "len(lost) > 0 AS caught", "lost"]
    selected += [
        f"answers[{place}] AS {quote(answer_column(name))}" for place, name in enumerate(_questions(family), 1)
    ]
    return f"SELECT {', '.join(selected)} FROM (SELECT unnest(from_json({rows_json}, '{_SHAPE}'), max_depth := 2))"


def mistakes_json(manifest: Manifest, folder: Path, progress: Progress) -> str:
    """A row for each well-formed member and each wrong method that applies to it."""
    assert manifest.rules is not None
    if (count := manifest.rows_of("games")) > _MOST_MEMBERS:
        raise LimitError(Message("like.too_many_members", name=manifest.name, count=count, limit=_MOST_MEMBERS))
    rows = []
    for values, wrong in try_on_members(manifest.rules, _sound_keys(manifest, folder), progress).items():
        for method, lost in wrong.lost.items():
            answers = [] if method.is_guess else [wrong.programs[method].get(*right) for right in wrong.key.items()]
            rows.append({"member": list(map(str, values)), "method": method, "lost": lost, "answers": answers})
    return msgspec.json.encode(rows).decode()


def _sound_keys(manifest: Manifest, folder: Path) -> dict[Values, Key]:
    from heapbase_builder.store.arrow_files import read_arrow

    assert manifest.rules is not None
    names, questions = _parameters(manifest.rules), _questions(manifest.rules)
    choices, texts = choices_of(manifest.rules), numbered_texts(manifest.rules)
    found: dict[Values, dict[str, Answer]] = {}
    for file in manifest.files_of("answers"):
        rows = read_arrow(folder / file.name).to_pylist()
        for row in (row for row in rows if row["status"] == "exact" and row["answer"]):
            values = tuple(texts[row[name]] if name in choices else row[name] for name in names)
            found.setdefault(values, {})[row["question"]] = tuple(row["answer"])
    whole = sorted(values for values, key in found.items() if len(key) == len(questions))
    return {values: {name: found[values][name] for name in questions} for values in whole}


def _parameters(family: TaskSpec) -> list[str]:
    return [name.lower() for name in family.parameter_names]


def _questions(family: TaskSpec) -> list[str]:
    return list(family.questions or USUAL_QUESTIONS)
