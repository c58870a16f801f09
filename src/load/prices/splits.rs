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

/// The adjusted close says whether the closes already allow for the listed splits, and which way up those are written.
pub fn splits_by_vendor(rows: &Rows, vendor: &[Decimal]) -> Vec<f64> {
    let (listed, level) = (listed_splits(rows), |at: usize| to_f64(rows.close(at)) / to_f64(vendor[at]));
    let (mut agreement, mut size) = (0.0, 0.0);
    for (at, split) in listed.iter().enumerate().skip(1) {
        agreement += split.ln() * (level(at - 1) / level(at)).ln();
        size += split.ln().powi(2);
    }
    let power = (agreement / size).round().clamp(-1.0, 1.0) as i32;
    listed.into_iter().map(|split| split.powi(power)).collect()
}

/// Splits show as jumps in the ratio of adjusted close to close that no ordinary dividend would make.
pub fn implied_splits(rows: &Rows, vendor: &[Decimal]) -> Vec<f64> {
    let factor = |at: usize| to_f64(vendor[at]) / to_f64(rows.close(at));
    let simple = |ratio: f64| {
        (1..=4)
            .map(|old| (ratio * f64::from(old)).round() / f64::from(old))
            .find(|near| *near > PLAIN_SPLIT && (near / ratio - 1.0).abs() < 0.015)
    };
    let split = |at: usize| {
        let jump = factor(at) / factor(at.saturating_sub(1));
        simple(jump).or_else(|| simple(1.0 / jump).map(f64::recip)).unwrap_or(1.0)
    };
    (0..rows.len()).map(split).collect()
}
