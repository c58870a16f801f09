import functools
import traceback

import fairodds
import pandas as pd
import pytest

USD = "data/euro/EURUSD.csv"


class LastDay:
    def __init__(self, side):
        self.side = side

    def call(self, day, past):
        return self.side if day.from_end("month") == 1 and day.weekday != 0 else None


def test_a_class_gives_what_the_same_rule_gives():
    (own,) = fairodds.run(USD, strategy=functools.partial(LastDay, "short")).results
    (rule,) = fairodds.run(USD, short="tdom=-1 and not mon").results
    assert (own["strategy"], own["pnl"], own["significance"]) == ("LastDay", rule["pnl"], rule["significance"])


def test_a_strategy_sees_nothing_from_its_entry_on():
    prices = pd.Series([10.0, 11, 12, 13, 14], pd.bdate_range("2020-01-06", periods=5))
    seen = []

    class Spy:
        learnt = None

        def call(self, day, past):
            seen.append((day.date.day, [bar.close for bar in past], self.learnt))
            return fairodds.Call("long", probability=0.75)

        def learn(self, day, outcome):
            self.learnt = (day.date.day, outcome.winner)

    result = fairodds.run(prices, strategy=Spy)
    assert seen == [(7, [], None), (8, [10], None), (9, [10, 11], (7, "long")), (10, [10, 11, 12], (8, "long"))]
    assert result.results[0]["forecasts"]["brier"] == 0.25**2


def test_an_exception_keeps_its_traceback():
    class Broken:
        def call(self, day, past):
            return 1 / len(past)

    with pytest.raises(ZeroDivisionError) as raised:
        fairodds.run("data/euro", strategy=Broken)
    assert traceback.extract_tb(raised.tb)[-1].line == "return 1 / len(past)"


def test_a_wrong_answer_or_an_instance_is_refused():
    with pytest.raises(TypeError, match="1999-01-29 is True"):
        fairodds.run(USD, strategy=lambda: LastDay(True))
    with pytest.raises(TypeError, match="not an instance"):
        fairodds.run(USD, strategy=LastDay("long"))


def test_long_work_releases_the_gil_and_stops_on_ctrl_c(ctrl_c_after):
    # The timer can only fire while the study runs if the GIL is free, and the study would take hours.
    ctrl_c_after(0.5)
    with pytest.raises(KeyboardInterrupt):
        fairodds.scan("data/euro", universe="wide", permutations=10_000_000)
