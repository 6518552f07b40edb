"""Tables to answers, in SQL."""

from heapbase_queries.processor import require_runnable_duckdb

require_runnable_duckdb()
