"""How time and memory grow with the work."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Timing, in_turns, long_table, ours, process, random_walk, saved

Row = tuple[str, Timing, Timing]


def kernel() -> Iterator[Row]:
    file = saved(random_walk(5_031), "short.csv")
    changes = {
        "500 rules to 5,000": partial(ours, "kernel:5000", file, repeats=1),
        "5,030 days to 50,300": partial(ours, "kernel:500", saved(random_walk(50_301), "longer.csv"), repeats=1),
        "9,999 permutations to 99,999": partial(ours, "kernel:500", file, "permutations=99999", repeats=1),
        "One thread to two": partial(ours, "kernel:500", file, threads=2),
    }
    base, *changed = in_turns(partial(ours, "kernel:500", file), *changes.values(), rounds=10)
    for change, timing in zip(changes, changed, strict=True):
        yield change, base, timing


def wide() -> Iterator[Row]:
    scan = ["fairodds", "scan", saved(random_walk(24_725), "century.csv"), "--quiet", "--out"]
    out = Path(os.environ["TMPDIR"], "wide")
    yield "`classic` to `wide`, on a century", process(*scan, out), process(*scan, out, "--universe", "wide")


def rows() -> Iterator[Row]:
    before, after = in_turns(*(partial(ours, "load", long_table(size), repeats=2) for size in (10**6, 10**7)))
    yield "1,000,000 rows to 10,000,000", before, after


def symbols() -> Iterator[Row]:
    def batch(size: int) -> Timing:
        folder = [saved(random_walk(2_520, seed), f"{size}/S{seed}.csv") for seed in range(size)][0].parent
        return process("fairodds", "run", folder, "--long", "tdom=-1..3", "--quiet", "--out", f"{folder}-report")

    yield "500 symbols to 5,000, each of ten years and with its report", batch(500), batch(5_000)
