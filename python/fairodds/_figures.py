"""A result's figures as typed attributes. Each is still a dict with the keys of the JSON."""

from __future__ import annotations

import datetime
import functools
import typing
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

Verdict = Literal["edge", "unprofitable", "backwards", "no evidence", "untested", "too few trades"]
Side = Literal["long", "short"]


class Figures(dict[str, Any]):
    """By attribute, money is a `Decimal` and a day is a `date`. By key, both are text."""

    # Hidden from type checkers, so that they catch a misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in self and name not in _types(type(self)):
                raise AttributeError(f"there is no figure `{name}` here. There are {', '.join(self)}")
            return typed(self.get(name), _types(type(self)).get(name))

    def __dir__(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        figures = self.flat()
        width = max(map(len, figures), default=0)
        return "\n".join(
            f"{name:{width}}  {f'{value:.6g}' if isinstance(value, float) else value}"
            for name, value in figures.items()
        )

    def flat(self) -> dict[str, Any]:
        """Each single figure, under a name such as `pnl.net`. Lists and what only charts need are left out."""
        figures: dict[str, Any] = {}
        for name in self:
            value = typed(self[name], _types(type(self)).get(name))
            if isinstance(value, Figures) and name not in ("detail", "three_class", "data", "description"):
                figures |= {f"{name}.{inner}": figure for inner, figure in value.flat().items()}
            elif not isinstance(value, list | dict):
                figures[name] = value
        return figures


@functools.cache
def _types(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def typed(value: Any, kind: Any) -> Any:
    """A value of the JSON as its declared type."""
    options = [kind, *typing.get_args(kind)]
    if isinstance(value, dict):
        classes = [option for option in options if isinstance(option, type) and issubclass(option, Figures)]
        return (classes[0] if classes else Figures)(value)
    if isinstance(value, list):
        return [typed(item, options[-1] if typing.get_origin(kind) is list else None) for item in value]
    if isinstance(value, str) and Decimal in options:
        return Decimal(value)
    if isinstance(value, str) and datetime.date in options:
        return datetime.date.fromisoformat(value)
    return value


class Span(Figures):
    days: int
    first: datetime.date
    last: datetime.date


class Pnl(Figures):
    trades: int
    gross: Decimal
    costs: Decimal
    net: Decimal
    net_interval: list[float] | None
    interest: Decimal | None
    carry: Decimal | None
    roll_costs: Decimal | None
    max_drawdown: Decimal
    max_drawdown_share: float
    capital_needed: Decimal | None
    sharpe: float | None
    sortino: float | None
    yearly_return: float | None
    volatility: float | None
    hit_rate: float | None
    profit_factor: float | None
    break_even_bp: float | None
    time_in_market: float


class Bookmaker(Figures):
    informedness: float | None
    edge_per_bet: float | None
    coverage: float | None


class Significance(Figures):
    t: float | None
    p: float | None
    effect: float | None
    interval: list[float] | None


class Evidence(Figures):
    returns: Significance
    informedness: Significance


class Outlook(Figures):
    effect: float
    interval: list[float]
    yearly_net: Decimal | None


class IfSearched(Figures):
    rules: int
    p: float


class Period(Span):
    trades: int
    net: Decimal
    t: float
    p: float
    effect: float | None
    status: Literal["holds", "faded", "unclear"] | None


class Rule(Figures):
    """One rule of a scan."""

    rule: str
    side: Side
    verdict: Verdict
    t: float
    p: float
    p_adjusted: float
    effect: float | None
    trades: int
    net: Decimal
    outlook: Outlook | None
    recent: Period | None


class Leg(Figures):
    name: str
    scored: Span
    trades: int
    gross: Decimal
    costs: Decimal
    net: Decimal
    bookmaker: Bookmaker
    significance: Evidence
    if_searched: IfSearched | None
    outlook: Outlook | None


class Pooled(Figures):
    """A list's symbols, tested together. A scan's has `rules` and `survivors` in place of one verdict."""

    symbols: int
    verdict: Verdict
    t: float
    p: float
    effect: float | None
    agreeing: int
    net: Decimal
    recent: Period | None
    survivors: int
    rules: list[Rule]


class Attributes:
    """What one symbol's or one book's result may have. A scan has `rules`, and a book has `legs`."""

    symbol: str
    verdict: Verdict
    scored: Span
    pnl: Pnl
    buy_and_hold: Pnl | None
    bookmaker: Bookmaker
    significance: Evidence
    if_searched: IfSearched | None
    outlook: Outlook | None
    recent: Period | None
    rules_tried: int
    survivors: int
    rules: list[Rule]
    legs: list[Leg]
    notes: list[str]


class OneResult(Figures, Attributes):
    """The figures of one symbol, model or book."""
