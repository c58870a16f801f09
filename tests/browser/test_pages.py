"""Opens each kind of report in Chromium. It needs `chromium` and `fairodds` on the PATH, and the package playwright."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

DATA = Path(__file__).parents[2] / "data"
MARKUP = "<img src=x onerror=alert(1)>" + "W" * 60
STUDIES = {
    "run": ["run", DATA / "wti.csv", "--short", "mon"],
    "learner": ["run", DATA / "wti.csv", "--strategy", "learn-dow", "--flat-band", "10bp"],
    "runs": ["run", DATA / "euro", "odd.csv", "--strategy", "turn-of-month"],
    "scan": ["scan", DATA / "wti.csv", "--walk-forward", "--pick", "3"],
    "scans": ["scan", DATA / "euro", "odd.csv", "--holdout", "2015-01-01", "--pick", "2"],
    "table": ["score", "--table", "50,10,5;8,20,7;2,10,8"],
    "models": ["score", "models.csv", "--actual", "y", "--probability", MARKUP, "--probability", "b"],
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    (folder / "odd.csv").write_text(
        "symbol,date,close\n" + "".join(f"{MARKUP},{row}\n" for row in (DATA / "wti.csv").read_text().split()[1:])
    )
    (folder / "models.csv").write_text(f"y,{MARKUP},b\n1,.9,.4\n0,.3,.2\n1,.4,.8\n0,.6,.1\n")
    for name, arguments in STUDIES.items():
        subprocess.run(["fairodds", *arguments, "--quiet", "--out", name], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def browser():
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        # Chromium's sandbox does not start as root.
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags, chromium_sandbox=os.geteuid() != 0
        )


@pytest.fixture
def page(browser):
    page, complaints = browser.new_page(viewport={"width": 400, "height": 800}), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))
    yield page
    page.close()
    assert complaints == []


def column(page, number):
    return page.locator(f"table.interactive >> nth=0 >> tbody tr:visible td:nth-child({number})").all_inner_texts()


@pytest.mark.parametrize("name", STUDIES)
def test_a_page_is_self_contained_and_fits_a_phone(reports, page, name):
    for file in (reports / name).rglob("index.html"):
        page.goto(file.as_uri())
        assert page.locator(".headline").is_visible() and page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        assert page.locator("svg").count() == len(list(file.parent.glob("*.png")))


@pytest.mark.parametrize("name", ["runs", "scan", "scans"])
def test_sorting_and_filtering(reports, page, name):
    page.goto((reports / name / "index.html").as_uri())
    headers = page.locator("table.interactive >> nth=0 >> th")
    net = headers.all_inner_texts().index("Net")
    for falling in (False, True):
        headers.nth(net).click()
        amounts = [float(text.replace("$", "").replace(",", "")) for text in column(page, net + 1)]
        assert len(amounts) > 5 and amounts == sorted(amounts, reverse=falling)
    page.locator("input").first.fill("THU#2" if name == "scan" else "jpy")
    assert [text.split()[0] for text in column(page, 1)] == ["thu#2" if name == "scan" else "EURJPY"]


def test_the_index_links_to_each_symbol_and_back(reports, page):
    page.goto((reports / "runs/index.html").as_uri())
    page.get_by_role("link", name=MARKUP).click()
    assert page.locator("h1").inner_text() == f"{MARKUP}: turn-of-month"
    page.get_by_role("link", name="all symbols").click()
    assert page.locator("h1").inner_text() == "turn-of-month"
