//! Every measure that applies to one model.

use crate::{
    Result,
    assess::curves::thinned,
    market::Money,
    result::{Curves, RankedScores, ScoreResult},
    score::{ClassScores, Confusion, Hull, Mix, ProbabilityScores, Ranking, RegressionScores},
    settings::{Settings, keys},
    words::{excerpt, some_of},
};
use rust_decimal::Decimal;
use std::collections::BTreeMap;

pub struct Scoring {
    pub threshold: f64,
    pub weight: f64,
    pub false_alarm_cost: f64,
    pub miss_cost: f64,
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
        Ok(Self {
            threshold: settings.get(&keys::THRESHOLD),
            weight: settings.get(&keys::WEIGHT),
            false_alarm_cost: settings.get(&keys::FALSE_ALARM_COST),
            miss_cost: settings.get(&keys::MISS_COST),
            prevalence: settings.get(&keys::PREVALENCE),
            max_fallout: settings.get(&keys::MAX_FALLOUT),
            at_recall: settings.get(&keys::AT_RECALL),
            at_correct: settings.get(&keys::AT_CORRECT),
            predictors: settings.get(&keys::PREDICTORS),
            payoff: settings.get(&keys::PAYOFF),
            detailed: true,
        })
    }

    /// The cheapest point, or the mix at the cap on fallout if that point lies past it.
    pub fn best(&self, hull: &Hull, prevalence: f64) -> Mix {
        let corner = hull.best(self.false_alarm_cost, self.miss_cost, self.prevalence.unwrap_or(prevalence));
        self.max_fallout.filter(|&cap| corner.fallout > cap).and_then(|cap| hull.mix(cap)).unwrap_or(Mix::only(corner))
    }
}

impl ScoreResult {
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
