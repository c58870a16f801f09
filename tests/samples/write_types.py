"""Writes the files under types/, as pyarrow, polars and DuckDB make them.

Each has the closes 100 to 104 from Monday, 4 March 2024. A second symbol has twice those.
"""

import datetime
import shutil
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import feather

OUT = Path(__file__).with_name("types")
DATES = [datetime.date(2024, 3, day) for day in range(4, 9)]
CLOSES = [100, 101, 102, 103, 104]
ONE = pa.table({"date": DATES, "close": [float(close) for close in CLOSES]})


def columns() -> None:
    kinds = {
        # These are past the largest signed number of their size.
        "unsigned": pa.array([close * 40_000_000 for close in CLOSES], pa.uint32()),
        "half": pa.array(np.array(CLOSES, np.float16)),
        "single": pa.array([close / 10 for close in CLOSES], pa.float32()),
        "decimal256": pa.array([Decimal(close) for close in CLOSES], pa.decimal256(50, 20)),
        "decimal": pa.array([Decimal(close) for close in CLOSES], pa.decimal128(38, 30)),
    }
    for name, closes in kinds.items():
        pq.write_table(pa.table({"date": DATES, "close": closes}), OUT / f"{name}.parquet")


def formats() -> None:
    feather.write_feather(ONE, OUT / "zstd.feather", compression="zstd")
    with pa.ipc.new_stream(OUT / "stream.arrows", ONE.schema) as writer:
        writer.write_table(ONE, max_chunksize=2)
    pl.DataFrame(ONE).write_ndjson(OUT / "lines.jsonl")
    pl.DataFrame(ONE).with_columns(symbol=pl.lit("A", pl.Categorical)).write_ipc(OUT / "categories.arrow")


def folders() -> None:
    for part in ONE.slice(0, 3), ONE.slice(3):
        pq.write_to_dataset(part, OUT / "pyarrow_parts")
    pl.LazyFrame(ONE).sink_parquet(pl.PartitionBy(OUT / "polars_parts", max_rows_per_file=3), mkdir=True)
    long = pl.concat(
        pl.DataFrame(ONE).with_columns(pl.col("close") * times, symbol=pl.lit(name))
        for times, name in [(1, "A"), (2, "B")]
    )
    duckdb.from_arrow(long.to_arrow()).write_csv(str(OUT / "duckdb_csv"), partition_by=["symbol"])
    pq.write_to_dataset(long.to_arrow(), OUT / "zipped", ["symbol"], basename_template="part-{i}.parquet")
    shutil.make_archive(str(OUT / "zipped"), "zip", OUT / "zipped")
    shutil.rmtree(OUT / "zipped")
    unnamed = ONE.append_column("symbol", pa.array(["A", "A", "A", "A", None]))
    pq.write_to_dataset(unnamed, OUT / "null_key", ["symbol"], basename_template="part-{i}.parquet")


if __name__ == "__main__":
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    columns()
    formats()
    folders()
