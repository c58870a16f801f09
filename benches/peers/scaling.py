"""How time and memory grow with the work."""

import os
from collections.abc import Iterator
from pathlib import Path

from timing import Timing, long_table, ours, process, random_walk, saved

Row = tuple[str, Timing, Timing]


def kernel() -> Iterator[Row]:
    file = saved(random_walk(5_031), "short.csv")
    base = ours("kernel:500", file)
    yield "500 rules to 5,000", base, ours("kernel:5000", file, repeats=2)
    yield "5,030 days to 50,300", base, ours("kernel:500", saved(random_walk(50_301), "longer.csv"), repeats=2)
    yield "9,999 permutations to 99,999", base, ours("kernel:500", file, "permutations=99999", repeats=2)
    yield "One thread to two", base, ours("kernel:500", file, threads=2, repeats=10)


def wide() -> Iterator[Row]:
    scan = ["fairodds", "scan", saved(random_walk(24_725), "century.csv"), "--quiet", "--out"]
    out = Path(os.environ["TMPDIR"], "wide")
    yield "`classic` to `wide`, on a century", process(*scan, out), process(*scan, out, "--universe", "wide")


def rows() -> Iterator[Row]:
    yield (
        "1,000,000 rows to 10,000,000",
        ours("load", long_table(10**6), repeats=2),
        ours("load", long_table(10**7), repeats=2),
    )


def symbols() -> Iterator[Row]:
    def batch(size: int) -> Timing:
        folder = [saved(random_walk(2_520, seed), f"{size}/S{seed}.csv") for seed in range(size)][0].parent
        return process("fairodds", "run", folder, "--long", "tdom=-1..3", "--quiet", "--out", f"{folder}-report")

    yield "500 symbols to 5,000, each of ten years and with its report", batch(500), batch(5_000)
