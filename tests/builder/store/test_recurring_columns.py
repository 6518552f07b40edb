"""The encodings for columns that nearly repeat themselves, as a family's do."""

import duckdb
import numpy as np
import pyarrow.parquet

from heapbase_builder.store.parquet import ParquetColumn, ParquetEncoder


def test_readers_get_the_values_on_either_side_of_each_limit(tmp_path):
    encoder, expected, path = ParquetEncoder(), {}, tmp_path / "file.parquet"
    for count in (1, 129, 20_001):
        steps = np.arange(count)
        group = {f"spread{spread}": (steps % spread - 100).astype(np.int32) for spread in (1, 256, 257, 5000)}
        group["far"] = 2**62 + steps % 2
        encoder.add_group([ParquetColumn(name, values, recurring=True) for name, values in group.items()])
        for name, values in group.items():
            expected.setdefault(name, []).extend(values.tolist())
    path.write_bytes(encoder.finish())
    assert pyarrow.parquet.read_table(path).to_pydict() == expected
    assert duckdb.read_parquet(str(path)).pl().to_dict(as_series=False) == expected
