"""Check that old Parquet readers get the same values from every file in a folder. It runs without heapbase."""

import sys
from pathlib import Path

import duckdb
import fastparquet
import pandas
import pyarrow.parquet


def plain(value):
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list):
        return [plain(item) for item in value]
    return None if pandas.isna(value) else value


def columns_by_reader(path):
    result = duckdb.execute("FROM read_parquet(?)", [str(path)])
    names, rows = [column[0] for column in result.description], result.fetchall()
    frame = fastparquet.ParquetFile(str(path)).to_pandas()
    return {
        "pyarrow": pyarrow.parquet.read_table(path).to_pydict(),
        "duckdb": {name: [row[index] for row in rows] for index, name in enumerate(names)},
        "fastparquet": {name: [plain(value) for value in frame[name]] for name in frame},
    }


files = sorted(Path(sys.argv[1]).rglob("*.parquet"))
assert files, "no Parquet files were found"
for file in files:
    read = columns_by_reader(file)
    for reader, columns in read.items():
        differing = [name for name, values in read["pyarrow"].items() if columns.get(name) != values]
        assert not differing, f"{file}: {reader} and pyarrow disagree on {differing}"
versions = ", ".join(f"{reader.__name__} {reader.__version__}" for reader in (duckdb, pyarrow, fastparquet))
print(f"{len(files)} files read alike by {versions}")
