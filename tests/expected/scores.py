"""Writes scores.json: seeded cases with ties and lopsided classes, scored by scikit-learn and SciPy.

Run it with `pip install scikit-learn && python tests/expected/scores.py`.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from sklearn import metrics


def table_scores(actual: np.ndarray, called: np.ndarray) -> dict[str, float]:
    table = metrics.confusion_matrix(actual, called).T
    chi = stats.chi2_contingency(table, correction=False)
    likelihood = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
    information = metrics.mutual_info_score(actual, called) / np.log(2)
    scores = {
        "/accuracy": metrics.accuracy_score(actual, called),
        "/error_rate": metrics.zero_one_loss(actual, called),
        "/kappa": metrics.cohen_kappa_score(actual, called),
        "/mcc": metrics.matthews_corrcoef(actual, called),
        "/mutual_information": information,
        "/conditional_entropy": stats.entropy(table.sum(axis=0), base=2) - information,
        "/chi_squared/value": chi.statistic,
        "/chi_squared/p": chi.pvalue,
        "/g_squared/value": likelihood.statistic,
        "/g_squared/p": likelihood.pvalue,
        "/informedness": 0.0,
        "/markedness": 0.0,
    }
    for label in np.unique(actual):
        occurs, named = actual == label, called == label
        scores["/informedness"] += named.mean() * metrics.balanced_accuracy_score(occurs, named, adjusted=True)
        scores["/markedness"] += occurs.mean() * metrics.balanced_accuracy_score(named, occurs, adjusted=True)
        scores |= {
            f"/classes/{label}/recall": metrics.recall_score(occurs, named),
            f"/classes/{label}/precision": metrics.precision_score(occurs, named),
            f"/classes/{label}/f1": metrics.f1_score(occurs, named),
            f"/classes/{label}/jaccard": metrics.jaccard_score(occurs, named),
            f"/classes/{label}/inverse_recall": metrics.recall_score(~occurs, ~named),
            f"/classes/{label}/inverse_precision": metrics.precision_score(~occurs, ~named),
            # A weight of 0.2 on precision is a beta of 2.
            f"/classes/{label}/harmonic_mean": metrics.fbeta_score(occurs, named, beta=2),
        }
    return scores


def probabilities(seed: int, cases: int, prevalence: float, places: int) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    actual = (random.random(cases) < prevalence).astype(int)
    given = stats.norm.cdf(0.7 * actual + random.normal(-0.4, 0.8, cases)).round(places).clip(0.01, 0.99)
    called, groups = (given >= 0.5).astype(int), (given[actual == 1], given[actual == 0])
    precision, recall, _ = metrics.precision_recall_curve(actual, given)
    expected = table_scores(actual, called) | {
        "/fisher_p": stats.fisher_exact(metrics.confusion_matrix(actual, called)).pvalue,
        "/auc": metrics.roc_auc_score(actual, given),
        "/auc_p": stats.mannwhitneyu(*groups, method="asymptotic").pvalue,
        "/ks": stats.ks_2samp(*groups).statistic,
        "/average_precision": metrics.average_precision_score(actual, given),
        "/interpolated_precision": precision[recall >= 0.5].max(),
        "/log_loss": metrics.log_loss(actual, given),
        "/brier": metrics.brier_score_loss(actual, given),
    }
    return {"kind": "probability", "actual": actual.tolist(), "model": given.tolist(), "expected": expected}


def labels(seed: int, shares: list[float]) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    actual = random.choice(len(shares), 300, p=shares)
    called = np.where(random.random(300) < 0.2, actual, random.choice(len(shares), 300))
    expected = table_scores(actual, called)
    return {"kind": "predicted", "actual": actual.tolist(), "model": called.tolist(), "expected": expected}


def forecasts(seed: int, noise: float) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    actual = random.normal(5, 1, 80).round(3)
    given = (actual + random.normal(0, noise, 80)).round(3)
    expected = {
        "/mae": metrics.mean_absolute_error(actual, given),
        "/mse": metrics.mean_squared_error(actual, given),
        "/rmse": metrics.root_mean_squared_error(actual, given),
        "/r2": metrics.r2_score(actual, given),
        "/adjusted_r2": 1 - (1 - metrics.r2_score(actual, given)) * 79 / 78,
    }
    return {"kind": "forecast", "actual": actual.tolist(), "model": given.tolist(), "expected": expected}


if __name__ == "__main__":
    cases = [
        probabilities(1, 200, 0.5, 1),
        probabilities(2, 400, 0.04, 1),
        probabilities(3, 300, 0.93, 2),
        probabilities(4, 40, 0.3, 6),
        labels(5, [0.85, 0.1, 0.05]),
        labels(6, [0.4, 0.3, 0.15, 0.1, 0.05]),
        forecasts(7, 0.5),
        forecasts(8, 2.0),
    ]
    Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
