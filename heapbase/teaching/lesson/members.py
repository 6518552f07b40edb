"""The members of a swept family, chosen by SQL."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from heapbase.engine.families.storing import awaited_sweep
from heapbase.engine.mistakes.trials import Values as Values
from heapbase.engine.querying.scripts import all_rows, run_script
from heapbase.results import Status
from heapbase.tasks import catalogue
from heapbase.teaching.lesson.choosing import Candidate
from heapbase.teaching.sheets.answer_sheet import Item
from heapbase_builder.errors import InputError
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.choices import branches_of, choices_of, member_label
from heapbase_builder.rules.expressions import names
from heapbase_builder.rules.model import USUAL_QUESTIONS, TaskModel, expressions_in
from heapbase_builder.rules.plain import member_spec
from heapbase_builder.rules.spec import TaskSpec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.store import Store
from heapbase_queries.family_sql import answer_column
from heapbase_queries.translate import literal, quote


@dataclass(frozen=True)
class SweptFamily:
    """A finished sweep, from which members are taken with their answers."""

    name: str
    spec: TaskSpec
    store: Store

    @property
    def parameters(self) -> list[str]:
        return self.spec.parameter_names

    @property
    def questions(self) -> list[str]:
        return list(self.spec.questions or USUAL_QUESTIONS)

    @cached_property
    def model(self) -> TaskModel:
        """That of its first branch: all have the same starts and questions."""
        return compile_task(branches_of(self.spec)[0].spec, family=True).model

    def named(self, values: Values) -> dict[str, int | str]:
        return dict(zip(self.parameters, values, strict=True))

    def label(self, values: Values) -> str:
        return member_label(self.named(values))

    def title(self, values: Values) -> str:
        """A member's label in a sheet. Moves and options stand there in words, so it just numbers the branch."""
        named = self.named(values)
        choices = {name.lower(): value for name, value in named.items() if isinstance(value, str)}
        if not choices:
            return member_label(named)
        numbers = {name: value for name, value in named.items() if isinstance(value, int)}
        return f"правила {self._branches.index(choices) + 1}, {member_label(numbers)}".removesuffix(", ")

    @cached_property
    def _branches(self) -> list[dict[str, str]]:
        return [dict(branch.chosen) for branch in branches_of(self.spec)]

    def apart_from_goal(self, member: Candidate) -> Values:
        """Members that agree in this are one game with its end moved, so their answers are often just shifted."""
        return tuple(value for name, value in self.named(member.values).items() if name.lower() not in self._goals)

    @cached_property
    def _goals(self) -> set[str]:
        rules = self.model.rules
        return set(names(rules.end, *expressions_in(rules.winner)))

    def member(self, values: Values) -> TaskSpec:
        return member_spec(self.spec, self.named(values))

    def matching(self, where: str | None) -> list[Values]:
        """The members that meet a user's condition on `tasks`."""
        return self._select(f"SELECT {self._keys} FROM {self._tasks(where)} ORDER BY ALL", where)

    def selected(self, query: str) -> list[Values]:
        """The members whose parameters a query gives, in its order."""
        columns, rows = self._run(query)
        titles = [column.lower() for column in columns]
        if lacking := [name for name in self.parameters if name.lower() not in titles]:
            raise InputError(Message("members.sql_lacks", names=", ".join(lacking)))
        places, choices = [titles.index(name.lower()) for name in self.parameters], choices_of(self.spec)
        kinds = {place: str if titles[place] in choices else int for place in places}
        if any(type(row[place]) is not kind for row in rows for place, kind in kinds.items()):
            raise InputError(Message("members.sql_kinds_with_choices" if choices else "members.sql_kinds"))
        return list(dict.fromkeys(tuple(row[place] for place in places) for row in rows))

    def candidates(self, where: str | None) -> list[Candidate]:
        """The well-formed members that meet a condition."""
        answers = ", ".join(quote(answer_column(name)) for name in self.questions)
        query = f"SELECT {self._keys}, [{answers}], guessable FROM {self._tasks(where)} WHERE well_formed"
        rows = self._select(query, where)
        return [Candidate(tuple(values), tuple(map(tuple, key)), guessable) for *values, key, guessable in rows]

    def least_sound_question(self) -> str:
        """The one whose answer is most often empty or not exact."""
        unsound = "count(*) FILTER (status != 'exact' OR len(answer) = 0)"
        query = f"SELECT question FROM {quote(self.name)}.answers GROUP BY ALL ORDER BY {unsound} DESC, question"
        return str(self._select(query)[0][0])

    def count(self, condition: str) -> int:
        """How many members' parameters meet our own SQL condition."""
        return int(self._select(f"SELECT count(*) FROM {quote(self.name)}.games WHERE {condition}")[0][0])

    def first_member(self, condition: str) -> Values | None:
        query = f"SELECT {self._keys} FROM {quote(self.name)}.games WHERE {condition} ORDER BY ALL LIMIT 1"
        return next(iter(self._select(query)), None)

    def answers(self, condition: str) -> dict[Values, dict[str, tuple[list[int], Status]]]:
        """The answer and its status by question, for each member whose parameters meet our own SQL condition."""
        query = f"SELECT {self._keys}, question, answer, status FROM {quote(self.name)}.answers WHERE {condition}"
        found: dict[Values, dict[str, tuple[list[int], Status]]] = {}
        for *values, question, answer, status in self._select(f"{query} ORDER BY ALL"):
            found.setdefault(tuple(values), {})[question] = answer, status
        return found

    def answers_of(self, members: Sequence[Values]) -> dict[Values, dict[str, tuple[list[int], Status]]]:
        listed = ", ".join(f"({', '.join(map(sql_value, values))})" for values in members)
        return self.answers(f"({self._keys}) IN (VALUES {listed})" if members else "false")

    def items(self, members: Sequence[Values]) -> list[Item]:
        """Each with the answers that the sweep found."""
        found, items = self.answers_of(members), []
        for values in members:
            if values not in found:
                raise InputError(Message("members.no_member", name=self.name, member=self.label(values)))
            answers = {question: found[values][question][0] for question in self.questions}
            status = {question: found[values][question][1] for question in self.questions}
            items.append(Item(self.title(values), self.member(values), answers, status))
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
            raise InputError(Message("members.bad_where", problem=error, columns=", ".join(columns))) from None


def sql_value(value: int | str) -> str:
    return literal(value) if isinstance(value, str) else str(value)


def stored_family(name: object, store: Store) -> SweptFamily | None:
    """The sweep of this name. A file or a catalogue entry of just that name comes first."""
    if not isinstance(name, str) or name in catalogue.entries() or os.path.isfile(name):  # noqa: PTH113
        return None
    if name.lower() not in store.names():
        return None
    manifest = store.manifest(name)
    return SweptFamily(manifest.name, manifest.rules, store) if manifest.kind == "family" and manifest.rules else None


def family_named_in(query: str, store: Store) -> SweptFamily:
    """The one stored family whose relations a query names."""
    named = (stored_family(name, store) for name in set(re.findall(r'([\w-]+)"?\s*\.', query.lower())))
    families = [family for family in named if family]
    if len(families) != 1:
        raise InputError(Message("members.sql_names_no_family"))
    return families[0]


def swept_spec(spec: TaskSpec, suggested_name: str | None, store: Store, progress: Progress) -> SweptFamily:
    """The family, swept now unless it has been. No other table is replaced."""
    return SweptFamily(awaited_sweep(store, spec, suggested_name, progress, answers_only=True).name, spec, store)
