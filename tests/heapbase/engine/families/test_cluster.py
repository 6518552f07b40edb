"""A real Dask scheduler and two worker processes, all on loopback."""

import subprocess
import sys

import pytest

import heapbase
from heapbase.engine.families import plan
from tests.heapbase.engine.families.cases import family

distributed = pytest.importorskip("distributed")

WORKER = """
import asyncio, sys
from distributed import Worker

async def main():
    async with Worker(sys.argv[1], host="127.0.0.1", nthreads=1, name=sys.argv[2], dashboard=False,
                      dashboard_address="127.0.0.1:0", local_directory=".") as worker:
        await worker.finished()

asyncio.run(main())
"""


@pytest.fixture
def cluster(tmp_path):
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, **options) as running:
        workers = {}
        try:
            for name in ("first", "second"):
                (tmp_path / name).mkdir()
                command = [sys.executable, "-c", WORKER, running.scheduler_address, name]
                workers[name] = subprocess.Popen(command, cwd=tmp_path / name, stderr=subprocess.DEVNULL)
            running.wait_for_workers(2, timeout=120)
            yield running, workers
        finally:
            for worker in workers.values():
                worker.kill()
                worker.wait()


@pytest.mark.slow
def test_a_sweep_survives_a_killed_worker(cluster, monkeypatch, tmp_path):
    running, workers = cluster
    monkeypatch.setattr(plan, "SMALLEST_SHARD_CELLS", 1)
    spec, killed = family('step = "0..3"; goal = "1..60"'), []

    def kill_a_busy_worker(stage, done, total):
        busy = [worker.name for worker in list(running.scheduler.workers.values()) if worker.processing]
        if stage == "sweeping" and 0 < done < total and busy and not killed:
            workers[busy[0]].kill()
            killed.append(busy[0])

    remote = heapbase.sweep(spec, "remote", scheduler=running.scheduler_address, progress=kill_a_busy_worker)
    local = heapbase.sweep(spec, "local")
    assert workers[killed[0]].wait() != 0
    assert (remote.tasks, remote.invalid) == (local.tasks, local.invalid) == (236, 4)
    for relation in ("positions", "starts", "answers", "invalid"):
        assert heapbase.sql(f"FROM remote.{relation} ORDER BY ALL").equals(
            heapbase.sql(f"FROM local.{relation} ORDER BY ALL")
        )
    assert not [path for name in workers for path in (tmp_path / name).rglob("*.parquet")]


def test_without_dask_only_the_scheduler_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    spec = family('step = "1..2"; goal = 9')
    with pytest.raises(heapbase.InputError, match=r"heapbase\[dask\]"):
        heapbase.sweep(spec, scheduler="tcp://127.0.0.1:0")
    assert heapbase.sweep(spec).tasks == 2


@pytest.mark.parametrize("address", ["", "127.0.0.1", "nosuch://127.0.0.1:0"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(heapbase.InputError, match="is not an address"):
        heapbase.sweep(family('step = "1..2"; goal = 9'), scheduler=address)
