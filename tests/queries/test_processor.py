import sys

import pytest

from heapbase_builder.errors import HeapbaseError
from heapbase_queries import processor


def test_only_duckdb_2_is_refused_without_avx2(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.delitem(sys.modules, "duckdb", raising=False)
    monkeypatch.setattr(processor, "_lacks_avx2", lambda: True)
    monkeypatch.setattr("importlib.metadata.version", lambda name: "1.5.6")
    processor.require_runnable_duckdb()
    monkeypatch.setattr("importlib.metadata.version", lambda name: "2.0.1")
    with pytest.raises(HeapbaseError, match="duckdb<2"):
        processor.require_runnable_duckdb()
