"""A finished study."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NoReturn

from . import _native
from ._errors import UsageError
from ._frames import frame_of

TableName = Literal[
    "symbols",
    "trades",
    "calls",
    "years",
    "rules",
    "scores",
    "cells",
    "pooled",
    "specifications",
    "equity",
    "fills",
    "payments",
    "coming",
    "days",
    "effects",
    "legs",
    "orders",
    "matches",
]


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
        return frame_of(self._study.table(name, symbol), self._library, floats=floats)

    def returns(self, symbol: str | None = None) -> Any:
        """A run's or a book's daily returns after costs, as a pandas series with the dates as its index."""
        if self["command"] not in ("run", "portfolio"):
            raise UsageError("this study has no daily returns. A run and a book have them, unless no_report=True")
        is_book = self["command"] == "portfolio"
        days = frame_of(self._study.table("equity" if is_book else "calls", symbol), "pandas", floats=True)
        if is_book:
            return days.set_index("date")["return"]
        net = days.set_index("date")["net"].rename("return")
        capital = self._study.capital(symbol or self.results[0]["symbol"])
        return net / (capital + net.cumsum() - net if self["settings"].get("compound") else capital)

    def to_json(self) -> str:
        """What `--json` prints."""
        return self._study.to_json()

    def to_html(self) -> str:
        """The report's front page."""
        return self._study.to_html()

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the whole report into `folder`."""
        self._study.save(folder)
