//! Each row's split, as new shares for each old one.

use super::rows::Rows;
use crate::market::to_f64;
use rust_decimal::Decimal;

/// From this size, a split can be told from any day's move.
pub const PLAIN_SPLIT: f64 = 1.2;

pub fn listed_splits(rows: &Rows) -> Vec<f64> {
    (0..rows.len()).map(|row| rows.split(row).map_or(1.0, to_f64)).collect()
}

pub fn logarithms(splits: &[f64]) -> Vec<f64> {
    splits.iter().map(|split| split.ln()).collect()
}

/// Splits show as jumps in the ratio of adjusted close to close that no ordinary dividend would make.
pub fn implied_splits(rows: &Rows, vendor: &[Decimal]) -> Vec<f64> {
    let factors: Vec<f64> = (0..rows.len()).map(|at| to_f64(vendor[at]) / to_f64(rows.close(at))).collect();
    let simple = |ratio: f64| {
        (1..=4)
            .map(|old| (ratio * f64::from(old)).round() / f64::from(old))
            .find(|near| *near > PLAIN_SPLIT && (near / ratio - 1.0).abs() < 0.015)
    };
    let split = |at: usize| match factors[at] / factors[at.saturating_sub(1)] {
        0.9..1.1 => 1.0,
        jump => simple(jump).or_else(|| simple(1.0 / jump).map(f64::recip)).unwrap_or(1.0),
    };
    (0..rows.len()).map(split).collect()
}

/// Each listed split on the day that shows it, and the right way up. One that no day shows is left out: the closes have it already.
/// `levels` are prices that fall by a split. One under `least` stays as it is, since no one day can show it.
pub fn splits_shown(listed: &[f64], levels: impl Fn(usize) -> f64, least: f64) -> Vec<f64> {
    let mut shown = vec![1.0; listed.len()];
    for (row, &split) in listed.iter().enumerate().skip(1).filter(|(_, split)| **split != 1.0) {
        if split.max(1.0 / split) < least {
            shown[row] *= split;
            continue;
        }
        // A vendor may date a split a day or two off, but another day must show it more plainly.
        for (offset, leeway) in [(0, 0.5), (1, 0.25), (-1, 0.25), (2, 0.25), (-2, 0.25)] {
            let Some(day) = row.checked_add_signed(offset).filter(|day| (1..listed.len()).contains(day)) else {
                continue;
            };
            let fall = (levels(day - 1) / levels(day)).ln();
            let is_shown = |(split, leeway): &(f64, f64)| (fall - split.ln()).abs() < leeway * split.ln().abs();
            // Some vendors write a four-for-one split as 0.25.
            let readings = [(split, leeway), (1.0 / split, 0.25)];
            if let Some((split, _)) = readings.into_iter().find(is_shown).filter(|_| shown[day] == 1.0) {
                shown[day] = split;
                break;
            }
        }
    }
    shown
}

/// The rows of the plain splits that are not applied as they are listed: not at all, on another day, or the other way up.
pub fn not_as_listed<'a>(listed: &'a [f64], applied: &'a [f64]) -> impl Iterator<Item = usize> + 'a {
    (1..listed.len()).filter(|&row| listed[row].max(1.0 / listed[row]) >= PLAIN_SPLIT && applied[row] != listed[row])
}
