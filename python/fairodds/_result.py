"""A finished study."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NoReturn

from . import _native
from ._errors import UsageError
from ._frames import frame

TableName = Literal["symbols", "trades", "calls", "years", "rules", "scores", "cells", "equity", "fills", "payments"]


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

    def table(self, name: TableName, symbol: str | None = None, *, floats: bool = False) -> Any:
        """One of the report's tables: a polars frame if the input was one, and otherwise pandas.

        Money is `Decimal`, unless `floats`.
        In a list, `trades`, `calls` and `rules` are those of one `symbol`.
        """
        place = None if name in ("symbols", "scores", "cells") else self._place(symbol)
        sheet = dict(self._study.sheets(place)).get(f"{name}.csv")
        if sheet is None:
            raise UsageError(
                f"this study has no table `{name}`. A run has symbols, trades, calls and years; a scan symbols and "
                "rules; a book equity, fills, payments and years; a score scores. With no_report=True only symbols "
                "and scores are kept"
            )
        return frame(sheet.decode(), self._library, floats=floats)

    def returns(self, symbol: str | None = None) -> Any:
        """A run's or a book's daily returns after costs, as a pandas series with the dates as its index."""
        sheets = {name: sheet.decode() for name, sheet in self._study.sheets(self._place(symbol))}
        if "equity.csv" in sheets:
            return frame(sheets["equity.csv"], "pandas", floats=True).set_index("date")["return"].astype(float)
        if "calls.csv" not in sheets:
            raise UsageError("this study has no daily returns. A run and a book have them, unless no_report=True")
        net = frame(sheets["calls.csv"], "pandas", floats=True).set_index("date")["net"].rename("return")
        capital = self._study.capital(symbol or self.results[0]["symbol"])
        return net / (capital + net.cumsum() - net if self["settings"].get("compound") else capital)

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
