"""Writes closures.txt: the weekdays on which each exchange is shut, by the package exchange_calendars.

It also writes src/calendar/holidays, for the exchanges whose holidays follow the moon or a decree, and
src/market/early_closes.txt. The package holidays has Shanghai's latest year, from the State Council's notice.
Run it with `pip install exchange_calendars holidays && python tests/expected/closures.py`.
"""

from pathlib import Path

import exchange_calendars
import holidays
import pandas as pd

YEARS = {
    "XNYS": (1953, 2040),
    "CMES": (2003, 2040),
    "XTSE": (2000, 2040),
    "XLON": (2000, 2040),
    "XETR": (2003, 2040),
    "XPAR": (2003, 2040),
    "XAMS": (2003, 2040),
    "XBRU": (2003, 2040),
    "XLIS": (2003, 2040),
    "XJPX": (2000, 2040),
    "XHKG": (2001, 2040),
    "XSHG": (2001, 2027),
    "XNSE": (2001, 2026),
    "XASX": (2000, 2040),
}
# India's two exchanges close on the same days, and the package has only Bombay's.
THEIR_NAMES = {"XJPX": "XTKS", "XNSE": "XBOM"}
TABULATED = ["XHKG", "XSHG", "XNSE"]
# The first year that comes from holidays.
FROM_NOTICE = {"XSHG": 2027}
# These share Paris's hours.
LIKE_PARIS = ["XAMS", "XBRU", "XLIS"]
PROJECT = Path(__file__).parents[2]


def calendar(exchange: str) -> exchange_calendars.ExchangeCalendar:
    first, last = YEARS[exchange]
    last = FROM_NOTICE.get(exchange, last + 1) - 1
    name = THEIR_NAMES.get(exchange, exchange)
    return exchange_calendars.get_calendar(name, start=f"{first}-01-01", end=f"{last}-12-31")


def shut_by_year(exchange: str) -> dict[int, pd.DatetimeIndex]:
    (first, last), sessions = YEARS[exchange], calendar(exchange).sessions
    years = {}
    for year in range(first, last + 1):
        weekdays = pd.bdate_range(f"{year}-01-01", f"{year}-12-31")
        if year >= FROM_NOTICE.get(exchange, last + 1):
            years[year] = weekdays.intersection(pd.to_datetime(list(holidays.financial_holidays(exchange, years=year))))
        else:
            years[year] = weekdays.difference(sessions)
    return years


def early_closes(exchange: str) -> list[str]:
    """A line for each time of day: the zone, the time, and the dates."""
    own = calendar(exchange)
    closes = own.closes[own.early_closes].dt.tz_convert(own.tz)
    by_time = closes.groupby(closes.dt.strftime("%H:%M"))
    return [" ".join([str(own.tz), time, *days.index.strftime("%Y-%m-%d")]) + "\n" for time, days in by_time]


def main() -> None:
    lines = []
    for exchange in YEARS:
        years = shut_by_year(exchange)
        lines += [" ".join([exchange, str(year), *days.strftime("%m-%d")]) + "\n" for year, days in years.items()]
        if exchange in TABULATED:
            table = "".join(" ".join(days.strftime("%Y-%m-%d")) + "\n" for days in years.values())
            (PROJECT / "src/calendar/holidays" / f"{exchange}.txt").write_text(table)
    Path(__file__).with_suffix(".txt").write_text("".join(lines))
    early = [line for exchange in YEARS if exchange not in LIKE_PARIS for line in early_closes(exchange)]
    (PROJECT / "src/market/early_closes.txt").write_text("".join(early))


if __name__ == "__main__":
    main()
