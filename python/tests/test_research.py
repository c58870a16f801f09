"""Controls and comparisons of models, against statsmodels and plain NumPy."""

import fairodds
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar

AS_PAPERS = {"test": "plain", "no_clip": True, "exchange": "none", "quiet": True}


def closes(name):
    return pd.read_csv(f"data/euro/EUR{name}.csv", index_col=0, parse_dates=True)["close"]


@pytest.mark.parametrize("against", ["days", "zero"])
def test_controls_agree_with_statsmodels(against):
    returns = closes("USD").pct_change()
    factors = pd.DataFrame({name: closes(name).pct_change() for name in ("JPY", "GBP")}).dropna()
    days = returns.index
    design = pd.DataFrame({"calls": days.day <= 5, "mon": days.day_of_week == 0, "return(1)": returns.shift(2)})
    design = design.join(factors).dropna().astype(float)
    blocks = {"groups": np.arange(len(design)) // 10, "use_correction": False}
    fit = sm.OLS(returns[design.index], design.assign(constant=1.0) if against == "days" else design)
    fit = fit.fit(cov_type="cluster", cov_kwds=blocks)

    settings = {"control": ["mon", "return(1)"], "factors": factors, "against": against, **AS_PAPERS}
    run = fairodds.run(closes("USD"), long="dom=1..5", **settings).results[0]
    assert run["scored"]["days"] == len(design)
    assert run["significance"]["returns"]["effect"] == pytest.approx(fit.params["calls"], rel=1e-6)
    assert [control["name"] for control in run["controls"]] == ["mon", "return(1)", "JPY", "GBP"]
    for control in run["controls"]:
        assert control["coefficient"] == pytest.approx(fit.params[control["name"]], rel=1e-6)
        assert control["error"] == pytest.approx(fit.bse[control["name"]], rel=1e-3)


def test_a_factor_is_compounded_over_a_day_that_the_symbol_lacks():
    prices = closes("USD")
    thinned = prices[prices.index.day != 17]
    run = fairodds.run(thinned, long="mon", factors=prices.pct_change().dropna().rename("itself"), **AS_PAPERS)
    assert run.results[0]["controls"][0]["coefficient"] == pytest.approx(1, abs=1e-9)


def test_a_pooled_table_is_a_frame_of_the_whole_list():
    table = fairodds.table("data/euro", rows="weekday", pool=True, split="2012-01-01", quiet=True)
    assert list(table["symbols"]) == [6] * 10
    assert list(table["change"][5:]) == pytest.approx(table["effect"][5:].to_numpy() - table["effect"][:5].to_numpy())


@pytest.fixture
def cases():
    random = np.random.default_rng(1)
    truth = random.normal(size=400)
    first, second = truth + random.normal(size=400), truth + 1.5 * random.normal(size=400)
    slow = pd.Series(random.normal(size=400)).ewm(alpha=0.2).mean() * 3
    probabilities = {"p": stats.norm.cdf(first / 2).round(2), "q": stats.norm.cdf(second / 2).round(2).clip(0.01, 0.99)}
    return pd.DataFrame({"y": (truth > 0.3) * 1, "x": truth, "f": first, "g": truth + slow, **probabilities})


def comparisons(cases, **settings):
    return {pair["measure"]: pair for pair in fairodds.score(cases, **settings)["comparisons"]}


def test_classifiers_against_each_other(cases):
    found = comparisons(cases, actual="y", probability=["p", "q"])
    positive, calls = cases["y"].to_numpy() == 1, (cases[["p", "q"]] >= 0.5).to_numpy()
    right = calls == positive[:, None]
    assert found["accuracy"]["difference"] == pytest.approx(right[:, 0].mean() - right[:, 1].mean())
    assert found["accuracy"]["p"] == pytest.approx(mcnemar(pd.crosstab(right[:, 0], right[:, 1])).pvalue)

    def wins(name):
        return (np.sign(np.subtract.outer(cases[name][positive].to_numpy(), cases[name][~positive].to_numpy())) + 1) / 2

    gaps = wins("p") - wins("q")
    error = np.hypot(stats.sem(gaps.mean(axis=0)), stats.sem(gaps.mean(axis=1)))
    assert found["auc"]["difference"] == pytest.approx(gaps.mean())
    assert found["auc"]["p"] == pytest.approx(2 * stats.norm.sf(abs(gaps.mean()) / error))

    def informedness_gap(rows):
        each = calls[rows][positive[rows]].mean(axis=0) - calls[rows][~positive[rows]].mean(axis=0)
        return each[0] - each[1]

    resampled = [informedness_gap(rows) for rows in np.random.default_rng(1).integers(400, size=(4_000, 400))]
    low, high = found["informedness"]["interval"]
    assert found["informedness"]["difference"] == pytest.approx(informedness_gap(np.arange(400)))
    assert (high - low) / 2 == pytest.approx(1.966 * np.std(resampled), rel=0.06)


def test_forecasts_against_each_other(cases):
    found = comparisons(cases, actual="x", forecast=["f", "g"])["mse"]
    gaps = sm.OLS((cases["f"] - cases["x"]) ** 2 - (cases["g"] - cases["x"]) ** 2, np.ones(400))
    fit = gaps.fit(cov_type="HAC", cov_kwds={"maxlags": 5, "use_correction": True}, use_t=True)
    assert fit.bse.iloc[0] > gaps.fit().bse.iloc[0]
    assert (found["difference"], found["p"]) == pytest.approx((fit.params.iloc[0], fit.pvalues.iloc[0]))


def test_a_saved_result_verifies(tmp_path):
    fairodds.run("data/euro/EURUSD.csv", long="mon", quiet=True).save("report")
    assert fairodds.verify("report").startswith("Verified")
    fairodds.run(closes("USD"), long="mon", quiet=True).save("framed")
    with pytest.raises(fairodds.DataError, match="frames"):
        fairodds.verify("framed")
