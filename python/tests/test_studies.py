import datetime
import multiprocessing
import re
from decimal import Decimal
from pathlib import Path

import fairodds
import numpy as np
import pandas as pd
import polars as pl
import pytest

USD = "data/euro/EURUSD.csv"


@pytest.mark.parametrize(
    ("study", "arguments"),
    [
        (
            lambda: fairodds.run(USD, short="mon", long=["thu", "fri"], from_=datetime.date(2010, 1, 1), no_clip=True),
            f"run {USD} --short mon --long thu,fri --from 2010-01-01 --no-clip",
        ),
        (
            lambda: fairodds.run("data/euro", strategy="learn-dow", permutations=99, seed=None, quiet=True),
            "run data/euro --strategy learn-dow --permutations 99",
        ),
        (
            lambda: fairodds.scan(Path(USD), rule=["{mon..fri}", "tdom={1..5}"], holdout="2015-01-01", pick=2),
            f"scan {USD} --rule {{mon..fri}} --rule tdom={{1..5}} --holdout 2015-01-01 --pick 2",
        ),
        (lambda: fairodds.score(table=[[56, 20], [12, 12]]), "score --table 56,20;12,12"),
    ],
)
def test_python_and_the_command_give_the_same_figures_and_files(study, arguments, command):
    result = study()
    assert result == command(arguments)
    result.save("by-python")
    assert Path("by-python/.fairodds").read_text() == Path("by-command/.fairodds").read_text()


@pytest.mark.parametrize(
    "read",
    [
        pd.read_csv,
        lambda path: pd.read_csv(path, index_col=0, parse_dates=True),
        lambda path: pd.read_csv(path, index_col=0, parse_dates=True)["close"].rename(None).rename_axis(None),
        lambda path: pd.read_csv(path, index_col=0, parse_dates=True).tz_localize("Asia/Tokyo"),
        lambda path: pd.read_csv(path, index_col=0, parse_dates=True).tz_localize("America/Los_Angeles"),
        lambda path: pl.read_csv(path, try_parse_dates=True),
        lambda path: pl.scan_csv(path).with_columns(pl.col("date").str.to_datetime(time_zone="Asia/Tokyo")),
        lambda path: {"USD": path},
    ],
)
def test_a_frame_gives_what_its_file_gives(read):
    (from_frame,), (from_file,) = (fairodds.run(prices, short="mon").results for prices in (read(USD), USD))
    assert all(from_frame[key] == from_file[key] for key in ("scored", "calls", "pnl", "significance"))


def test_tables_are_frames_with_exact_money_and_plain_text():
    prices = pd.read_csv(USD).head(300)
    result = fairodds.run({"000858": prices, "=X": prices, "NA": prices}, short="mon")
    assert list(result.table("symbols")["symbol"]) == ["000858", "=X", "NA"]
    trades = result.table("trades", "=X")
    assert trades["net"].sum() == Decimal(result.results[1]["pnl"]["net"])
    assert trades["exit_date"][0] == pd.Timestamp("1999-01-11")
    with pytest.raises(fairodds.UsageError, match="which symbol"):
        result.table("trades")
    rules = fairodds.scan(pl.read_csv(USD), rule="{mon..fri}").table("rules")
    assert isinstance(rules, pl.DataFrame) and sorted(rules["rule"]) == ["fri", "mon", "thu", "tue", "wed"]


def test_frames_of_predictions_and_calls():
    scored = fairodds.score(pd.DataFrame({"y": [1, 0, 1, 0], "p": [0.9, 0.6, 0.6, 0.1]}), actual="y", probability="p")
    assert scored.table("scores").query("measure == 'auc'")["value"].item() == 0.875
    calls = pd.Series(["short"], pd.to_datetime(["1999-01-06"]))
    result = fairodds.run(USD, calls=calls, units=1, quiet=True)
    assert result == fairodds.run(USD, calls=calls.to_frame("side"), units=1, quiet=True)
    # The rate fell from 1.179 to 1.1743 that day.
    assert result.results[0]["pnl"]["gross"] == "0.0047"


def test_symbols_come_from_a_series_name_or_an_index_level():
    close = pd.read_csv(USD, index_col=0, parse_dates=True)["close"].head(30)
    for prices in ([close.rename("A"), close.rename("B")], pd.concat({"A": close, "B": close})):
        assert [result["symbol"] for result in fairodds.run(prices, short="mon").results] == ["A", "B"]
    calls = pd.Series(1, pd.MultiIndex.from_arrays([close.index[[2, 4, 6]], ["A", "B", "B"]]))
    assert [result["pnl"]["trades"] for result in fairodds.run(prices, calls=calls, quiet=True).results] == [1, 2]


@pytest.mark.parametrize("kind", [list, pd.DatetimeIndex, lambda days: np.array(days, "datetime64[ns]"), pl.Series])
def test_events_may_be_dates(kind):
    result = fairodds.run(USD, long="event:x", events={"x": kind(["2001-03-07", "2002-03-07"])}, quiet=True)
    assert list(result.table("trades")["exit_date"].dt.year) == [2001, 2002]


def test_numpy_values_are_settings_and_a_frame_is_not():
    assert fairodds.score(table=np.array([[56.0, 20], [12, 12]])) == fairodds.score(table="56,20;12,12")
    result = fairodds.run(USD, short="mon", from_=np.datetime64("2016-01-05", "ns"))
    assert result.results[0]["scored"]["first"] == "2016-01-05"
    with pytest.raises(fairodds.UsageError, match="positive first"):
        fairodds.score(table=pd.crosstab([0, 1], [0, 1]))


def test_a_notebook_shows_the_report():
    result = fairodds.run(USD, short="mon")
    assert re.fullmatch(r'<iframe srcdoc="[^"<]*&lt;svg[^"<]*"[^<]*></iframe>', result._repr_html_())
    assert "EURUSD: short mon" in repr(result)


def test_errors_have_the_commands_messages():
    with pytest.raises(fairodds.UsageError, match="Did you mean `spread`"):
        fairodds.run(USD, short="mon", sprad="2bp")
    with pytest.raises(fairodds.DataError, match="cannot read gone.csv"):
        fairodds.run("gone.csv", short="mon")
    with pytest.raises(TypeError, match="cannot read a int"):
        fairodds.run(3, short="mon")
    with pytest.warns(fairodds.DataWarning, match="gone.csv"):
        assert [failure["symbol"] for failure in fairodds.run([USD, "gone.csv"], short="mon").failed] == ["gone"]


def test_the_examples_in_the_manual():
    blocks = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/python.md").read_text(), re.S)
    assert len(blocks) >= 3
    exec("\n".join(blocks), {"__name__": "__main__"})


def save_a_list(folder):
    fairodds.run("data/euro", long="mon", permutations=99).save(folder)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_saves_after_its_parent_has(tmp_path):
    save_a_list(tmp_path / "parent")
    worker = multiprocessing.get_context("fork").Process(target=save_a_list, args=[tmp_path / "child"], daemon=True)
    worker.start()
    worker.join(120)
    assert worker.exitcode == 0
    assert (tmp_path / "child" / "symbols.parquet").read_bytes() == (
        tmp_path / "parent" / "symbols.parquet"
    ).read_bytes()


def test_an_integer_index_of_dates_is_dates():
    prices = pd.Series([100, 101, 103], index=[20240304, 20240305, 20240306])
    assert fairodds.run(prices, long="wed", units=1, spread=0).results[0]["pnl"]["net"] == "2"


def test_event_times_keep_their_zone():
    prices = pd.Series([100, 101, 103], index=pd.bdate_range("2024-03-04", periods=3))
    evening = [pd.Timestamp("2024-03-05 20:00", tz="America/New_York")]
    for times in (evening, pd.DatetimeIndex(evening)):
        result = fairodds.run(prices, long="event:x", events={"x": times}, tz="Asia/Tokyo", units=1, spread=0)
        assert result.results[0]["pnl"]["net"] == "2"
