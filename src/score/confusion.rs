//! A table of calls against outcomes, and the measures of the whole table.

use super::{ClassScores, Statistic, association, stats::ratio};
use crate::{Error, Result, words::excerpt};
use serde::{Deserialize, Serialize};

const MAX_CASES: u128 = 1_000_000_000_000;

/// Counts of cases: a row for each class called, a column for each class that came about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<Vec<u64>>", try_from = "Vec<Vec<u64>>")]
pub struct Confusion {
    counts: Vec<Vec<u64>>,
    calls: Vec<f64>,
    outcomes: Vec<f64>,
    total: f64,
}

/// The measures of a whole table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableScores {
    /// The Bookmaker's payoff (Powers, 2003): 0 for a guesser, 1 for a caller who always knows.
    pub informedness: Option<f64>,
    /// The same with classes weighted by prevalence and not by how often they are called.
    pub prevalence_weighted_informedness: Option<f64>,
    /// Informedness of the transposed table.
    pub markedness: Option<f64>,
    /// The share of right calls.
    pub accuracy: Option<f64>,
    /// The accuracy of guessing with the same mix of calls.
    pub chance_accuracy: Option<f64>,
    /// The accuracy of always calling the commonest class.
    pub majority_accuracy: Option<f64>,
    /// The share of wrong calls.
    pub error_rate: Option<f64>,
    /// Cohen's kappa.
    pub kappa: Option<f64>,
    /// The Matthews correlation, in Gorodkin's form for more than two classes.
    pub mcc: Option<f64>,
    /// The uncertainty of the outcome given the call, in bits.
    pub conditional_entropy: Option<f64>,
    /// What the call tells of the outcome, in bits.
    pub mutual_information: Option<f64>,
    /// Pearson's test of independence, without a continuity correction.
    pub chi_squared: Option<Statistic>,
    /// The likelihood-ratio test of independence.
    pub g_squared: Option<Statistic>,
    /// The two-sided p-value of Fisher's exact test. Two classes only.
    pub fisher_p: Option<f64>,
    /// The one-sided test of Pesaran and Timmermann (1992). Two classes only.
    pub pesaran_timmermann: Option<Statistic>,
}

/// The weighted mean of recall less fallout, for classes called rightly so often, called so often and occurring so often.
pub(super) fn informed_share(hits: &[f64], called: &[f64], occurred: &[f64], weights: &[f64]) -> Option<f64> {
    let total: f64 = occurred.iter().sum();
    let class = |class: usize| {
        // A class that never occurs has no recall, but bets on it still lose.
        let recall = ratio(hits[class], occurred[class]).unwrap_or(0.0);
        Some(weights[class] / total * (recall - ratio(called[class] - hits[class], total - occurred[class])?))
    };
    (0..hits.len()).map(class).sum()
}

impl Confusion {
    /// The most classes that a table may have.
    pub const MAX_CLASSES: usize = 1_000;

    /// A square table with at least one case.
    pub fn new(counts: Vec<Vec<u64>>) -> Result<Self> {
        let classes = counts.len();
        if classes > Self::MAX_CLASSES {
            return Err(bad_data!("the table has {classes} classes, and the limit is 1,000. Merge some"));
        }
        if let Some(row) = counts.iter().position(|row| row.len() != classes) {
            return Err(bad_data!(
                "row {} has {} cells, but the table has {classes} rows. Give each row a cell for every class",
                row + 1,
                counts[row].len()
            ));
        }
        let total: u128 = counts.iter().flatten().map(|&count| u128::from(count)).sum();
        if !(1..=MAX_CASES).contains(&total) {
            return Err(bad_data!("the table holds {total} cases. It needs from 1 to 10^12"));
        }
        let calls = counts.iter().map(|row| row.iter().sum::<u64>() as f64).collect();
        let outcomes = (0..classes).map(|class| counts.iter().map(|row| row[class]).sum::<u64>() as f64).collect();
        Ok(Self { counts, calls, outcomes, total: total as f64 })
    }

    /// The observed counts.
    pub fn counts(&self) -> &[Vec<u64>] {
        &self.counts
    }

    /// The count that a cell would have by chance.
    pub fn expected(&self, call: usize, outcome: usize) -> Option<f64> {
        Some(self.calls.get(call)? * self.outcomes.get(outcome)? / self.total)
    }

    /// What a unit bet on `call` pays at fair odds when `outcome` comes about.
    pub fn payoff(&self, call: usize, outcome: usize) -> Option<f64> {
        let cases = *self.outcomes.get(call)?;
        if call == outcome { ratio(self.total, cases) } else { ratio(-self.total, self.total - cases) }
    }

    /// One class against the rest, with `weight` (0 to 1) on precision in the means.
    pub fn class(&self, class: usize, weight: f64) -> Option<ClassScores> {
        self.class_with(class, *self.counts.get(class)?.get(class)? as f64, weight)
    }

    /// What [`class`](Self::class) would give for a guesser with the same mix of calls.
    pub fn class_by_chance(&self, class: usize, weight: f64) -> Option<ClassScores> {
        self.class_with(class, self.expected(class, class)?, weight)
    }

    fn class_with(&self, class: usize, hits: f64, weight: f64) -> Option<ClassScores> {
        (0.0..=1.0)
            .contains(&weight)
            .then(|| ClassScores::new(hits, self.calls[class], self.outcomes[class], self.total, weight))
    }

    fn bookmaker(&self, called: &[f64], occurred: &[f64], weights: &[f64]) -> Option<f64> {
        let hits: Vec<f64> = self.counts.iter().enumerate().map(|(class, row)| row[class] as f64).collect();
        informed_share(&hits, called, occurred, weights)
    }

    /// Every measure of the whole table.
    pub fn scores(&self) -> TableScores {
        let (calls, outcomes, total) = (&self.calls, &self.outcomes, self.total);
        let accuracy = self.counts.iter().enumerate().map(|(class, row)| row[class]).sum::<u64>() as f64 / total;
        let overlap = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a / total) * (b / total)).sum::<f64>();
        let chance = overlap(calls, outcomes);
        let margins = association::Margins { counts: &self.counts, calls, outcomes, total };
        let (conditional_entropy, mutual_information) = association::information(margins);
        TableScores {
            informedness: self.bookmaker(calls, outcomes, calls),
            prevalence_weighted_informedness: self.bookmaker(calls, outcomes, outcomes),
            markedness: self.bookmaker(outcomes, calls, outcomes),
            accuracy: Some(accuracy),
            chance_accuracy: Some(chance),
            majority_accuracy: outcomes.iter().map(|count| count / total).reduce(f64::max),
            error_rate: Some(1.0 - accuracy),
            kappa: ratio(accuracy - chance, 1.0 - chance),
            mcc: ratio(accuracy - chance, ((1.0 - overlap(calls, calls)) * (1.0 - overlap(outcomes, outcomes))).sqrt()),
            conditional_entropy: Some(conditional_entropy),
            mutual_information: Some(mutual_information),
            chi_squared: association::chi_squared(margins),
            g_squared: association::independence(margins, 2.0 * total * mutual_information * std::f64::consts::LN_2),
            fisher_p: association::fisher(margins),
            pesaran_timmermann: association::pesaran_timmermann(margins, accuracy, chance),
        }
    }
}

/// Reads `56,20;12,12`: commas between cells, semicolons between rows.
impl std::str::FromStr for Confusion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let row = |(index, row): (usize, &str)| {
            let refuse = |cell: &str| {
                bad_data!(
                    "`{}` in row {} is not a count. Write whole numbers of zero or more, like 56,20;12,12",
                    excerpt(cell),
                    index + 1
                )
            };
            row.split(',').map(|cell| cell.trim().parse().map_err(|_| refuse(cell.trim()))).collect()
        };
        Self::new(text.trim().trim_end_matches(';').split(';').enumerate().map(row).collect::<Result<_>>()?)
    }
}

impl TryFrom<Vec<Vec<u64>>> for Confusion {
    type Error = Error;

    fn try_from(counts: Vec<Vec<u64>>) -> Result<Self> {
        Self::new(counts)
    }
}

impl From<Confusion> for Vec<Vec<u64>> {
    fn from(table: Confusion) -> Self {
        table.counts
    }
}
