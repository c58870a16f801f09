//! Rows whose values are returns.

use super::{rows::Rows, source::Source};
use crate::{
    Result,
    market::{Returns, Spreads, to_f64},
};
use chrono::{Datelike, Days, Months, NaiveDate};
use rust_decimal::Decimal;

/// A typical gain as large as this, in one bar, is a price or a percentage taken for a fraction.
const IMPLAUSIBLE: f64 = 1.0;

/// Each row's value is a return of which 1 is the share `unit`.
pub fn returns(source: &Source, rows: &Rows, unit: Decimal, spreads: Option<Spreads>) -> Result<Returns> {
    let values: Vec<Decimal> = (0..rows.len()).map(|row| rows.close(row) * unit).collect();
    let refuse = |at: usize, message| Err(source.origin().error_on_line(rows.line(at), message));
    if let Some(at) = values.iter().position(|value| *value < Decimal::NEGATIVE_ONE) {
        return refuse(at, "a return worse than -100%. If the returns are percentages, give --returns percent");
    }
    if let Some(at) = values[..values.len() - 1].iter().position(|value| *value == Decimal::NEGATIVE_ONE) {
        return refuse(
            at,
            "returns go on after one of -100%. If they are percentages, give --returns percent; otherwise delete the later rows",
        );
    }
    // Prices never fall below zero and returns soon do, whatever their mean.
    let large = values.iter().filter(|value| to_f64(**value) >= IMPLAUSIBLE).count();
    if large * 2 > values.len().max(10) {
        return refuse(
            0,
            "most of these returns are 100% or more. Check that --returns names their unit, and that they are not prices",
        );
    }
    if unit < Decimal::ONE && look_like_fractions(rows) && !source.options().keeps_doubtful {
        return Err(source.origin().error(
            "as percentages, no return would reach 0.5%. If they are fractions, give --returns fraction; if they are so small, --keep-doubtful",
        ));
    }
    let dates = rows.dates().to_vec();
    Ok(Returns {
        listing: Default::default(),
        start: close_before(&dates),
        dates,
        values: values.into_iter().map(Some).collect(),
        spreads,
    })
}

/// The file does not say when its first return began, so that is one step of its own before.
fn close_before(dates: &[NaiveDate]) -> NaiveDate {
    let first = dates[0];
    let step = dates.windows(2).take(20).map(|pair| (pair[1] - pair[0]).num_days() as u64).min().unwrap_or(1);
    let trades = |date: &NaiveDate| {
        date.weekday().number_from_monday() <= 5 || dates.iter().take(20).any(|other| other.weekday() == date.weekday())
    };
    match step {
        ..5 => (1..=3).map(|back| first - Days::new(back)).find(trades).unwrap_or(first),
        5..25 => first - Days::new(step.next_multiple_of(7)),
        _ => first + Days::new(1) - Months::new((step as u32 + 15) / 30) - Days::new(1),
    }
}

/// Returns that go both ways, and that as percentages would never reach half of one.
fn look_like_fractions(rows: &Rows) -> bool {
    let values = || (0..rows.len()).map(|row| rows.close(row));
    rows.len() >= 50
        && values().filter(Decimal::is_sign_negative).count() * 4 > rows.len()
        && values().all(|value| value.abs() < Decimal::new(5, 1))
}
