import shutil

import pytest

import heapbase


@pytest.fixture(scope="session")
def demo_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    heapbase.solve("demo-2021", store=folder)
    return folder


@pytest.fixture
def demo(demo_store, store):
    """The test's store has demo_2021, which is solved once for all tests."""
    shutil.copytree(demo_store, store, dirs_exist_ok=True)
