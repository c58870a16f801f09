"""How time and memory grow with the work."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Timing, book, in_turns, long_table, ours, process, random_walk, saved, trading_minutes

Row = tuple[str, Timing, Timing]


def kernel() -> Iterator[Row]:
    file = saved(random_walk(5_031), "short.csv")
    longer, fixed = saved(random_walk(50_301), "longer.csv"), "permutations=9999"
    changes = {
        "500 rules to 5,000": partial(ours, "kernel:5000", file, fixed, repeats=1),
        "5,030 days to 50,300": partial(ours, "kernel:500", longer, fixed, repeats=1),
        "9,999 permutations to 99,999": partial(ours, "kernel:500", file, "permutations=99999", repeats=1),
        "One thread to two": partial(ours, "kernel:500", file, fixed, threads=2),
    }
    base, *changed = in_turns(partial(ours, "kernel:500", file, fixed), *changes.values(), rounds=2)
    for change, timing in zip(changes, changed, strict=True):
        yield change, base, timing


def command(*arguments: object) -> Timing:
    return process("fairodds", *arguments, "--quiet", "--no-report")


def universes() -> Iterator[Row]:
    scan = ["scan", saved(random_walk(7_827), "thirty.csv"), "--universe"]
    classic, wide, windows = (command(*scan, name) for name in ("classic", "wide", "windows"))
    yield "`classic` to `wide`, on 30 years", classic, wide
    yield "`wide` to `windows`", wide, windows


def walk() -> Iterator[Row]:
    files = (saved(random_walk(days), f"walk-{days}.csv") for days in (2_610, 26_100))
    short, long = (command("scan", file, "--walk-forward") for file in files)
    yield "An expanding walk-forward, 10 years to 100", short, long


def columns() -> Iterator[Row]:
    import polars as pl

    narrow = pl.read_csv(long_table(10**6), try_parse_dates=True)
    wide = narrow.with_columns(**{f"feature{number}": pl.col("close") * number for number in range(100)})
    timings = []
    for table in narrow, wide:
        table.write_parquet(path := Path(os.environ["TMPDIR"], "table.parquet"))
        timings.append(ours("load", path, repeats=2))
    yield "Parquet of 1,000,000 rows, with 100 unused columns", *timings


def minutes() -> Iterator[Row]:
    ten_years, century = trading_minutes(2_565), trading_minutes(25_650)
    clock = ["--stamps", "end", "--threads", "1"]
    late = [*clock, "--long", "mon", "--hold", "15:30..16:00"]
    reading, verdict = in_turns(partial(inspection, ten_years, *clock), partial(command, "run", ten_years, *late))
    yield "1,000,000 minutes: `inspect` to a verdict", reading, verdict
    yield (
        "That verdict, on ten times the minutes",
        verdict,
        *in_turns(partial(command, "run", century, *late), rounds=3),
    )
    classic, slots = in_turns(
        *(partial(command, "scan", ten_years, *clock, *more) for more in ([], ["--slots", "30m"]))
    )
    yield "A `classic` scan of them, to 14 slots", classic, slots


def inspection(*arguments: object) -> Timing:
    return process("fairodds", "inspect", *arguments)


def books() -> Iterator[Row]:
    yield (
        "A book of 50 symbols to 500",
        *in_turns(*(partial(command, "portfolio", book(size)[0]) for size in (50, 500))),
    )


def legs() -> Iterator[Row]:
    def of_legs(count: int) -> Path:
        path = Path(os.environ["TMPDIR"], f"legs-{count}.toml")
        leg = '[[leg]]\nprices = "legs/S{}.csv"\nlong = "dom=1..5"\nweight = 0.001\n'
        path.write_text("capital = 1000000\n" + "".join(leg.format(seed) for seed in range(count)))
        return path

    for seed in range(600):
        saved(random_walk(5_218, seed), f"legs/S{seed}.csv")
    timings = in_turns(*(partial(command, "portfolio", of_legs(count)) for count in (60, 600)), rounds=2)
    yield "A book of 60 legs to 600", *timings


def windows_of_days() -> Iterator[Row]:
    def ranked(years: int) -> Timing:
        for seed in range(20):
            saved(random_walk(261 * years, seed), f"ranked-{years}/S{seed}.csv")
        path = Path(os.environ["TMPDIR"], "ranked.toml")
        rank = f'{{ by = "same-weekday", years = {years}, top = 3, bottom = 3 }}'
        path.write_text(f'capital = 1000000\n[[leg]]\nprices = "ranked-{years}"\nweight = 1\nrank = {rank}\n')
        return command("portfolio", path)

    yield "A `same-weekday` ranking on 10 years to 100", ranked(10), ranked(100)
    file = saved(random_walk(26_100), "century.csv")
    short, long = (command("scan", file, "--rule", f"volatility({{2..{most}}}) < 0.5%") for most in (200, 2_000))
    yield "`volatility({2..200})` to `volatility({2..2000})`", short, long


def market() -> Iterator[Row]:
    for seed in range(500):
        folder = saved(random_walk(5_218, seed, monday=0), f"market/S{seed}.csv").parent
    fixed, default = (command("scan", folder, "--threads", 1, *more) for more in (["--permutations", 9_999], []))
    yield "500 symbols of noise in `classic`: 9,999 shuffles to the default", fixed, default


def rows() -> Iterator[Row]:
    before, after = in_turns(*(partial(ours, "load", long_table(size), repeats=2) for size in (10**6, 10**7)))
    yield "1,000,000 rows to 10,000,000", before, after


def symbols() -> Iterator[Row]:
    def batch(size: int) -> Timing:
        folder = [saved(random_walk(2_520, seed), f"{size}/S{seed}.csv") for seed in range(size)][0].parent
        return process("fairodds", "run", folder, "--long", "tdom=-1..3", "--quiet", "--out", f"{folder}-report")

    before, after = batch(50), batch(500)
    size = sum(file.stat().st_size for file in Path(os.environ["TMPDIR"], "500-report").rglob("*") if file.is_file())
    yield f"50 symbols to 500, each of ten years and with its report ({size / 500e6:.2f} MB)", before, after
