import os
import shutil
import signal
import traceback
from pathlib import Path

import fairodds
import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def prices():
    """Six good files and a corrupt one, by a path that means nothing to the workers."""
    shutil.copytree("data/euro", "list")
    Path("list/BAD.csv").write_text("date,close\n2020-01-06,1\n2020-01-07,oops\n")
    return "list"


def test_a_cluster_gives_what_one_machine_gives(client, prices):
    for study, settings in [
        (fairodds.run, {"long": "tdom=-1..3", "pool": True}),
        (fairodds.scan, {"holdout": "2015-01-01", "pick": 2}),
        (fairodds.scan, {"rule": "{mon..fri}", "pool": True, "test": "plain"}),
        (fairodds.outlook, {"ahead": 14}),
    ]:
        here, there = (study(prices, client=where, quiet=True, **settings) for where in (None, client))
        assert there == here and [failure["symbol"] for failure in there.failed] == ["BAD"]
        here.save("here")
        there.save("there")
        assert Path("there/.fairodds").read_text() == Path("here/.fairodds").read_text()


def test_the_command_takes_a_scheduler(client, prices, command):
    study = f"run {prices} --short mon"
    executed = sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert command(f"{study} --scheduler {client.scheduler.address}", status=1) == command(study, status=1)
    assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) == executed + 6


def test_a_worker_killed_midway_changes_nothing(client, prices, tmp_path):
    marker, own_process = tmp_path / "killed", os.getpid()

    class DiesOnce:
        def call(self, day, past):
            if len(past) == 3_000 and os.getpid() != own_process and not marker.exists():
                marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return "short" if day.weekday == 0 else None

    here, there = (fairodds.run(prices, strategy=DiesOnce, client=where, quiet=True) for where in (None, client))
    assert marker.exists() and there == here and len(there.results) == 6


def test_only_the_symbol_that_kills_its_workers_fails(prices):
    class DiesOnYen:
        def call(self, day, past):
            if len(past) and past[-1].close > 100:
                os.kill(os.getpid(), signal.SIGKILL)

    # One worker has every job, so Dask holds each of its deaths against several.
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"allowed_failures": 0}}
    with LocalCluster(n_workers=1, threads_per_worker=3, **options) as cluster, Client(cluster) as client:
        result = fairodds.run("data/euro", strategy=DiesOnYen, client=client, quiet=True)
    assert [failure["symbol"] for failure in result.failed] == ["EURJPY"] and len(result.results) == 5
    assert "a worker was lost" in result.failed[0]["error"]


def test_an_exception_on_a_worker_keeps_its_traceback(client):
    class Broken:
        def call(self, day, past):
            raise LookupError("mine")

    with pytest.raises(LookupError, match="mine") as raised:
        fairodds.run("data/euro", strategy=Broken, client=client)
    assert traceback.extract_tb(raised.tb)[-1].name == "call"


def test_ctrl_c_ends_the_wait_for_a_cluster(ctrl_c_after):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as idle, Client(idle) as client:
        ctrl_c_after(1)
        with pytest.raises(KeyboardInterrupt):
            fairodds.run("data/euro", short="mon", client=client)
