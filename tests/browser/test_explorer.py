"""Drives the seasonal explorer, and compares it with result.json and with the command that it shows."""

import csv
import json
import shlex
import subprocess
from pathlib import Path

import pytest

PRICES = Path(__file__).parents[2] / "data/simulated-corn"


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    flags = ["--futures", "--universe", "windows", "--permutations", "999", "--quiet", "--out", folder]
    subprocess.run(["fairodds", "scan", PRICES, *flags], check=True)
    return folder


@pytest.fixture
def explorer(report, page):
    page.goto((report / "index.html").as_uri())
    return page


def shown(page):
    return tuple(word.removeprefix("--") for word in page.locator("#command").inner_text().split()[-2:])


def assert_agrees(page, report):
    side, rule = shown(page)
    with open(report / "rules.csv") as file:
        row = next(row for row in csv.DictReader(file) if row["rule"] == rule)
    assert row["side"] == side
    assert float(page.locator("#p").inner_text()[4:]) == pytest.approx(float(row["p_adjusted"]), abs=0.0051)
    assert float(page.locator("#t").inner_text()[4:]) == pytest.approx(float(row["t"]), abs=0.0051)
    dollars = page.locator("#outlook").inner_text().replace("$", "").replace(",", "")
    assert float(dollars) == pytest.approx(float(row["outlook_yearly_net"]), abs=0.51)


def test_it_opens_on_the_best_window(report, explorer):
    best = json.loads((report / "result.json").read_text())["results"][0]["rules"][0]
    assert shown(explorer) == (best["side"], best["rule"])
    assert_agrees(explorer, report)
    assert (report / "index.html").stat().st_size < 3e6


def test_typed_dates_give_what_their_command_gives(report, explorer):
    explorer.locator("#entry").fill("3-10")
    assert "days apart" in explorer.locator("#refusal").inner_text()
    explorer.locator("#exit").fill("04-20")
    assert shown(explorer)[1] == "between:03-10..04-20"
    assert_agrees(explorer, report)

    command = [*shlex.split(explorer.locator("#command").inner_text()), "--spread", "0", "--json", "--no-report"]
    sheet = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["results"][0]["detail"]["sheet"]
    nets = [float(trade["net"]) for trade in sheet]
    assert explorer.locator("#wins").inner_text() == f"{sum(net > 0 for net in nets)} of {len(nets)}"
    assert float(explorer.locator("#mean").inner_text()[:-1]) == pytest.approx(sum(nets) / len(nets) / 100, abs=0.01)
    assert explorer.locator("#bars div").count() == len(nets)


def test_dragging_and_the_keyboard(report, explorer):
    year = explorer.locator("#year")
    year.scroll_into_view_if_needed()
    box = year.bounding_box()

    def day(number):
        return box["x"] + 46 + (box["width"] - 46) * (number + 0.5) / 365, box["y"] + 100

    explorer.mouse.move(*day(100))
    explorer.mouse.down()
    explorer.mouse.move(*day(140), steps=3)
    explorer.mouse.up()
    entry, leave = (explorer.locator(name).input_value() for name in ("#entry", "#exit"))
    # A pixel is about a day.
    assert entry in ("04-10", "04-11", "04-12") and leave in ("05-20", "05-21", "05-22")
    assert_agrees(explorer, report)

    year.press("ArrowRight")
    year.press("ArrowUp")
    assert shown(explorer)[1] == f"between:04-{int(entry[3:]) + 1}..05-{int(leave[3:]) + 2}"
    assert_agrees(explorer, report)


def test_touch(report, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("its protocol has no taps")
    page = browser.new_page(viewport={"width": 400, "height": 800}, has_touch=True)
    page.goto((report / "index.html").as_uri())
    page.locator("#map").tap(position={"x": 60, "y": 250})
    assert shown(page)[1].startswith("between:01-")
    assert_agrees(page, report)
