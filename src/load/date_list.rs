//! Dates with a name each: holidays and events.

use super::{
    layout::{Layout, plain},
    options::ReadOptions,
    table::{Fingerprint, Input, read_table},
};
use crate::Result;
use chrono::NaiveDate;

/// Each row's date, with the text of a name column or of the cell after the date.
pub fn read_dates(input: &Input, options: &ReadOptions) -> Result<(Vec<(NaiveDate, String)>, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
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
