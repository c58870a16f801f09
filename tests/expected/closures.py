"""Writes closures.txt: the weekdays on which each exchange is shut, by the package exchange_calendars.

Run it with `pip install exchange_calendars && python tests/expected/closures.py`.
"""

from pathlib import Path

import exchange_calendars
import pandas as pd

FIRST_YEARS = {"XNYS": 1953, "XLON": 2000, "XETR": 2003, "XTSE": 2000, "XJPX": 2000, "XASX": 2000}
LAST_YEAR = 2040


def lines(exchange: str, first_year: int) -> list[str]:
    start, end = f"{first_year}-01-01", f"{LAST_YEAR}-12-31"
    sessions = exchange_calendars.get_calendar(exchange.replace("XJPX", "XTKS"), start=start, end=end).sessions
    shut = pd.bdate_range(start, end).difference(sessions)
    years = range(first_year, LAST_YEAR + 1)
    return [" ".join([exchange, str(year), *shut[shut.year == year].strftime("%m-%d")]) + "\n" for year in years]


if __name__ == "__main__":
    text = "".join(line for exchange, year in FIRST_YEARS.items() for line in lines(exchange, year))
    Path(__file__).with_suffix(".txt").write_text(text)
