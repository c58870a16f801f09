"""A finished study."""

from __future__ import annotations

import csv
import datetime
import html
import importlib
import io
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any, Literal, NoReturn

from . import _native
from ._errors import UsageError


def _text(cell: str) -> str:
    # The CSV files put an apostrophe before text that a spreadsheet would take for a formula.
    return re.sub(r"^'(?=\s*[-+=@]|[\t\r])", "", cell)


_DATES = ["date", "entry_date", "exit_date"]
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys("gross costs net out_of_sample_net entry_price exit_price quantity".split(), Decimal),
    **dict.fromkeys(_DATES, datetime.date.fromisoformat),
    **dict.fromkeys("symbol side call move rule like verdict model class measure".split(), _text),
}


class Result(Mapping[str, Any]):
    """A study's figures under the keys of its JSON: `result["results"][0]["pnl"]["net"]`."""

    def __init__(self, study: _native.Study, *, polars: bool) -> None:
        self._study = study
        self._library = "polars" if polars else "pandas"
        self._figures: dict[str, Any] = json.loads(study.to_json())

    def __getitem__(self, key: str) -> Any:
        return self._figures[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return self._study.summary()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a result cannot be pickled or copied. Keep dict(result) and its tables, or save(folder)")

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook.
        page = html.escape(self.to_html())
        return f'<iframe srcdoc="{page}" sandbox="allow-scripts" style="width:100%;height:720px;border:0"></iframe>'

    @property
    def results(self) -> list[dict[str, Any]]:
        """The figures of each symbol or model."""
        return list(self["results"])

    @property
    def failed(self) -> list[dict[str, str]]:
        """Each symbol that gave no result, with its error."""
        return list(self["failed"])

    @property
    def warnings(self) -> list[str]:
        """The failures, and every doubt about the data."""
        return self._study.warnings()

    def table(self, name: Literal["symbols", "trades", "calls", "rules", "scores"], symbol: str | None = None) -> Any:
        """One of the report's tables: a polars frame if the input was one, and otherwise pandas. Money is `Decimal`.

        In a list, `trades`, `calls` and `rules` are those of one `symbol`.
        """
        place = None if name in ("symbols", "scores") else self._place(symbol)
        sheet = dict(self._study.sheets(place)).get(f"{name}.csv")
        if sheet is None:
            raise UsageError(
                f"this study has no table `{name}`. A run has symbols, trades and calls; a scan symbols and rules; "
                "a score scores. With no_report=True only symbols and scores are kept"
            )
        header, *rows = csv.reader(io.StringIO(sheet.decode(), newline=""))
        columns = {
            column: [_READERS.get(column, json.loads)(row[at]) if row[at] else None for row in rows]
            for at, column in enumerate(header)
        }
        library = importlib.import_module(self._library)
        if self._library == "polars":
            return library.DataFrame(columns, strict=False)
        return library.DataFrame(columns).astype({column: "datetime64[s]" for column in _DATES if column in columns})

    def _place(self, symbol: str | None) -> int:
        symbols = [result.get("symbol") for result in self.results]
        if symbol is None and len(symbols) == 1:
            return 0
        if symbol is None or symbol not in symbols:
            raise UsageError(f"say which symbol's table, such as symbol={symbols[0]!r}")
        return symbols.index(symbol)

    def to_json(self) -> str:
        """What `--json` prints."""
        return self._study.to_json()

    def to_html(self) -> str:
        """The report's front page."""
        return self._study.to_html()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the whole report into `folder`."""
        self._study.save(folder)
