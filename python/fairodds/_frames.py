"""Data frames to and from Arrow, in which they cross to the compiled part with their types."""

from __future__ import annotations

import importlib
from typing import Any

import pyarrow as pa


def library_of(value: object) -> str | None:
    """`pandas` or `polars`, for a frame of either."""
    roots = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    return next((library for library in ("pandas", "polars") if library in roots), None)


def arrow_of(frame: Any, unnamed: str = "close", *, dated: bool = True) -> bytes:
    """A frame as a file of Arrow. `unnamed` names a series that has no name."""
    library = library_of(frame)
    if library == "polars" and hasattr(frame, "lazy"):
        return bytes(frame.lazy().collect().write_ipc(None).getvalue())
    if library != "pandas" or not hasattr(frame, "to_csv"):
        raise TypeError(
            f"cannot read a {type(frame).__name__}. Give a path, a pandas or polars frame, or a dict of them"
        )
    table, file = _table_of(frame, unnamed, dated), pa.BufferOutputStream()
    with pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)
    return bytes(file.getvalue().to_pybytes())


def _table_of(frame: Any, unnamed: str, dated: bool) -> Any:
    """The index comes first, unless it only numbers the rows."""
    has_row_numbers = frame.index.name is None and frame.index.dtype.kind in "iu"
    if frame.ndim == 1:
        frame = frame.to_frame(frame.name if isinstance(frame.name, str) else unnamed)
    columns = [(str(name), frame.iloc[:, place]) for place, name in enumerate(frame.columns)]
    if not has_row_numbers or (dated and _index_holds_dates(frame)):
        levels = enumerate(_level_names(frame.index))
        columns = [(name, frame.index.get_level_values(level)) for level, name in levels] + columns

    # Arrow's readers want each name once, and blanks around a name mean nothing.
    names: dict[str, None] = {}
    for name, _ in columns:
        while name in names:
            name += " "
        names[name] = None
    return pa.table([_array_of(values) for _, values in columns], names=list(names))


def _array_of(values: Any) -> Any:
    if str(values.dtype).startswith("period"):
        values = values.array.to_timestamp(how="end").normalize()
    # Arrow gives a column one zone, and each of these may have an offset of its own.
    is_of_moments = values.dtype == object and any(getattr(value, "tzinfo", None) for value in values[:10])
    if not is_of_moments:
        try:
            return pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError):
            pass
    return pa.array([None if missing else str(value) for value, missing in zip(values, values.isna(), strict=True)])


def _index_holds_dates(frame: Any) -> bool:
    """Numbers such as 20240304 are dates, unless a column has those."""
    names = [str(name).lower() for name in frame.columns]
    return bool(len(frame) and frame.index.min() >= 10_000) and not any("date" in n or "time" in n for n in names)


def _level_names(index: Any) -> list[str]:
    """`pd.concat` of a dict leaves the level of symbols unnamed."""
    if index.nlevels != 2:
        return ["" if name is None else str(name) for name in index.names]
    dated = [level.inferred_type in ("date", "datetime", "datetime64", "period") for level in index.levels]
    names = []
    for level, is_dated in zip(index.levels, dated, strict=True):
        holds_symbols = level.inferred_type != "time" and any(dated) and not is_dated
        names.append(str(level.name) if level.name is not None else "symbol" if holds_symbols else "")
    return names


def frame_of(arrow: bytes, library: str, *, floats: bool) -> Any:
    """A file of Arrow as a frame. Money is decimal, unless `floats`."""
    table = pa.ipc.open_file(arrow).read_all()
    money = [field.name for field in table.schema if floats and pa.types.is_decimal(field.type)]
    if library == "polars":
        polars = importlib.import_module("polars")
        return polars.from_arrow(table).cast(dict.fromkeys(money, polars.Float64))
    dates = [field.name for field in table.schema if pa.types.is_date(field.type)]
    return table.to_pandas(date_as_object=False).astype(
        dict.fromkeys(dates, "datetime64[s]") | dict.fromkeys(money, float)
    )
