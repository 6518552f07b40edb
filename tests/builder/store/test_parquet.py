"""Our own Parquet writer, read back by each library that users have."""

import duckdb
import numpy as np
import polars
import pyarrow.parquet
import pytest

from heapbase_builder.store.parquet import ParquetColumn, ParquetEncoder

LABELS = ("loss", "win", "draw", "unknown")


def columns(count):
    chance, steps = np.random.default_rng(count), np.arange(count)
    for bits in (1, 2, 7, 15, 23, 31):
        yield ParquetColumn(f"noise{bits}", chance.integers(0, 2**bits, count, np.int32))
    yield ParquetColumn("rising", np.cumsum(chance.integers(0, 2, count)))
    yield ParquetColumn("wrapping", np.where(steps % 2, 2**31 - 1, 1 - 2**31).astype(np.int32))
    yield ParquetColumn("huge", 2**62 - steps * 2**40, ends=(2**62 - (count - 1) * 2**40, 2**62))
    yield ParquetColumn("jumping", steps // 7000 * -(2**50) + steps)
    for share in (0, 0.5, 1):
        yield ParquetColumn(f"nulls{int(share * 100)}", steps.astype(np.int32), valid=chance.random(count) >= share)
    for kinds in (1, 2, 4):
        yield ParquetColumn(f"ярлык{kinds}", chance.integers(0, kinds, count, np.int8), labels=LABELS)
    yield ParquetColumn("draws", np.full(count, 2, np.int8), labels=LABELS)


def as_list(column):
    values = [LABELS[value] for value in column.values] if column.labels else column.values.tolist()
    if column.valid is None:
        return values
    return [value if valid else None for value, valid in zip(values, column.valid, strict=True)]


@pytest.mark.parametrize("counts", [[1], [2, 128, 129, 130], [8193, 20_001]])
def test_every_reader_gets_the_values(counts, tmp_path):
    encoder, expected, path = ParquetEncoder(), {}, tmp_path / "file.parquet"
    for count in counts:
        encoder.add_group(group := list(columns(count)))
        for column in group:
            expected.setdefault(column.name, []).extend(as_list(column))
    path.write_bytes(encoder.finish())
    assert pyarrow.parquet.read_table(path).to_pydict() == expected
    assert polars.read_parquet(path).to_dict(as_series=False) == expected
    assert duckdb.read_parquet(str(path)).pl().to_dict(as_series=False) == expected
    statistics = pyarrow.parquet.read_metadata(path).row_group(0).column(list(expected).index("huge")).statistics
    assert (statistics.min, statistics.max) == (expected["huge"][counts[0] - 1], 2**62)


def test_a_few_far_jumps_leave_a_column_small():
    encoder, steps = ParquetEncoder(), np.arange(100_000)
    encoder.add_group([ParquetColumn("s", steps // 30_000 * 10**12 + steps)])
    assert len(encoder.finish()) < 500
