//! Every measure that applies to one model.

use super::{
    Settings,
    curve::{Curve, thinned},
    setup::required,
};
use crate::{
    Result,
    load::Mark,
    market::Money,
    score::{ClassScores, Confusion, Hull, Mix, ProbabilityScores, Ranking, RegressionScores, TableScores},
    words::{excerpt, some_of},
};
use rust_decimal::Decimal;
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

/// The figures of a [`Ranking`] at the study's settings.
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

pub struct Scoring {
    pub threshold: f64,
    pub weight: f64,
    pub costs: (f64, f64),
    pub prevalence: Option<f64>,
    pub max_fallout: Option<f64>,
    pub at_recall: f64,
    pub at_correct: usize,
    pub predictors: usize,
    pub payoff: Option<Vec<Vec<Decimal>>>,
    pub detailed: bool,
}

impl Scoring {
    pub fn new(settings: &Settings) -> Result<Self> {
        let share = |name| settings.number(name, 0.0..=1.0, "from 0 to 1");
        let cost = |name| required(settings.number(name, 1e-12..1e15, "above 0"));
        let amounts = |text: &str| {
            text.trim_end_matches(';')
                .split(';')
                .map(|row| row.split(',').map(|cell| Mark::Point.parse(cell.trim())).collect())
                .collect()
        };
        Ok(Self {
            threshold: required(share("threshold"))?,
            weight: required(share("weight"))?,
            costs: (cost("false-alarm-cost")?, cost("miss-cost")?),
            prevalence: share("prevalence")?,
            max_fallout: share("max-fallout")?,
            at_recall: required(share("at-recall"))?,
            at_correct: required(settings.number("at-correct", 1.., "1 or more"))?,
            predictors: required(settings.number("predictors", .., "a whole number"))?,
            payoff: settings.read("payoff", "a table of amounts such as '5,-1;0,0'", amounts)?,
            detailed: true,
        })
    }

    /// The cheapest point, or the mix at the cap on fallout if that point lies past it.
    pub fn best(&self, hull: &Hull, prevalence: f64) -> Mix {
        let corner = hull.best(self.costs.0, self.costs.1, self.prevalence.unwrap_or(prevalence));
        self.max_fallout.filter(|&cap| corner.fallout > cap).and_then(|cap| hull.mix(cap)).unwrap_or(Mix::only(corner))
    }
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

    fn note(&mut self, applies: bool, note: &str) {
        self.notes.extend(applies.then(|| note.to_owned()));
    }

    pub(crate) fn add_table(&mut self, table: Confusion, labels: Vec<String>, scoring: &Scoring) -> Result<()> {
        let each = |scores: fn(&Confusion, usize, f64) -> Option<ClassScores>| -> BTreeMap<_, _> {
            labels
                .iter()
                .enumerate()
                .filter_map(|(class, label)| Some((label.clone(), scores(&table, class, scoring.weight)?)))
                .collect()
        };
        (self.classes, self.classes_by_chance, self.overall) =
            (each(Confusion::class), each(Confusion::class_by_chance), table.scores());
        self.cases = table.counts().iter().flatten().sum();
        if let Some(payoff) = &scoring.payoff {
            if payoff.len() != labels.len() || payoff.iter().any(|row| row.len() != labels.len()) {
                return Err(bad_usage!(
                    "--payoff needs {0} rows of {0} amounts, for the classes {1} in that order",
                    labels.len(),
                    some_of(&labels, 10)
                ));
            }
            let worth = table
                .counts()
                .iter()
                .flatten()
                .zip(payoff.iter().flatten())
                .map(|(&count, &amount)| Money::product(count.into(), amount));
            self.dollars = Some(Money::total(worth.collect::<Result<Vec<_>>>()?)?);
        }
        self.note(
            self.overall.informedness.is_none(),
            "Only one class occurs, so there are no odds: informedness, the correlation and the tests are undefined.",
        );
        self.note(
            self.overall.markedness.is_none(),
            "Only one class is ever called, so markedness, the correlation and the tests are undefined.",
        );
        let lacking = |figure: fn(&ClassScores) -> Option<f64>| {
            self.classes
                .iter()
                .filter(|class| figure(class.1).is_none())
                .map(|class| format!("`{}`", excerpt(class.0)))
                .collect::<Vec<_>>()
        };
        let (absent, uncalled) = (lacking(|class| class.recall), lacking(|class| class.precision));
        self.note(
            !absent.is_empty(),
            &format!("Recall is undefined for a class that never occurs: {}.", some_of(&absent, 5)),
        );
        self.note(
            !uncalled.is_empty(),
            &format!("Precision is undefined for a class that is never called: {}.", some_of(&uncalled, 5)),
        );
        (self.table, self.labels) = (Some(table), labels);
        Ok(())
    }

    /// `labels` names the positive class and the rest.
    pub(crate) fn add_probabilities(
        &mut self,
        positive: &[bool],
        probabilities: &[f64],
        labels: [String; 2],
        scoring: &Scoring,
    ) -> Result<Ranking> {
        self.probabilities = ProbabilityScores::new(positive, probabilities)?;
        self.note(
            self.probabilities.log_loss.is_none(),
            "Log loss is undefined: something happened that was given a probability of exactly 0.",
        );
        let ranking = Ranking::new(positive, probabilities)?;
        let cut = ranking.cuts[ranking.cuts.partition_point(|cut| cut.threshold >= scoring.threshold) - 1];
        let counts =
            [[cut.hits, cut.false_alarms], [ranking.positives - cut.hits, ranking.negatives - cut.false_alarms]];
        self.add_table(
            Confusion::new(counts.map(|row| row.map(|count| count as u64).into()).into())?,
            labels.into(),
            scoring,
        )?;
        self.add_ranking(&ranking, scoring);
        Ok(ranking)
    }

    pub(crate) fn add_ranking(&mut self, ranking: &Ranking, scoring: &Scoring) {
        let (hull, cases) = (Hull::new([ranking]), ranking.positives + ranking.negatives);
        let by_tenth = |figure: fn(&Ranking, f64) -> Option<f64>| {
            (1..=10).filter_map(|tenths| figure(ranking, f64::from(tenths) / 10.0)).collect()
        };
        self.cases = cases as u64;
        self.ranked = RankedScores {
            prevalence: Some(ranking.positives / cases),
            auc: ranking.auc(),
            auc_p: ranking.auc_p(),
            ks: ranking.ks(),
            average_precision: ranking.average_precision(),
            interpolated_precision: ranking.interpolated_precision(scoring.at_recall),
            precision_at_correct: ranking.precision_at(scoring.at_correct),
            r_precision: ranking.r_precision(),
            gain: by_tenth(Ranking::gain),
            lift: by_tenth(Ranking::lift),
            best: hull.as_ref().map(|hull| scoring.best(hull, ranking.positives / cases)),
            hull,
        };
        self.note(
            !ranking.has_both_classes(),
            "AUC, KS and the ROC curve are undefined without both positive and negative cases.",
        );
        self.note(
            self.ranked.auc.is_some() && self.ranked.auc_p.is_none(),
            "The AUC has no p-value, because every case has the same score.",
        );
        self.note(
            self.ranked.precision_at_correct.is_none(),
            &format!(
                "Precision at {0} correct is undefined: there are fewer than {0} positive cases.",
                scoring.at_correct
            ),
        );
        let by_threshold = |rate: fn((f64, f64)) -> f64| {
            thinned(ranking.cuts.iter().zip(ranking.roc()).skip(1).map(|(cut, point)| (cut.threshold, rate(point))))
        };
        self.curves = (scoring.detailed && ranking.has_both_classes()).then(|| Curves {
            roc: thinned(ranking.roc()),
            precision_recall: thinned(ranking.precision_recall()),
            recall: by_threshold(|(_, recall)| recall),
            fallout: by_threshold(|(fallout, _)| fallout),
            informedness: thinned(ranking.informedness_by_threshold()),
        });
    }

    pub(crate) fn add_forecasts(&mut self, actual: &[f64], forecasts: &[f64], scoring: &Scoring) -> Result<()> {
        self.forecasts = RegressionScores::new(actual, forecasts, scoring.predictors)?;
        self.cases = self.cases.max(actual.len() as u64);
        self.note(self.forecasts.r2.is_none(), "R-squared is undefined, because the actual values are all alike.");
        self.note(
            self.forecasts.r2.is_some() && self.forecasts.adjusted_r2.is_none(),
            "Adjusted R-squared is undefined: there are too few cases for so many predictors.",
        );
        Ok(())
    }
}
