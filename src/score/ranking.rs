//! The measures of cases ranked by a score.

use super::stats::{ratio, upper_tail};
use crate::Result;

/// Calling every case that scores `threshold` or more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub threshold: f64,
    pub hits: f64,
    pub false_alarms: f64,
}

impl Cut {
    pub fn called(&self) -> f64 {
        self.hits + self.false_alarms
    }

    pub fn precision(&self) -> f64 {
        self.hits / self.called()
    }
}

/// Cases in order of score, with ties kept together. Building it takes O(n log n), and each measure O(n).
///
/// ```
/// use fairodds::score::Ranking;
///
/// let ranking = Ranking::new(&[true, false, true, false], &[0.9, 0.6, 0.6, 0.1])?;
/// assert_eq!(ranking.auc(), Some(0.875));
/// # Ok::<(), fairodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ranking {
    /// Calling nothing, then one cut for each distinct score, from the highest.
    pub(crate) cuts: Vec<Cut>,
    pub(crate) positives: f64,
    pub(crate) negatives: f64,
}

pub(super) fn check_paired(outcomes: usize, values: &[f64], valid: impl Fn(f64) -> bool, what: &str) -> Result<()> {
    if outcomes != values.len() || outcomes == 0 {
        return Err(bad_data!(
            "there are {outcomes} outcomes and {} predictions. Give one of each for every case, and at least one case",
            values.len()
        ));
    }
    match values.iter().position(|&value| !valid(value)) {
        Some(case) => {
            Err(bad_data!("case {} has {}, which is not {what}. Correct or remove it", case + 1, values[case]))
        }
        None => Ok(()),
    }
}

impl Ranking {
    /// Ranks cases by finite scores, where a higher score says that the case is likelier to be positive.
    pub fn new(positive: &[bool], scores: &[f64]) -> Result<Self> {
        check_paired(positive.len(), scores, f64::is_finite, "a finite score")?;
        let sorted = |class: bool| {
            let mut keys: Vec<i64> = scores
                .iter()
                .zip(positive)
                .filter(|case| *case.1 == class)
                .map(|(score, _)| ordered((score + 0.0).to_bits() as i64))
                .collect();
            keys.sort_unstable();
            keys
        };
        let (mut hits, mut others) = (sorted(true), sorted(false));
        let (positives, negatives) = (hits.len() as f64, others.len() as f64);
        let mut cuts = Vec::with_capacity(scores.len() + 1);
        cuts.push(Cut { threshold: f64::INFINITY, hits: 0.0, false_alarms: 0.0 });
        while let Some(&key) = hits.last().max(others.last()) {
            while hits.pop_if(|top| *top == key).is_some() || others.pop_if(|top| *top == key).is_some() {}
            let threshold = f64::from_bits(ordered(key) as u64);
            cuts.push(Cut {
                threshold,
                hits: positives - hits.len() as f64,
                false_alarms: negatives - others.len() as f64,
            });
        }
        Ok(Self { cuts, positives, negatives })
    }

    fn steps(&self) -> impl Iterator<Item = (&Cut, &Cut)> {
        self.cuts.iter().zip(&self.cuts[1..])
    }

    pub(crate) fn has_both_classes(&self) -> bool {
        self.positives > 0.0 && self.negatives > 0.0
    }

    /// The ROC curve as (fallout, recall), from (0, 0) to (1, 1). It is empty with one class only.
    pub fn roc(&self) -> impl Iterator<Item = (f64, f64)> {
        let cuts = if self.has_both_classes() { &self.cuts[..] } else { &[] };
        cuts.iter().map(|cut| (cut.false_alarms / self.negatives, cut.hits / self.positives))
    }

    /// The precision-recall curve as (recall, precision). It is empty without a positive case.
    pub fn precision_recall(&self) -> impl Iterator<Item = (f64, f64)> {
        let cuts = if self.positives > 0.0 { &self.cuts[1..] } else { &[] };
        cuts.iter().map(|cut| (cut.hits / self.positives, cut.precision()))
    }

    /// Recall less fallout at each threshold, as (threshold, informedness), from the highest.
    pub fn informedness_by_threshold(&self) -> impl Iterator<Item = (f64, f64)> {
        self.cuts.iter().zip(self.roc()).skip(1).map(|(cut, (fallout, recall))| (cut.threshold, recall - fallout))
    }

    /// The area under the ROC curve: the chance that a positive outranks a negative, a tie counting half.
    pub fn auc(&self) -> Option<f64> {
        ratio(
            self.steps().map(|(a, b)| (b.false_alarms - a.false_alarms) * (a.hits + b.hits) / 2.0).sum(),
            self.positives * self.negatives,
        )
    }

    /// The two-sided Wilcoxon p-value of the AUC: the normal approximation, corrected for ties and continuity.
    pub fn auc_p(&self) -> Option<f64> {
        let (pairs, n) = (self.positives * self.negatives, self.positives + self.negatives);
        let ties: f64 = self.steps().map(|(a, b)| b.called() - a.called()).map(|tied| tied.powi(3) - tied).sum();
        let spread = (pairs / 12.0 * (n + 1.0 - ties / (n * (n - 1.0)))).sqrt();
        if self.cuts.len() <= 2 {
            return None;
        }
        let z = ratio((self.auc()? - 0.5).abs() * pairs - 0.5, spread)?;
        Some((2.0 * upper_tail(z)).min(1.0))
    }

    /// The Kolmogorov-Smirnov statistic: the widest gap between recall and fallout, either way.
    pub fn ks(&self) -> Option<f64> {
        self.roc().map(|(fallout, recall)| (recall - fallout).abs()).reduce(f64::max)
    }

    /// The mean of the precision at which each positive case is reached.
    pub fn average_precision(&self) -> Option<f64> {
        ratio(self.steps().map(|(a, b)| (b.hits - a.hits) * b.precision()).sum(), self.positives)
    }

    /// The best precision at this recall or more.
    pub fn interpolated_precision(&self, recall: f64) -> Option<f64> {
        self.precision_recall().filter(|point| point.0 >= recall).map(|point| point.1).reduce(f64::max)
    }

    /// The precision at the first threshold that finds `correct` positive cases.
    pub fn precision_at(&self, correct: usize) -> Option<f64> {
        self.cuts[1..].iter().find(|cut| cut.hits >= correct as f64).map(Cut::precision)
    }

    /// The precision among as many top cases as there are positive ones.
    pub fn r_precision(&self) -> Option<f64> {
        ratio(self.hits_among_top(self.positives), self.positives)
    }

    /// The share of the positive cases that lie in this top share (0 to 1) of all cases.
    pub fn gain(&self, share: f64) -> Option<f64> {
        if (0.0..=1.0).contains(&share) {
            ratio(self.hits_among_top(share * (self.positives + self.negatives)), self.positives)
        } else {
            None
        }
    }

    /// The gain over what a random choice of that share would give.
    pub fn lift(&self, share: f64) -> Option<f64> {
        ratio(self.gain(share)?, share)
    }

    /// A tie across the boundary is shared out in proportion.
    fn hits_among_top(&self, cases: f64) -> f64 {
        let end = self.cuts.partition_point(|cut| cut.called() < cases).clamp(1, self.cuts.len() - 1);
        let (a, b) = (self.cuts[end - 1], self.cuts[end]);
        a.hits + (b.hits - a.hits) * (cases - a.called()) / (b.called() - a.called())
    }
}

/// Turns a float's bits into an integer that sorts as the float does, and back. Integers sort faster.
fn ordered(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}
