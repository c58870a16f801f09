"""CSV tables as data frames."""

from __future__ import annotations

import csv
import datetime
import importlib
import io
import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any


def _text(cell: str) -> str:
    # The CSV files put an apostrophe before text that a spreadsheet would take for a formula.
    return re.sub(r"^'(?=\s*[-+=@]|[\t\r])", "", cell)


_DATES = ["date", "entry_date", "exit_date", "best_date", "worst_date"]
_MONEY = """gross costs net out_of_sample_net entry_price exit_price quantity best worst roll_costs equity interest
price value cash"""
_WORDS = """exit_reason entry_time exit_time symbol side call move rule like verdict model class measure hold row column
period at action reason legs condition contract kind leg"""
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(_MONEY.split(), Decimal),
    **dict.fromkeys(_DATES, datetime.date.fromisoformat),
    **dict.fromkeys(_WORDS.split(), _text),
}


def frame(sheet: str, library: str, *, floats: bool) -> Any:
    header, *rows = csv.reader(io.StringIO(sheet, newline=""))

    def reader(column: str) -> Callable[[str], object]:
        # A scorecard's values are figures of every kind, and an order's are money.
        known = json.loads if column == "value" and "measure" in header else _READERS.get(column, json.loads)
        return float if floats and known is Decimal else known

    columns = {
        column: [reader(column)(row[at]) if row[at] else None for row in rows] for at, column in enumerate(header)
    }
    if library == "polars":
        return importlib.import_module("polars").DataFrame(columns, strict=False)
    table = importlib.import_module("pandas").DataFrame(columns)
    return table.astype({column: "datetime64[s]" for column in _DATES if column in columns})
