//! Whether calls and outcomes are related at all.

use super::stats::{ratio, upper_tail};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ChiSquared, ContinuousCDF};

/// A test statistic with its p-value. These tests take the cases to be independent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Statistic {
    /// The statistic.
    pub value: f64,
    /// The chance of a value as extreme if the calls say nothing of the outcomes.
    pub p: f64,
}

/// A table's counts, with the totals of its rows, its columns and all.
#[derive(Clone, Copy)]
pub struct Margins<'a> {
    pub counts: &'a [Vec<u64>],
    pub calls: &'a [f64],
    pub outcomes: &'a [f64],
    pub total: f64,
}

struct Cell {
    count: f64,
    /// Its row's total.
    called: f64,
    /// Its column's total.
    occurred: f64,
}

fn cells(table: Margins) -> impl Iterator<Item = Cell> {
    let rows = table.counts.iter().zip(table.calls);
    rows.flat_map(move |(row, &called)| {
        row.iter().zip(table.outcomes).map(move |(&count, &occurred)| Cell { count: count as f64, called, occurred })
    })
}

/// Conditional entropy and mutual information, in bits.
pub fn information(table: Margins) -> (f64, f64) {
    let (mut entropy, mut information) = (0.0, 0.0);
    for Cell { count, called, occurred } in cells(table).filter(|cell| cell.count > 0.0) {
        entropy += count / table.total * (called / count).log2();
        information += count / table.total * (count * table.total / (called * occurred)).log2();
    }
    (entropy, f64::max(information, 0.0))
}

pub fn chi_squared(table: Margins) -> Option<Statistic> {
    let excess = |Cell { count, called, occurred }| {
        let expected = called * occurred / table.total;
        ratio((count - expected).powi(2), expected)
    };
    independence(table, cells(table).filter_map(excess).sum())
}

/// Refers `value` to the chi-squared distribution. Classes that never appear add no freedom.
pub fn independence(table: Margins, value: f64) -> Option<Statistic> {
    let freedom = |totals: &[f64]| totals.iter().filter(|&&total| total > 0.0).count() as f64 - 1.0;
    Some(Statistic { value, p: ChiSquared::new(freedom(table.calls) * freedom(table.outcomes)).ok()?.sf(value) })
}

pub fn fisher(table: Margins) -> Option<f64> {
    let (&[called, _], &[occurred, _], total) = (table.calls, table.outcomes, table.total) else {
        return None;
    };
    let (least, most) = ((called + occurred - total).max(0.0), called.min(occurred));
    // Each count of hits is weighed against the likeliest, outwards until the weights vanish.
    let next_over_this =
        |hits: f64| (called - hits) * (occurred - hits) / ((hits + 1.0) * (total - called - occurred + hits + 1.0));
    let likeliest = ((called + 1.0) * (occurred + 1.0) / (total + 2.0)).floor().clamp(least, most);
    let above = std::iter::successors(Some((likeliest, 1.0)), |&(hits, weight)| {
        (hits < most && weight > 1e-305).then(|| (hits + 1.0, weight * next_over_this(hits)))
    });
    let below = std::iter::successors(Some((likeliest, 1.0)), |&(hits, weight)| {
        (hits > least && weight > 1e-305).then(|| (hits - 1.0, weight / next_over_this(hits - 1.0)))
    });
    let weights = above.chain(below.skip(1));
    let observed =
        weights.clone().find(|&(hits, _)| hits == table.counts[0][0] as f64).map_or(0.0, |(_, weight)| weight);
    let (tails, all) = weights.fold((0.0, 0.0), |(tails, all), (_, weight)| {
        (tails + if weight <= observed * (1.0 + 1e-9) { weight } else { 0.0 }, all + weight)
    });
    Some(tails / all)
}

pub fn pesaran_timmermann(table: Margins, accuracy: f64, chance: f64) -> Option<Statistic> {
    let (&[called, not_called], &[occurred, not_occurred], n) = (table.calls, table.outcomes, table.total) else {
        return None;
    };
    // The paper's difference of two variances reduces to this product, which loses no precision.
    let variance = 4.0 * (called * not_called / (n * n)) * (occurred * not_occurred / (n * n)) * (n - 1.0) / (n * n);
    let value = ratio(accuracy - chance, variance.sqrt())?;
    Some(Statistic { value, p: upper_tail(value) })
}
