"""`drop` after an interrupted job spares the table that the job was to replace."""

from functools import partial

import pytest

import heapbase


def interrupt(*_):
    raise KeyboardInterrupt


def sweep(size, **options):
    heapbase.sweep("one-heap", name="mine", range={"goal": (30, size), "factor": 2, "large": 2}, **options)


def build(size, **options):
    heapbase.build(moves="+1 *2", end="s >= 99", name="mine", range={"s": (1, size)}, **options)


@pytest.mark.parametrize("job", [sweep, build])
def test_a_job_stopped_at_its_first_step(job):
    job(31)
    rows = partial(heapbase.sql, "SELECT count(*) FROM mine.positions")
    before = rows().item()
    with pytest.raises(KeyboardInterrupt):
        job(40, progress=interrupt)
    assert not heapbase.drop("mine") and rows().item() == before
    job(32)
    assert heapbase.drop("mine")
