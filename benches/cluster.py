"""What a Dask task costs beyond the work in it. It needs the Python package, with its dask extra."""

import time
from collections.abc import Mapping
from typing import Any

import fairodds
import pandas as pd
from distributed import Client

SYMBOLS = 200
DAYS = 2_520


def seconds(prices: Mapping[str, pd.DataFrame], **where: Any) -> float:
    def once() -> float:
        start = time.perf_counter()
        fairodds.run(prices, short="mon", permutations=19, max_permutations=19, quiet=True, **where)
        return time.perf_counter() - start

    return min(once() for _ in range(3))


if __name__ == "__main__":
    prices = dict.fromkeys(map(str, range(SYMBOLS)), pd.read_csv("data/wti.csv").tail(DAYS))
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        here, there = seconds(prices, threads=2), seconds(prices, client=client)
    print(f"{SYMBOLS} symbols of {DAYS} days: {here:.2f} s on two threads, {there:.2f} s on two workers")
    print(f"Each task adds {(there - here) / SYMBOLS * 1e3:.1f} ms")
