//! Dates with a name each: holidays, events, and the contracts of a continuous series.

use super::{
    cells::is_missing,
    layout::{Layout, plain},
    options::ReadOptions,
    table::{Fingerprint, Input},
};
use crate::Result;
use chrono::NaiveDate;
use std::collections::BTreeMap;

/// Each row's date, with the text of a name column or of the cell after the date.
pub fn read_dates(input: &Input, options: &ReadOptions) -> Result<(Vec<(NaiveDate, String)>, Fingerprint)> {
    let bytes = input.read()?;
    let (table, source) = input.table(&bytes, options, &|_| None)?;
    let layout = Layout::find(&table, options, false)?;
    let named = layout.names.iter().position(|name| matches!(&*plain(name), "name" | "holiday"));
    let (mut dates, date_of) = (Vec::new(), layout.dating(options));
    // Nothing here tells a footer from a spoilt date, so every row to the end must be a date.
    for row in (layout.rows.start..table.len())
        .chain(layout.titles.clone().filter(|&row| table.cell(row, 0).starts_with(|c: char| c.is_ascii_digit())))
    {
        if let Some(stamp) = layout.stamp(row)? {
            dates.push((date_of(stamp), table.cell(row, named.unwrap_or(layout.date + 1)).to_owned()));
        }
    }
    dates.sort();
    Ok((dates, source))
}

/// The contract that each day's last row names. Empty if the file has no column of contracts.
pub fn read_contracts(input: &Input, options: &ReadOptions) -> Result<BTreeMap<NaiveDate, String>> {
    let bytes = input.read()?;
    let (table, _) = input.table(&bytes, options, &|_| None)?;
    let layout = Layout::find(&table, options, true)?;
    let called = |known: &&str| layout.names.iter().position(|name| plain(name) == *known);
    let Some(column) = ["pricecontract", "contract"].iter().find_map(called) else { return Ok(BTreeMap::new()) };
    let mut rows = Vec::new();
    for row in layout.rows.clone() {
        if let Some(stamp) = layout.stamp(row)?.filter(|_| !is_missing(table.cell(row, column))) {
            rows.push((stamp, table.cell(row, column)));
        }
    }
    rows.sort_by_key(|(stamp, _)| stamp.local);
    let date_of = layout.dating(options);
    Ok(rows.into_iter().map(|(stamp, name)| (date_of(stamp), name.to_owned())).collect())
}
