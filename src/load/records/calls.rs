//! An outside model's dated calls.

use super::reader::{Meaning, Records};
use crate::{
    Result,
    load::{
        cells::is_missing,
        options::ReadOptions,
        table::{Fingerprint, Input, read_table},
    },
    market::Side,
};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What the model said about one day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallRow {
    pub side: Option<Side>,
    /// Without a column of sides, the side follows from the forecast.
    pub gives_side: bool,
    pub probability: Option<f64>,
    pub expected_return: Option<f64>,
    pub size: Option<f64>,
}

/// Each symbol's calls. A file without a column of symbols has one list, under the empty name.
pub type CallsBySymbol = BTreeMap<String, BTreeMap<NaiveDate, CallRow>>;

pub fn read_calls(input: &Input, options: &ReadOptions) -> Result<(CallsBySymbol, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
    let mut records = Records::dated(&table, "", options)?;
    let side = records.take("side call signal position direction");
    let probability = records.take("probability prob pup probup");
    let expected = records.take("expectedreturn expected forecast");
    let (size, symbol) = (records.take("size weight"), records.take_symbols(true)?);
    if side.or(probability).or(expected).or(size).is_none() {
        return Err(
            table.error("no column called side, probability or expected_return. Add a header such as `date,side`")
        );
    }
    // A column of sides beside a call is often the outcome, so only one beside a forecast is in doubt.
    let mut meanings = vec![Meaning::Date];
    meanings.extend(symbol.is_none().then_some([Meaning::Symbol, Meaning::Id]).into_iter().flatten());
    meanings.extend(side.is_none().then_some(Meaning::Side));
    records.check_rest(&meanings)?;
    let (mark, mut calls) = (records.mark(&[probability, expected, size])?, CallsBySymbol::new());
    for (row, stamp, date) in records.dated_rows()? {
        let refuse = |column: usize, what: &str| records.refuse(row, column, what);
        let number = |column: Option<usize>, range: std::ops::RangeInclusive<f64>, what: &str| {
            let filled = column.filter(|&column| !is_missing(table.cell(row, column)));
            filled
                .map(|c| table.float(row, c, mark).filter(|n| range.contains(n)).ok_or_else(|| refuse(c, what)))
                .transpose()
        };
        // Alone, a weight's sign is the side.
        let is_signed = side.or(probability).or(expected).is_none();
        let weight = number(size, -1e6..=1e6, "a size. Write a multiple of the stake, such as 0.5")?;
        let mut call = CallRow {
            size: weight.map(f64::abs),
            side: side
                .map(|c| {
                    parse_side(table.cell(row, c))
                        .ok_or_else(|| refuse(c, "a side. Write long, short or none (or 1, -1, 0)"))
                })
                .transpose()?
                .flatten(),
            gives_side: side.is_some(),
            probability: number(probability, 0.0..=1.0, "a probability. Write a number from 0 to 1")?,
            expected_return: number(expected, -1e6..=1e6, "an expected return. Write a fraction: 0.001 for 10bp")?,
        };
        if is_signed {
            (call.side, call.gives_side) = (weight.and_then(Side::of), true);
        } else if let (Some(..0.0), Some(column), false) = (weight, size, call.side == Some(Side::Short)) {
            return Err(refuse(column, "a size for that side. Write it without the minus, or make the side short"));
        }
        let name = symbol.map_or(Ok(""), |column| records.symbol(row, column))?;
        if let Some(column) = records.date_column().filter(|_| stamp.may_be_tomorrow(options)) {
            return Err(refuse(column, "the same day in every market. Give --tz, or write plain dates"));
        }
        if calls.entry(name.to_lowercase()).or_default().insert(date, call).is_some_and(|earlier| earlier != call) {
            let fault = format!("a second, different call for {date}. Keep one call a day for each symbol");
            let hint = if symbol.is_none() { ", and name the column of symbols with --symbol-column" } else { "" };
            return Err(table.error_at(row, fault + hint));
        }
    }
    Ok((calls, source))
}

/// The side or pass that a cell names, if it names one.
fn parse_side(cell: &str) -> Option<Option<Side>> {
    match cell.to_lowercase().trim_end_matches(".0") {
        "long" | "buy" | "up" | "1" | "+1" => Some(Some(Side::Long)),
        "short" | "sell" | "down" | "-1" => Some(Some(Side::Short)),
        "flat" | "pass" | "0" | "-0" => Some(None),
        other => is_missing(other).then_some(None),
    }
}
