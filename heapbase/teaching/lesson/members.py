"""The members of a swept family, chosen by SQL."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from heapbase.engine.families.storing import stored_sweep
from heapbase.engine.querying.scripts import all_rows, run_script
from heapbase.tasks import catalogue, sources
from heapbase.tasks.sources import TaskArgument
from heapbase.teaching.lesson.choosing import Candidate
from heapbase.teaching.sheets.answer_sheet import Item
from heapbase_builder.errors import InputError
from heapbase_builder.progress import Progress
from heapbase_builder.rules.model import USUAL_QUESTIONS
from heapbase_builder.rules.plain import member_spec
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.store.store import Store
from heapbase_queries.family_sql import answer_column
from heapbase_queries.translate import quote

Values = tuple[int, ...]


@dataclass(frozen=True)
class SweptFamily:
    """A finished sweep."""

    name: str
    spec: TaskSpec
    store: Store

    @property
    def parameters(self) -> list[str]:
        return [name for name in self.spec.parameters if name != "constraint"]

    @property
    def questions(self) -> list[str]:
        return list(self.spec.questions or USUAL_QUESTIONS)

    def named(self, values: Values) -> dict[str, int]:
        return dict(zip(self.parameters, values, strict=True))

    def label(self, values: Values) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.named(values).items())

    def member(self, values: Values) -> TaskSpec:
        return member_spec(self.spec, self.named(values))

    def matching(self, where: str | None) -> list[Values]:
        return self._select(f"SELECT {self._keys} FROM {self._tasks(where)} ORDER BY ALL", where)

    def selected(self, query: str) -> list[Values]:
        """The members whose parameters a query gives, in its order."""
        columns, rows = self._run(query)
        names = [column.lower() for column in columns]
        if lacking := [name for name in self.parameters if name.lower() not in names]:
            raise InputError(f"--sql: the result must have the family's parameters; it lacks {', '.join(lacking)}")
        places = [names.index(name.lower()) for name in self.parameters]
        if any(type(row[place]) is not int for row in rows for place in places):
            raise InputError("--sql: the parameters in the result must be whole numbers")
        return list(dict.fromkeys(tuple(row[place] for place in places) for row in rows))

    def candidates(self, where: str | None) -> list[Candidate]:
        answers = ", ".join(quote(answer_column(name)) for name in self.questions)
        query = f"SELECT [{self._keys}], [{answers}], guessable FROM {self._tasks(where)} WHERE well_formed"
        rows = self._select(query, where)
        return [Candidate(tuple(values), tuple(map(tuple, key)), guessable) for values, key, guessable in rows]

    def items(self, members: Sequence[Values]) -> list[Item]:
        """Each with the answers that the sweep found."""
        listed = ", ".join(str(list(values)) for values in members)
        query = (
            f"SELECT [{self._keys}] AS hb_values, question, answer, status FROM {quote(self.name)}.answers"
            f" WHERE hb_values IN (SELECT unnest([{listed}]))"
        )
        found = {(tuple(values), question): rest for values, question, *rest in self._select(query)}
        items = []
        for values in members:
            if (values, self.questions[0]) not in found:
                raise InputError(f"the family '{self.name}' has no member {self.label(values)}")
            answers, status = ({name: found[values, name][side] for name in self.questions} for side in (0, 1))
            items.append(Item(self.label(values), self.member(values), answers, status))
        return items

    @property
    def _keys(self) -> str:
        return ", ".join(quote(name.lower()) for name in self.parameters)

    def _tasks(self, where: str | None) -> str:
        condition = re.sub(r"^\s*where\b", "", where or "", flags=re.IGNORECASE).strip().removesuffix(";")
        return f"(SELECT * FROM {quote(self.name)}.tasks WHERE\n{condition or 'true'}\n)"

    def _run(self, query: str) -> tuple[list[str], list[Any]]:
        return run_script(self.store, query, all_rows).fetched or ([], [])

    def _select(self, query: str, where: str | None = None) -> list[Any]:
        try:
            return self._run(query)[1]
        except InputError as error:
            if not where:
                raise
            columns = [*self.parameters, *map(answer_column, self.questions), "well_formed", "guessable"]
            raise InputError(f"--where: {error}\nGive a condition on the columns {', '.join(columns)}") from None


def is_family(spec: TaskSpec) -> bool:
    values = spec.parameters.values()
    return any(len(value) > 1 if isinstance(value, tuple) else ".." in str(value) for value in values)


def stored_family(name: object, store: Store) -> SweptFamily | None:
    """The sweep of this name. A file or a catalogue entry of just that name comes first."""
    if not isinstance(name, str) or name in catalogue.entries() or os.path.isfile(name):  # noqa: PTH113
        return None
    if name.lower() not in store.names():
        return None
    manifest = store.manifest(name)
    return SweptFamily(manifest.name, manifest.rules, store) if manifest.kind == "family" and manifest.rules else None


def family_named_in(query: str, store: Store) -> SweptFamily:
    named = (stored_family(name, store) for name in set(re.findall(r'([\w-]+)"?\s*\.', query.lower())))
    families = [family for family in named if family]
    if len(families) != 1:
        raise InputError("--sql: the query must read one stored sweep; or else name the family before --sql")
    return families[0]


def swept(argument: TaskArgument, store: Store, progress: Progress) -> SweptFamily:
    """The family, swept now unless it has been. No other table is replaced."""
    if stored := stored_family(argument, store):
        return stored
    entry = sources.load_one(argument)
    if not entry.source.spec.parameters.keys() - {"constraint"}:
        known = ", ".join(catalogue.entries("families"))
        raise InputError(f"'{entry.label}' is one task, with no [parameters]; give a family file, or one of {known}")
    spec = entry.source.spec
    manifest, _ = stored_sweep(store, spec, suggested_name=entry.name, answers_only=True, progress=progress)
    return SweptFamily(manifest.name, spec, store)
