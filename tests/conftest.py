import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Tests read the English, whatever the machine's locale. Help is worded on import, so a fixture would come too late.
os.environ["HEAPBASE_LANGUAGE"] = "en"
# Without cached bytecode, each process that a test starts would compile heapbase anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """Every test has an empty store of its own."""
    monkeypatch.setenv("HEAPBASE_STORE", str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture(scope="session")
def shared():
    """Real tasks and reference values, which are not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


class Run(subprocess.CompletedProcess):
    @property
    def json(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process: cli("solve", "demo-2021", stdin="...")."""
    import io

    from heapbase.cli.app import main

    def run(*arguments, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        capsys.readouterr()
        status = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code or 0
        return Run(arguments, status, *capsys.readouterr())

    return run


@pytest.fixture
def short_catalogue(monkeypatch):
    """all_tasks with a few of the catalogue's tasks: solving all is the job of tests/data/test_polyakov.py."""
    from heapbase.engine.querying import overview, ready

    kept = {name: ready.ready_tables()[name] for name in ("demo_2025", "kp_046", "kp_095", "kp_096", "kp_110")}
    monkeypatch.setattr(overview, "ready_tables", lambda kind="": kept)
    return kept
