"""The catalogue's tasks, games and families as tables that are built when a query first names them."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from heapbase.results import Source
from heapbase.tasks import catalogue
from heapbase_builder.errors import InputError, did_you_mean
from heapbase_builder.messages import Message
from heapbase_builder.progress import Progress
from heapbase_builder.rules.spec import TaskSpec, parse_spec
from heapbase_builder.rules.task import compile_task
from heapbase_builder.store.names import derive_name
from heapbase_builder.store.store import Store


@cache
def ready_tables(kind: str = "") -> dict[str, Path]:
    """The catalogue's files by the name of their table: kp-050 is kp_050. `kind` is as in `catalogue.entries`."""
    return {derive_name(name): path for name, path in catalogue.entries(kind).items()}


def ready_spec(name: str) -> TaskSpec:
    return parse_spec(ready_tables()[name].read_text(encoding="utf-8"))


def ready_columns(name: str) -> dict[str, list[str]]:
    """The main relations and columns that a catalogue table will have, known without building it."""
    is_family = name in ready_tables("families")
    task = compile_task(ready_spec(name), family=is_family)
    parameters, values = task.game.named("parameter"), ["outcome", "plies", "depth"]
    reached = [f"to_{column}" for column in (*task.game.named("heap", "number", "memory"), *values)]
    relations = {
        "positions": [*task.game.names, *values, "min_plies"],
        "moves": [*task.game.names, *values, "min_plies", "move", *reached],
        "starts": [*parameters, *(task.start.names if task.start else ()), *values, "unlucky"],
        "answers": [*parameters, "question", "answer", "status"],
    }
    if is_family:
        relations["tasks"] = [*parameters, *(f"q{question}" for question in task.questions), "well_formed", "guessable"]
    return relations


def ensure_table(store: Store, name: str, progress: Progress) -> None:
    """See that the store has the table. One that it has already comes first, whatever it holds."""
    if name in store:
        return
    if name not in ready_tables() or _is_begun_by_user(store, name, progress):
        raise no_such_table(store, name)

    def named_progress(stage: str, done: int, total: int) -> None:
        progress(Message("common.at", place=name, problem=stage), done, total)

    progress(Message("sql.building", name=name), 0, 0)
    if name in ready_tables("families"):
        from heapbase.engine.families.storing import stored_sweep

        stored_sweep(store, ready_spec(name), name=name, progress=named_progress)
    else:
        from heapbase.engine.solving.solver import solve_source

        solve_source(Source(ready_spec(name)), store, named_progress, name=name)


def _is_begun_by_user(store: Store, name: str, progress: Progress) -> bool:
    """Whether another table of that name is unfinished. Ours would discard it; our own is resumed."""
    begun = store.unfinished / name
    if begun.is_dir() and name in ready_tables("families"):
        from heapbase.engine.families.plan import plan_sweep

        return not (begun / plan_sweep(ready_spec(name), answers_only=False, progress=progress).key).is_dir()
    return begun.is_dir()


def no_such_table(store: Store, name: str) -> InputError:
    """The error for a name that neither the store nor the catalogue has."""
    if (store.unfinished / name).is_dir():
        return store.missing(name)
    if (spelled := derive_name(name)) in store or spelled in ready_tables():
        return InputError(Message("sql.hyphenated", written=name, name=spelled))
    padded = re.sub(r"_?([0-9]+)$", lambda number: f"_{number[1]:0>3}", name)  # kp50 is nearer to kp_150 by its letters
    hints = (did_you_mean(padded if padded in known else name, known) for known in (store.names(), ready_tables()))
    hint = next((hint for hint in hints if hint.code == "common.did_you_mean"), Message("sql.see_tables"))
    return InputError(Message("sql.no_table", name=name, hint=hint))


def tables_named(store: Store, words: Iterable[str], also: Iterable[str] = ()) -> list[str]:
    """The tables that arguments stand for: the store's, the catalogue's, or all that fit a pattern such as kp-*.

    `also` are further names that may be given in full.
    """
    known, names = sorted({*store.names(), *ready_tables()}), []
    for word in (str(word).lower() for word in words):
        if word in known or word in also:
            names.append(word)
        elif found := [name for name in known if fnmatchcase(catalogue.spelling(name), catalogue.spelling(word))]:
            names += found
        else:
            raise no_such_table(store, word)
    return list(dict.fromkeys(names))
