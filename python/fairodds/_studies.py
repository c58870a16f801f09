"""The commands."""

from __future__ import annotations

import datetime
import json
import os
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, Protocol

from . import _arguments, _native
from ._cluster import Cluster
from ._errors import DataWarning
from ._frames import frame_of, library_of
from ._result import Result

if TYPE_CHECKING:
    from distributed import Client

_MOST_WARNINGS = 12


class Strategy(Protocol):
    """Your own logic. It may also have `learn(day, outcome)`, which is told each move once that is knowable."""

    def call(self, day: _native.TradingDay, past: _native.History) -> _native.Call | Literal["long", "short"] | None:
        """The call for `day`, made before the price it would trade at is known."""


def run(
    prices: Any = None,
    *,
    strategy: str | os.PathLike[str] | Callable[[], Strategy] | None = None,
    calls: Any = None,
    client: Client | None = None,
    **settings: Any,
) -> Result:
    """Backtests rules, a strategy or a model's calls, as `fairodds run` does.

    `prices` is a path, a pandas or polars frame, or a list or dict of them. `strategy` is a built-in name, a strategy
    file, or a class that is built afresh for each symbol. `calls` is a path or a frame. `client` spreads the symbols
    over a Dask cluster. Other keywords are the command's flags: `short="mon"`, `from_="2000-01-01"`, `no_clip=True`.
    """
    if hasattr(strategy, "call") and not isinstance(strategy, type):
        raise TypeError(
            "give the strategy's class, not an instance, so that each symbol starts with a fresh one. "
            "For arguments, use functools.partial"
        )
    factory = strategy if callable(strategy) else None
    settings["strategy"] = None if factory else strategy
    return _perform("run", prices, {**settings, "calls": calls}, factory, client)


def scan(prices: Any = None, *, client: Client | None = None, **settings: Any) -> Result:
    """Tries many calendar rules and says which survive, as `fairodds scan` does. The arguments are as for `run`."""
    return _perform("scan", prices, settings, None, client)


def outlook(prices: Any = None, *, client: Client | None = None, **settings: Any) -> Result:
    """What to expect from here, as `fairodds outlook` says. `.table("coming")` ranks the coming trades."""
    return _perform("outlook", prices, settings, None, client)


def score(predictions: Any = None, **settings: Any) -> Result:
    """Scores the models in a path or frame, or a `table` of counts, as `fairodds score` does."""
    return _perform("score", predictions, settings, None, None)


def table(prices: Any = None, **settings: Any) -> Any:
    """The cells of `fairodds table`, by `rows` and perhaps `columns`, as a frame with a row for each.

    With `pool=True` they are the cells of the whole list.
    """
    return _perform("table", prices, settings, None, None).table("pooled" if settings.get("pool") else "cells")


def portfolio(book: str | os.PathLike[str], **settings: Any) -> Result:
    """Runs the legs of a book file on one account, as `fairodds portfolio` does."""
    return _perform("portfolio", book, settings, None, None)


def orders(book: str | os.PathLike[str] | None = None, *, floats: bool = False, **settings: Any) -> Any:
    """The orders of a book or a rule, as `fairodds orders` lists them, in a pandas frame."""
    return frame_of(_listing("orders", "", book, settings), "pandas", floats=floats)


def track(book: str | os.PathLike[str], **settings: Any) -> Result:
    """Each leg against its promise `since` a date, as `fairodds track` says. `fills` and `account` may be frames."""
    return _perform("track", book, settings, None, None)


def dates(rule: str, **settings: Any) -> list[datetime.date]:
    """The days that a rule matches on a schedule, as `fairodds dates` lists them."""
    return [datetime.date.fromisoformat(line) for line in _listing("dates", rule, None, settings).decode().split()]


def inspect(prices: Any = None, **settings: Any) -> dict[str, Any]:
    """How the prices are read and what looks wrong, under the keys of `fairodds inspect --json`."""
    return dict(json.loads(_listing("inspect", "", prices, settings)))


def verify(result: str | os.PathLike[str], **settings: Any) -> str:
    """Runs a saved study again, as `fairodds verify` does. It says what agreed, or raises `DataError`."""
    return _listing("verify", os.fspath(result), None, settings).decode()


def _listing(command: str, operand: str, data: Any, settings: dict[str, Any]) -> bytes:
    sources = [_arguments.source(name, member, dated=True) for name, member in _arguments.members(data)]
    listed, doubts = _native.listing(command, operand, sources, *_arguments.flags(settings))
    for doubt in [] if settings.get("quiet") else doubts:
        warnings.warn(doubt, DataWarning, stacklevel=3)
    return listed


def _perform(
    command: str, data: Any, settings: dict[str, Any], factory: Callable[[], Strategy] | None, client: Client | None
) -> Result:
    members = _arguments.members(data)
    own = (getattr(getattr(factory, "func", factory), "__name__", "strategy"), factory) if factory else None
    cluster = Cluster(client, factory)
    study = _native.perform(
        command,
        [_arguments.source(name, member, dated=command != "score") for name, member in members],
        *_arguments.flags(settings),
        own,
        None if client is None else (cluster, cluster.width()),
    )
    result = Result(study, polars=any(library_of(member) == "polars" for _, member in members))
    doubts = [] if settings.get("quiet") else result.warnings
    if len(doubts) > _MOST_WARNINGS:
        doubts = [*doubts[:_MOST_WARNINGS], f"{len(doubts) - _MOST_WARNINGS} more are in the result's `warnings`."]
    for doubt in doubts:
        warnings.warn(doubt, DataWarning, stacklevel=3)
    return result
