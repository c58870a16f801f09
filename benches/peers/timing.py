"""Timing of both sides, and the simulated prices that they share."""

import csv
import json
import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


@dataclass
class Timing:
    cpu: float
    wall: float
    answer: Any = None
    megabytes: float = 0.0


@cache
def executables() -> dict[str, str]:
    command = "cargo build --locked --release --bin fairodds --bench probe --message-format=json-render-diagnostics"
    lines = subprocess.run(command.split(), check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {built["target"]["name"]: built["executable"] for built in map(json.loads, lines) if built.get("executable")}


def process(name: str, *arguments: object) -> Timing:
    """A whole process, with its output and its peak memory."""
    # A forked child starts with its parent's peak, so the peak is read from the child itself where that can be done.
    start, peak = time.perf_counter(), 0.0
    with open(Path(os.environ["TMPDIR"], "output"), "w+") as output:
        child = subprocess.Popen([executables()[name], *map(str, arguments)], stdout=output)
        status = Path(f"/proc/{child.pid}/status")
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            fields = status.read_text().split() if status.exists() else []
            peak = float(fields[fields.index("VmHWM:") + 1]) * 1024 / 1e6 if "VmHWM:" in fields else peak
            time.sleep(0.005)
        if ended[1]:
            raise SystemExit(f"{name} failed on {arguments}")
        output.seek(0)
        return Timing(ended[2].ru_utime + ended[2].ru_stime, time.perf_counter() - start, output.read(), peak)


def ours(stage: str, file: Path, *settings: str, repeats: int = 5, threads: int = 1) -> Timing:
    whole = process("probe", stage, repeats, threads, file, *settings)
    return Timing(**{"cpu": 0.0, "wall": 0.0, **json.loads(whole.answer)}, megabytes=whole.megabytes)


def theirs(work: Callable[[], Any], repeats: int = 3) -> Timing:
    """The best of the repeats, after one that is not timed and takes any imports and compiling."""
    best = Timing(float("inf"), float("inf"), work())
    for _ in range(repeats):
        cpu, wall = time.process_time(), time.perf_counter()
        work()
        best.cpu, best.wall = min(best.cpu, time.process_time() - cpu), min(best.wall, time.perf_counter() - wall)
    return best


def in_turns(*measures: Callable[[], Timing], rounds: int = 5) -> list[Timing]:
    """The best of each. They take turns, so that a busy spell on the machine does not fall on one side."""
    timings = [[measure() for measure in measures] for _ in range(rounds)]
    return [min(own, key=lambda timing: timing.wall) for own in zip(*timings, strict=True)]


def random_walk(days: int, seed: int = 1, monday: float = -0.0006) -> pd.Series:
    """Closes on weekdays, with a fall on Mondays for a test to find."""
    dates = pd.bdate_range("1750-01-05" if days > 20_000 else "1999-01-04", periods=days, name="date")
    steps = np.random.default_rng(seed).normal(0, 0.005, days) + monday * ((dates.dayofweek == 0) - 0.2)
    return pd.Series(100 * np.exp(steps.cumsum()), dates, name="close").round(4)


def saved(table: pd.Series | pd.DataFrame, name: str) -> Path:
    path = Path(os.environ["TMPDIR"], name)
    path.parent.mkdir(exist_ok=True)
    table.to_csv(path)
    return path


def long_table(rows: int, *, quoted: bool = False, dates: str = "%Y-%m-%d") -> Path:
    """Open, high, low, close and volume on 10,000 days, for as many symbols as it takes."""
    bars = bars_around(random_walk(10_000))
    bars.insert(0, "symbol", "@")
    bars["volume"] = np.random.default_rng(1).integers(10**5, 10**7, len(bars))
    text = bars.to_csv(date_format=dates, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL)
    header, lines = text.split("\n", 1)
    path = Path(os.environ["TMPDIR"], f"long-{rows}.csv")
    with path.open("w") as file:
        file.write(header + "\n")
        file.writelines(lines.replace("@", f"S{symbol}") for symbol in range(rows // len(bars)))
    return path


def long_frame(rows: int) -> pd.DataFrame:
    """The same columns, with a walk of its own for each symbol, since a typed file would store repeats only once."""
    parts = {f"S{seed}": bars_around(random_walk(10_000, seed)) for seed in range(rows // 10_000)}
    frame = pd.concat(parts, names=["symbol"]).reset_index()
    frame["volume"] = np.random.default_rng(1).integers(10**5, 10**7, len(frame))
    return frame


def trading_minutes(days: int) -> Path:
    """390 bars a day, stamped at their ends."""
    minutes = pd.timedelta_range("09:31:00", "16:00:00", freq="min").to_numpy()
    stamps = (pd.bdate_range("1920-01-05", periods=days).to_numpy()[:, None] + minutes).ravel()
    steps = np.random.default_rng(1).normal(0, 0.0002, len(stamps))
    return saved(bars_around(pd.Series(100 * np.exp(steps.cumsum()), pd.Index(stamps, name="date"))), f"{days}.csv")


def book(symbols: int) -> tuple[Path, pd.DataFrame]:
    """One leg over so many symbols of twenty years, and their closes."""
    closes = pd.DataFrame({f"S{seed}": random_walk(5_218, seed) for seed in range(symbols)})
    for symbol, close in closes.items():
        saved(close.rename("close"), f"book-{symbols}/{symbol}.csv")
    path = Path(os.environ["TMPDIR"], f"book-{symbols}.toml")
    leg = f'[[leg]]\nprices = "book-{symbols}"\nlong = "dom=1..5"\nweight = 0.5\n'
    path.write_text(f'capital = 1000000\nspread = "0"\ncommission = "1bp"\n{leg}')
    return path, closes


def minute_bars(rows: int) -> Path:
    steps = np.random.default_rng(1).normal(0, 0.0003, rows)
    close = pd.Series(100 * np.exp(steps.cumsum()), pd.date_range("2020-01-01", periods=rows, freq="min", name="date"))
    return saved(bars_around(close), "minutes.csv")


def bars_around(close: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"open": close * 0.999, "high": close * 1.01, "low": close * 0.99, "close": close}).round(4)
