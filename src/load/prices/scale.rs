//! Bars on a scale whose ratios are total returns.

use super::rows::Rows;
use crate::{
    Result,
    load::layout::Field,
    market::{Adjusted, difference, rounded, to_f64},
};
use rust_decimal::Decimal;

pub fn from_vendor(rows: &Rows, vendor: &[Decimal], splits: &[f64]) -> Result<Vec<Adjusted>> {
    let factor = |at: usize| to_f64(vendor[at]) / to_f64(rows.close(at));
    let mut units = 1.0;
    let bar = |at: usize| {
        units *= splits[at];
        // The vendor's rounding must not turn a flat day or night into a tiny move.
        let open = rows.get(Field::Open, at).map(|open| match at.checked_sub(1) {
            _ if difference(open, rows.close(at)).is_zero() => Ok(vendor[at]),
            Some(before)
                if difference(open, rows.close(before)).is_zero()
                    && (factor(at) / factor(before) - 1.0).abs() < 1e-5 =>
            {
                Ok(vendor[before])
            }
            _ => rounded(to_f64(open) * factor(at)),
        });
        Ok(Adjusted { open: open.transpose()?, close: vendor[at], units })
    };
    (0..rows.len()).map(bar).collect()
}

/// Adjusts forwards, so that no price depends on a later split or dividend.
pub fn compounded(rows: &Rows, splits: &[f64], dividend: impl Fn(usize) -> f64) -> Result<Vec<Adjusted>> {
    let (mut factor, mut units) = (1.0, 1.0);
    let bar = |(row, split): (usize, &f64)| {
        (factor, units) = (factor * split, units * split);
        let (close, paid) = (to_f64(rows.close(row)), dividend(row));
        // The dividend is earned overnight; the day itself moves from open to close as traded.
        let after = if close == 0.0 { factor } else { factor * (close + paid) / close };
        let open = rows.get(Field::Open, row).map(|open| rounded(factor * (to_f64(open) + paid))).transpose()?;
        factor = after;
        Ok(Adjusted { open, close: rounded(factor * close)?, units })
    };
    splits.iter().enumerate().map(bar).collect()
}
