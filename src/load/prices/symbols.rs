//! A price file to its symbols.

use super::{
    instrument::Loaded,
    pieces::{self, Sizes},
    whole::{self, Found, Wanted},
};
use crate::{
    Result,
    load::{
        options::ReadOptions,
        table::{Fingerprint, Input},
    },
    market::{Series, to_f64},
};

/// Each symbol in the file that is `wanted`. One symbol's fault does not spoil the others.
pub fn read_prices(input: &Input, options: &ReadOptions, wanted: Wanted) -> Result<Vec<Found>> {
    let mut all = Vec::new();
    let keep = &mut |batch, _| {
        all.extend(batch);
        Ok(())
    };
    match pieces::read(input, options, wanted, Sizes::USUAL, keep) {
        Some(outcome) => outcome.map(|()| all),
        None => whole::read(input, options, wanted),
    }
}

/// The same a few at a time, so that a long table is never all in memory. `take` is also told how
/// many are still to come. A file that cannot be read is one symbol with that fault.
pub fn read_batches(input: &Input, options: &ReadOptions, wanted: Wanted, take: pieces::Take) -> Result<()> {
    pieces::read(input, options, wanted, Sizes::USUAL, take).unwrap_or_else(|| {
        take(whole::read(input, options, wanted).unwrap_or_else(|error| vec![(input.stem(), Err(error))]), 0)
    })
}

/// The closes of a file that holds one series, such as a rate or an index.
pub fn read_series(input: &Input, options: &ReadOptions) -> Result<(Series, Fingerprint)> {
    let (series, _, source) = read_named_series(input, options)?;
    Ok((series, source))
}

/// The same, with the name of its column.
fn read_named_series(input: &Input, options: &ReadOptions) -> Result<(Series, String, Fingerprint)> {
    let mut found = read_prices(input, &ReadOptions { crosses_zero: true, ..options.clone() }, &|_| true)?;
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
    Ok((series, column.map(|(_, name)| name).unwrap_or_default(), source))
}

/// FRED's names for the discount rates of Treasury bills, each with the days that the bill runs.
const BILLS: [(&str, f64); 4] = [
    ("DTB4WK WTB4WK TB4WK", 28.0),
    ("DTB3 WTB3MS TB3MS", 91.0),
    ("DTB6 WTB6MS TB6MS", 182.0),
    ("DTB1YR WTB1YR TB1YR", 364.0),
];

/// A file of yearly rates in percent, as fractions. A bill's discount rate becomes its yield.
pub fn read_rates(input: &Input, options: &ReadOptions) -> Result<(Series, Fingerprint)> {
    let (mut rates, column, source) = read_named_series(input, options)?;
    let bill = BILLS.iter().find(|(names, _)| names.split(' ').any(|name| name.eq_ignore_ascii_case(&column)));
    let days = bill.map_or(0.0, |(_, days)| *days);
    for (_, rate) in &mut rates.values {
        let quoted = *rate / 100.0;
        *rate = quoted / (1.0 - quoted * days / 360.0);
    }
    Ok((rates, source))
}
