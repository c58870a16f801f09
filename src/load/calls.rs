//! An outside model's dated calls.

use super::{
    cells::{is_missing, is_number},
    layout::{Layout, Role, decimal_mark, plain},
    options::ReadOptions,
    table::{Fingerprint, Input, read_table},
};
use crate::{Result, market::Side, words::excerpt};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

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

pub struct Calls {
    /// A file without a symbol column has one list, under the empty name.
    pub by_symbol: BTreeMap<String, BTreeMap<NaiveDate, CallRow>>,
    /// A column that was not read and may hold symbols, with its values in lower case.
    pub unread: Option<(String, HashSet<String>)>,
}

pub fn read_calls(input: &Input, options: &ReadOptions) -> Result<(Calls, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
    let layout = Layout::find(&table, options, false)?;
    let column =
        |known: &[&str]| known.iter().find_map(|known| layout.names.iter().position(|name| plain(name) == *known));
    let side = column(&["side", "call", "signal", "position", "direction"]);
    let probability = column(&["probability", "prob", "pup", "probup"]);
    let expected = column(&["expectedreturn", "expected", "forecast"]);
    let size = column(&["size", "weight"]);
    let symbol = layout.names.iter().position(|name| Role::Symbol.names(name));
    if side.or(probability).or(expected).or(size).is_none() {
        return Err(
            table.error("no column called side, probability or expected_return. Add a header such as `date,side`")
        );
    }
    let numeric: Vec<_> = probability.into_iter().chain(expected).chain(size).collect();
    let mark = decimal_mark(&table, layout.rows.clone(), &numeric, layout.spelling.is_dotted())?;
    let (mut calls, date_of) = (BTreeMap::<_, BTreeMap<_, _>>::new(), layout.dating(options));
    for row in layout.rows.start..table.len() {
        let Some(stamp) = layout.stamp(row)? else { continue };
        table.check_width(row, layout.names.len())?;
        let refuse = |column: usize, what: &str| {
            table.error_at(row, format!("`{}` is not {what}", excerpt(table.cell(row, column))))
        };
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
        let name = symbol.map_or("", |column| table.cell(row, column));
        if symbol.is_some() && name.is_empty() {
            return Err(table.error_at(row, "the symbol is empty. Fill it in"));
        }
        if stamp.may_be_tomorrow(options) {
            return Err(refuse(layout.date, "the same day in every market. Give --tz, or write plain dates"));
        }
        let date = date_of(stamp);
        if calls.entry(name.to_lowercase()).or_default().insert(date, call).is_some_and(|earlier| earlier != call) {
            return Err(table
                .error_at(row, format!("a second, different call for {date}. Keep one call a day for each symbol")));
        }
    }
    let used = [Some(layout.date), layout.time, side, probability, expected, size];
    let suspect = (0..layout.names.len())
        .find(|&column| symbol.is_none() && !used.contains(&Some(column)) && may_hold_symbols(&layout, column));
    let values = |column: usize| layout.rows.clone().map(|row| table.cell(row, column).to_lowercase()).collect();
    let unread = suspect.map(|column| (layout.label(column), values(column)));
    Ok((Calls { by_symbol: calls, unread }, source))
}

/// Symbols are words or whole numbers, and unlike row numbers they repeat.
fn may_hold_symbols(layout: &Layout, column: usize) -> bool {
    let cells: Vec<_> = layout.rows.clone().map(|row| layout.table.cell(row, column)).collect();
    let distinct: HashSet<_> = cells.iter().filter(|cell| !is_missing(cell)).collect();
    let has_words = distinct.iter().any(|cell| !is_number(cell));
    has_words || (1..cells.len()).contains(&distinct.len()) && distinct.iter().all(|cell| cell.parse::<u64>().is_ok())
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
