"""Fields that are told by their lines must be written and hashed as if they were spelled out."""

import duckdb
import numpy as np
import polars
import pyarrow.parquet
import pytest

from heapbase_builder.solvers.rows import Rows
from heapbase_builder.solvers.stretches import LineFields
from heapbase_builder.store.content import hash_rows
from heapbase_builder.store.positions import PositionsEncoder

LENGTHS = {
    "one row": [1],
    "one line": [20_000],
    "lines of one row": [1] * 300,
    "ends beside the edges of blocks": [1023, 1, 1, 0, 7167, 1, 8192, 60_000, 1],
    "more lines than a byte counts": list(range(400)),
}


def lines(lengths):
    chance, steps = np.random.default_rng(len(lengths)), np.arange(len(lengths))
    return {
        "same": np.full(len(lengths), -7, np.int32),
        "goal": (steps - 100).astype(np.int32),
        "wrapping": np.where(steps % 2, 2**31 - 1, 1 - 2**31).astype(np.int32),
        "far": steps // 3 * -(2**50),
        "s": chance.integers(-500, 500, len(lengths), np.int32),
    }


def spelled(heads, lengths):
    columns = {name: [] for name in heads}
    for line, length in enumerate(lengths):
        for name, own in heads.items():
            columns[name] += [int(own[line]) + (place if name == "s" else 0) for place in range(length)]
    return columns


@pytest.mark.parametrize("recurring", [False, True])
@pytest.mark.parametrize("lengths", LENGTHS.values(), ids=LENGTHS)
def test_lines_are_stored_and_hashed_as_their_rows(lengths, recurring, tmp_path):
    heads, path, plies = lines(lengths), tmp_path / "file.parquet", np.arange(sum(lengths), dtype=np.int32) % 9
    expected = spelled(heads, lengths)
    rows = Rows(LineFields(heads, np.array(lengths)), (plies % 2).astype(np.int8), plies)
    encoder = PositionsEncoder(bounds=False, recurring=recurring)
    encoder.add_group(rows)
    data, facts = encoder.finish()
    path.write_bytes(data)
    assert pyarrow.parquet.read_table(path, columns=list(heads)).to_pydict() == expected
    assert polars.read_parquet(path, columns=list(heads)).to_dict(as_series=False) == expected
    assert duckdb.read_parquet(str(path)).pl()[list(heads)].to_dict(as_series=False) == expected
    assert facts["ranges"] == {name: (min(values), max(values)) for name, values in expected.items()}
    plain = rows.at({name: np.array(values) for name, values in expected.items()})
    assert hash_rows(rows, many=True) == facts["content"] == hash_rows(plain)
