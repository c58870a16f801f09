//! Files that hold one series beside the prices.

use super::{file::read_prices, instrument::Loaded};
use crate::{
    Result,
    load::{
        options::ReadOptions,
        table::{Fingerprint, Input},
    },
    market::{Series, to_f64},
};
use rust_decimal::Decimal;

/// The closes of a file that holds one series, such as an exchange rate or an index.
pub fn read_series(input: &Input, options: &ReadOptions) -> Result<(Series, Fingerprint)> {
    let NamedSeries { series, source, .. } = read_named_series(input, options)?;
    Ok((series, source))
}

struct NamedSeries {
    series: Series,
    /// The name of its column.
    column: String,
    source: Fingerprint,
}

fn read_named_series(input: &Input, options: &ReadOptions) -> Result<NamedSeries> {
    let mut found = read_prices(input, options, &|_| true)?;
    let (Some((_, loaded)), true) = (found.pop(), found.is_empty()) else {
        return Err(bad_data!(
            "{}: it holds several series, and one is wanted. Keep the date and one column",
            input.name()
        ));
    };
    let Loaded { instrument, source, reading, .. } = loaded?;
    let bars = instrument.prices().into_iter().flat_map(|prices| prices.bars.iter());
    let series = Series::new(input.name(), bars.map(|bar| (bar.date, to_f64(bar.close))).collect());
    let column = reading.columns.into_iter().find(|(role, _)| role == "close");
    Ok(NamedSeries { series, column: column.map(|(_, name)| name).unwrap_or_default(), source })
}

/// FRED's names for the discount rates of Treasury bills, each with the days that the bill runs.
const BILLS: [(&str, f64); 4] = [
    ("DTB4WK WTB4WK TB4WK", 28.0),
    ("DTB3 WTB3MS TB3MS", 91.0),
    ("DTB6 WTB6MS TB6MS", 182.0),
    ("DTB1YR WTB1YR TB1YR", 364.0),
];

/// Rates that are all under this could be in either unit.
const SMALL: f64 = 0.25;

/// A file of yearly rates in percent, as fractions. A bill's discount rate becomes its yield.
pub fn read_rates(input: &Input, options: &ReadOptions) -> Result<(Series, Fingerprint)> {
    let in_percent = ReadOptions { crosses_zero: true, allows_percent_signs: true, ..options.clone() };
    let NamedSeries { series: mut rates, column, source } = read_named_series(input, &in_percent)?;
    let are_small =
        rates.values.iter().all(|(_, rate)| rate.abs() < SMALL) && rates.values.iter().any(|(_, rate)| *rate != 0.0);
    let has_signs =
        || read_named_series(input, &ReadOptions { allows_percent_signs: false, ..in_percent.clone() }).is_err();
    let is_freds =
        column.len() > 2 && !column.contains(char::is_lowercase) && !["RATE", "CLOSE", "VALUE"].contains(&&*column);
    if options.rate_unit.is_none() && are_small && !is_freds && !has_signs() {
        return Err(bad_data!(
            "{}: every rate is under {SMALL}, so they may be fractions or very low percentages. Say which with --unit fraction or --unit percent",
            input.name()
        ));
    }
    let bill = BILLS.iter().find(|(names, _)| names.split(' ').any(|name| name.eq_ignore_ascii_case(&column)));
    let days = bill.map_or(0.0, |(_, days)| *days);
    for (_, rate) in &mut rates.values {
        let quoted = if options.rate_unit == Some(Decimal::ONE) { *rate } else { *rate / 100.0 };
        *rate = quoted / (1.0 - quoted * days / 360.0);
    }
    Ok((rates, source))
}
