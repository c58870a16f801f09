"""The names of the first release, which every later one keeps."""

import inspect

import fairodds

MEMBERS = {
    "Bar": "date open close",
    "Call": "",
    "DataError": "",
    "DataWarning": "",
    "Error": "",
    "History": "last_return round_trip_cost __len__ __getitem__",
    "Outcome": "total_return winner",
    "Result": "results failed warnings table to_json to_html save _repr_html_ __getitem__",
    "Strategy": "call",
    "TradingDay": "date weekday after_holiday before_holiday from_start from_end",
    "UsageError": "",
}
# Those after the star can only be given by name.
PARAMETERS = {
    fairodds.run: "prices * strategy calls client settings",
    fairodds.scan: "prices * client settings",
    fairodds.score: "predictions * settings",
    fairodds.Call: "side probability expected_return",
    fairodds.Result.table: "self name symbol",
    fairodds.Result.save: "self folder",
}


def test_every_released_name_is_there():
    assert {*MEMBERS, "run", "scan", "score"} <= set(fairodds.__all__) and fairodds.__version__
    for name, members in MEMBERS.items():
        assert set(members.split()) <= set(dir(getattr(fairodds, name)))
    assert issubclass(fairodds.UsageError, ValueError) and issubclass(fairodds.DataError, fairodds.Error)


def test_every_released_parameter_keeps_its_place():
    for function, released in PARAMETERS.items():
        placed, _, named = (part.split() for part in released.partition("*"))
        today = inspect.signature(function).parameters
        assert list(today)[: len(placed)] == placed and set(named) <= set(today)
