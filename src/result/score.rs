//! What `score` saves.

use super::curve::Curve;
use crate::{
    market::Money,
    score::{ClassScores, Confusion, Hull, Mix, ProbabilityScores, RegressionScores, TableScores},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One model's scorecard. Measures that do not apply to its kind of prediction are `None`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoreResult {
    /// The model's column, or `table`.
    pub model: String,
    /// How many cases were scored.
    pub cases: u64,
    /// In `score`, the p-value of the model's skill, by Holm's method across the models: that of
    /// the AUC for probabilities, and otherwise of Fisher's test or chi-squared.
    pub p_adjusted: Option<f64>,
    /// The classes, in the order of the table's rows and columns.
    pub labels: Vec<String>,
    /// Calls against outcomes.
    pub table: Option<Confusion>,
    /// The measures of the whole table.
    #[serde(flatten)]
    pub overall: TableScores,
    /// The measures of each class.
    pub classes: BTreeMap<String, ClassScores>,
    /// The same for a guesser with this mix of calls.
    pub classes_by_chance: BTreeMap<String, ClassScores>,
    /// The table's worth at the payoffs given.
    pub dollars: Option<Money>,
    /// The measures of the cases ranked by probability.
    #[serde(flatten)]
    pub ranked: RankedScores,
    /// The measures of the probabilities.
    #[serde(flatten)]
    pub probabilities: ProbabilityScores,
    /// The measures of numeric forecasts.
    #[serde(flatten)]
    pub forecasts: RegressionScores,
    /// Why each measure that applies but is `None` is undefined.
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) curves: Option<Curves>,
}

impl ScoreResult {
    pub(crate) fn named(model: &str) -> Self {
        Self { model: model.to_owned(), ..Self::default() }
    }

    /// From -1 to 1. Probabilities are judged as a ranking, because those of a rare class may be
    /// excellent and never reach the threshold. For plain calls, twice the AUC less one is informedness.
    pub(crate) fn skill(&self) -> Option<f64> {
        self.ranked.auc.map(|auc| 2.0 * auc - 1.0).or(self.overall.informedness)
    }
}

/// The figures of a [`Ranking`](crate::score::Ranking) at the study's settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RankedScores {
    /// The share of positive cases.
    pub prevalence: Option<f64>,
    /// The area under the ROC curve.
    pub auc: Option<f64>,
    /// Its Wilcoxon p-value.
    pub auc_p: Option<f64>,
    /// The Kolmogorov-Smirnov statistic.
    pub ks: Option<f64>,
    /// The mean precision at which the positive cases are reached.
    pub average_precision: Option<f64>,
    /// The best precision at `at-recall` or more.
    pub interpolated_precision: Option<f64>,
    /// The precision on reaching `at-correct` right calls.
    pub precision_at_correct: Option<f64>,
    /// The precision among as many top cases as there are positive ones.
    pub r_precision: Option<f64>,
    /// The share of positives in the top tenth, the top two tenths, and so on.
    pub gain: Vec<f64>,
    /// Each gain over what chance would give.
    pub lift: Vec<f64>,
    /// The ROC convex hull.
    pub hull: Option<Hull>,
    /// The best operating point at the costs given. It is chosen on these same cases.
    pub best: Option<Mix>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curves {
    pub roc: Curve,
    pub precision_recall: Curve,
    /// By threshold.
    pub recall: Curve,
    pub fallout: Curve,
    pub informedness: Curve,
}

/// Several models' ROC hull, and its best point.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Joint {
    pub models: Vec<String>,
    pub hull: Hull,
    pub best: Mix,
}

/// One model against another, on the same cases.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// One model.
    pub first: String,
    /// The other.
    pub second: String,
    /// The measure's key. Less is better for `brier`, `log_loss`, `mse` and `mae`.
    pub measure: String,
    /// The first's figure less the second's.
    pub difference: f64,
    /// Its 95% interval.
    pub interval: Option<(f64, f64)>,
    /// The two-sided p-value.
    pub p: Option<f64>,
    /// The same, by Holm's method across the pairs.
    pub p_adjusted: Option<f64>,
}

impl Comparison {
    /// The better model, and then the worse.
    pub(crate) fn ranked(&self) -> [&str; 2] {
        let is_a_loss = ["brier", "log_loss", "mse", "mae"].contains(&self.measure.as_str());
        if (self.difference < 0.0) == is_a_loss { [&self.first, &self.second] } else { [&self.second, &self.first] }
    }
}
