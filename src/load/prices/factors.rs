//! Columns of factors or returns, restated as an adjusted close and splits.

use super::{inference::Fit, rows::Rows};
use crate::{
    Result,
    load::layout::{Columns, Field},
    market::{rounded, to_f64},
};
use rust_decimal::Decimal;

#[derive(Default)]
pub struct Restated {
    /// How the adjusted close was made, if it was.
    pub method: Option<&'static str>,
    /// The rows that have a price but no return from the one before.
    pub breaks: Vec<usize>,
}

pub fn restate(rows: &mut Rows, columns: &Columns) -> Result<Restated> {
    if columns.factor.or(columns.shares).or(columns.total_return).is_none() {
        return Ok(Restated::default());
    }
    if is_split_of_the_day(rows) {
        for row in 0..rows.len() {
            let split = rows.get(Field::Factor, row).and_then(|factor| Decimal::ONE.checked_div(factor));
            rows.set(Field::Split, row, rows.split(row).or(split));
        }
        return Ok(Restated::default());
    }
    let (shares, factors) = (filled(rows, Field::Shares), filled(rows, Field::Factor));
    let (split_falls, closes) = (falls(&shares, -1.0), (0..rows.len()).map(|row| to_f64(rows.close(row))));
    let in_like_shares: Vec<f64> = closes.zip(&shares).map(|(close, shares)| close / shares).collect();
    let (mut levels, mut restated) = (in_like_shares.clone(), Restated::default());
    restated.method = Some(if columns.total_return.is_some() {
        for at in 1..rows.len() {
            let change = rows.get(Field::Return, at);
            restated.breaks.extend(change.is_none().then_some(at));
            let growth =
                change.map_or(in_like_shares[at] / in_like_shares[at - 1], |change| to_f64(Decimal::ONE + change));
            levels[at] = levels[at - 1] * growth;
        }
        "total returns from the column of returns"
    } else if columns.factor.is_some() {
        let power = power_of_factor(rows, &factors, &split_falls, columns);
        levels.iter_mut().zip(&factors).for_each(|(level, factor)| *level *= (factor / factors[0]).powi(power));
        match power {
            1 => "total returns from the close times its factor",
            0 => "none; the prices show that the factor is already in the close",
            _ => "total returns from the close over its factor",
        }
    } else {
        "the close with its split factor, without dividends"
    });
    for at in 0..rows.len() {
        let split = shares[at.saturating_sub(1)] / shares[at];
        rows.set(Field::Adjusted, at, Some(rounded(levels[at] * shares[0])?));
        rows.set(Field::Split, at, rows.split(at).or((split != 1.0).then(|| rounded(split)).transpose()?));
    }
    Ok(restated)
}

/// A factor stays as it was where its cell is blank. Blanks at the start take the first that is given.
fn filled(rows: &Rows, field: Field) -> Vec<f64> {
    let given = || (0..rows.len()).map(|row| rows.get(field, row).map(to_f64).filter(|factor| *factor > 0.0));
    let mut last = given().flatten().next().unwrap_or(1.0);
    given()
        .map(|factor| {
            last = factor.unwrap_or(last);
            last
        })
        .collect()
}

fn falls(factors: &[f64], sign: f64) -> Vec<f64> {
    (0..factors.len()).map(|at| sign * (factors[at] / factors[at.saturating_sub(1)]).ln()).collect()
}

/// Most vendors' factors multiply the close. Some divide it, and some closes have been multiplied already.
fn power_of_factor(rows: &Rows, factors: &[f64], split_falls: &[f64], columns: &Columns) -> i32 {
    let due = falls(factors, 1.0);
    let fit = Fit::new(rows, &due, split_falls);
    if columns.shares.is_some() {
        // Compustat's is always a multiplier.
        1
    } else if due.iter().any(|fall| fall.abs() > 0.4) {
        fit.share.round().clamp(-1.0, 1.0) as i32
    } else {
        fit.nearest(1.0) as i32
    }
}

/// Whether the factor is 1 but on single days. It is then that day's own split, and no running product.
fn is_split_of_the_day(rows: &Rows) -> bool {
    let is_other = |row: usize| rows.get(Field::Factor, row).is_some_and(|factor| factor != Decimal::ONE);
    let others: Vec<usize> = (0..rows.len()).filter(|&row| is_other(row)).collect();
    // On the first or last row alone, it may as well be where a running product starts or ends.
    others.iter().any(|row| (1..rows.len() - 1).contains(row))
        && !rows.has(Field::Shares)
        && others.windows(2).all(|pair| pair[1] > pair[0] + 1)
}
