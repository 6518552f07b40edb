"""Many tasks in one call, shared with a worker process."""

import time

import pytest

import heapbase
from heapbase.api.arguments import gather
from heapbase.engine import sharing
from heapbase.engine.solving import batch
from heapbase_builder.progress import silent
from heapbase_builder.store.store import Store

NO_FLAGS = dict.fromkeys(("moves", "end", "winner", "start", "ranges", "name"))


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    monkeypatch.setattr(batch, "_TASKS_A_WORKER", 1)
    monkeypatch.setattr(sharing.os, "cpu_count", lambda: 2)


def test_a_worker_solves_from_the_last_and_leaves_errors_to_the_caller(tmp_path, monkeypatch):
    (faulty := tmp_path / "faulty.toml").write_text('[game]\nmoves = ["//(s-5)"]\nend = "s<1"\n[start]\nS = "5"')
    entries, store, deadline = gather(["demo-2022", faulty, "demo-2021"], **NO_FLAGS), Store(), time.monotonic() + 120
    with batch.TaskBatch(entries, store) as tasks:
        while "demo_2022" not in store and time.monotonic() < deadline:
            time.sleep(0.05)
        assert store.names() == ["demo_2021", "demo_2022"]
        assert tasks.solution(0, silent).answers["20"] == [7, 13]
        with pytest.raises(heapbase.InputError, match="division by zero"):
            tasks.solution(1, silent)
        monkeypatch.setattr(batch, "solve_entry", None)
        assert tasks.solution(2, silent).answers["20"] == [31, 34]


def test_tasks_are_solved_even_if_no_worker_can_start(monkeypatch):
    monkeypatch.setattr(sharing.sys, "executable", "no such program")
    assert [one.answers["19"] for one in heapbase.solve("demo-2021", "demo-2022")] == [[18], [14]]
