"""The types of keywords, and their place in a function's signature."""

from __future__ import annotations

import datetime
import inspect
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

from . import _native

Switch: TypeAlias = bool | None
Whole: TypeAlias = int | None
Real: TypeAlias = float | None
Day: TypeAlias = str | datetime.date | Iterable[str | datetime.date] | None
Text: TypeAlias = str | float | Decimal | Iterable[Any] | None
File: TypeAlias = object
"""A path or, where the manual says so, a frame or a list of dates."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def with_keywords(settings: Any) -> Callable[[_Function], _Function]:
    """Shows a command's settings to `help()` and to a notebook, which do not read types as an editor does."""

    def describe(function: _Function) -> _Function:
        signature = inspect.signature(function)
        *own, others = signature.parameters.values()
        keywords = [
            (name, text) for name, text in _native.keywords(function.__name__) if name not in signature.parameters
        ]
        types = settings.__annotations__
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=types.get(name, Text))
            for name, _ in keywords
        ]
        function.__dict__["__signature__"] = signature.replace(parameters=[*own, *added, others])
        lines = [f"    {name}: {text}" for name, text in keywords]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", *lines])
        return function

    return describe
