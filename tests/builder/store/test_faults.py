"""Real faults: flipped bits, killed and interrupted processes, a full disk, and processes that race."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

import heapbase

posix = pytest.mark.skipif(os.name != "posix", reason="injects the fault with POSIX signals and limits")
COMMAND = [sys.executable, "-m", "heapbase"]
TOTALS = "SELECT count(*), sum(plies)::BIGINT FROM game.positions"


def build_arguments(goal):
    ranges = [word for heap in "ab" for word in ("--range", f"{heap}=1..{goal - 1}")]
    return ["build", "--name", "game", "--moves", "+1 *2", "--end", f"a+b>={goal}", *ranges]


def totals():
    return heapbase.sql(TOTALS).row(0)


def files_in(store):
    return {path for path in store.rglob("*") if path.is_file()}


@pytest.fixture
def earlier(cli, store):
    """A small table, and a check that it is still there with no litter beside it."""
    assert cli(*build_arguments(40)).returncode == 0
    before, files = totals(), files_in(store)

    def check():
        assert totals() == before
        assert files_in(store) == files

    return check


def start_long_build(store):
    """A build that has written a file of its draft and has far to go, though it is too short to be resumable."""
    process = subprocess.Popen([*COMMAND, *build_arguments(15_000)], stderr=subprocess.PIPE, text=True)
    while not any(store.glob(".heapbase-drafts/*/*/*.parquet")):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    return process


def test_kill_leaves_the_earlier_table_and_litter_that_the_next_run_clears(earlier, store):
    process = start_long_build(store)
    process.kill()
    process.communicate()
    assert any(store.glob(".heapbase-drafts/*/"))
    heapbase.drop(heapbase.solve("demo-2022").table)
    earlier()


@posix
def test_ctrl_c_cleans_up_after_itself(earlier, store):
    process = start_long_build(store)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    earlier()


@pytest.mark.parametrize("renames", [0, 1, 2])
@pytest.mark.slow
def test_a_crash_between_the_renames_of_a_commit(earlier, store, renames):
    script = f"""
import os, sys
from heapbase.cli.app import main
from heapbase_builder.store import store
rename, done = store.rename, []
def crashing(source, target):
    if len(done) < {renames}:
        done.append(rename(source, target))
    if len(done) == {renames}:
        os._exit(9)
store.rename = crashing
main(sys.argv[1:])
"""
    assert subprocess.run([sys.executable, "-c", script, *build_arguments(50)]).returncode == 9
    assert totals()[0] == (48 * 49 if renames == 2 else 38 * 39) // 2
    heapbase.drop(heapbase.solve("demo-2022").table)
    assert len(list(store.rglob("*.parquet"))) == 1


@posix
def test_a_write_that_the_system_refuses(earlier):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    run = subprocess.run([*COMMAND, *build_arguments(2000)], preexec_fn=limit, capture_output=True, text=True)
    assert (run.returncode, "cannot write to the store" in run.stderr, "Traceback" in run.stderr) == (1, True, False)
    earlier()


def test_a_disk_that_fills_up(tmp_path, cli, monkeypatch):
    disk = tmp_path / "disk"
    disk.mkdir()
    if (
        not shutil.which("mount")
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", disk]).returncode
    ):
        pytest.skip("cannot mount a small disk")
    try:
        monkeypatch.setenv("HEAPBASE_STORE", str(disk))
        cli(*build_arguments(40))
        before = totals(), files_in(disk)
        assert "of disk" in cli(*build_arguments(5000)).stderr
        monkeypatch.setattr("heapbase_builder.building._DISK_BYTES_PER_ROW", 0)
        run = cli(*build_arguments(5000))
        assert (run.returncode, "No space left" in run.stderr) == (1, True)
        assert (totals(), files_in(disk)) == before
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.slow
def test_two_builders_and_a_reader(cli, store):
    expected = set()
    for goal in (300, 400):
        cli(*build_arguments(goal))
        expected.add(totals())
    script = "import sys; from heapbase.cli.app import create_app; app = create_app(['build'])\n"
    script += "for _ in range(12): app(sys.argv[1:], standalone_mode=False)"
    builders = [subprocess.Popen([sys.executable, "-c", script, *build_arguments(goal)]) for goal in (300, 400)]
    seen = set()
    while any(builder.poll() is None for builder in builders):
        seen.add(totals())
    assert [builder.returncode for builder in builders] == [0, 0]
    assert seen and seen <= expected
    assert len(list(store.rglob("*.parquet"))) == 1


def flip(path, seed):
    data, chance = bytearray(path.read_bytes()), random.Random(seed)
    data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    path.write_bytes(data)


DAMAGE = {
    "flipped": lambda path: flip(path, 0),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "missing": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused_until_it_is_rebuilt(cli, store, damage):
    cli(*build_arguments(40))
    before = totals()
    DAMAGE[damage](next(store.rglob("*.parquet")))
    heapbase.solve("demo-2022")
    run = cli("sql", TOTALS)
    assert (run.returncode, run.stdout) == (1, "")
    assert "table 'game' is damaged" in run.stderr
    assert [verdict.ok for verdict in heapbase.verify()] == [True, False]
    assert heapbase.sql("FROM demo_2022.wins_in(2)")["S"].to_list() == [7, 13]
    assert cli(*run.stderr.split("heapbase ")[-1].split()).returncode == 0
    assert totals() == before


@pytest.mark.parametrize("relation", ["positions", "answers"])
def test_solve_builds_its_own_damaged_table_again(store, relation):
    first = heapbase.solve("demo-2021")
    flip(next(store.rglob(f"{relation}*")), 1)
    second = heapbase.solve("demo-2021")
    assert (second.answers, [notice.code for notice in second.warnings]) == (first.answers, ["rebuilt"])
    assert heapbase.verify()[0].ok


@pytest.mark.slow
def test_no_flipped_bit_of_a_manifest_goes_unseen(store):
    heapbase.solve("demo-2022")
    path = next(store.rglob("manifest.json"))
    sound = path.read_bytes()
    for seed in range(60):
        path.write_bytes(sound)
        flip(path, seed)
        try:
            heapbase.sql("FROM demo_2022.answers")
        except heapbase.HeapbaseError as error:
            assert "demo_2022" in str(error)
        else:
            assert json.loads(path.read_bytes()) == json.loads(sound)


def test_an_unreadable_table_is_left_alone(cli, store):
    heapbase.solve("demo-2022")
    path = next(store.rglob("manifest.json"))
    path.write_text(path.read_text().replace('"format_version": 1', '"format_version": 2'))
    files = files_in(store)
    assert "format version 2, newer" in cli("sql", "FROM demo_2022.positions").stderr
    assert "unreadable" in cli("tables").stdout
    solution = heapbase.solve("demo-2022")
    assert solution.table != "demo_2022" and solution.answers["20"] == [7, 13]
    assert files < files_in(store)


def test_a_job_that_cannot_fit_is_refused_with_its_estimate(cli, monkeypatch):
    run = cli(*build_arguments(10**8))
    assert (run.returncode, "TB of disk" in run.stderr) == (2, True)
    monkeypatch.setattr("heapbase_builder.capacity.free_memory", lambda: 10**9)
    assert "GB of memory, and 1.0 GB is free" in cli(*build_arguments(46_000), "--grundy").stderr
