//! Files with a date, or a range of dates, on each row.

use super::{
    cells::{Stamp, is_missing},
    layout::{Layout, plain},
    options::ReadOptions,
    table::{Fingerprint, Input, Table, read_table},
};
use crate::{Result, words::excerpt};
use chrono::NaiveDate;

const STARTS: [&str; 7] = ["start", "startdate", "from", "fromdate", "first", "begin", "begindate"];
const ENDS: [&str; 8] = ["end", "enddate", "to", "todate", "last", "lastdate", "until", "through"];
const LONGEST_HOLIDAY: i64 = 366;

pub struct DatedRow {
    pub row: usize,
    pub stamp: Stamp,
    /// The last date, if the row is a range.
    pub end: Option<NaiveDate>,
}

pub struct DateList<'a> {
    pub layout: Layout<'a>,
    /// The column of the ranges' last dates.
    pub ends: Option<usize>,
}

impl<'a> DateList<'a> {
    pub fn new(table: &'a Table, options: &ReadOptions) -> Result<Self> {
        let mut layout = Layout::find(table, options, false)?;
        let named = |names: &[&str]| layout.names.iter().position(|name| names.contains(&&*plain(name)));
        let (starts, mut ends) = (named(&STARTS), named(&ENDS));
        if !layout.has_header() {
            let has_a_second_date = |row: usize| layout.spelling.parse(table.cell(row, layout.date + 1)).is_some();
            ends = layout.rows.clone().any(has_a_second_date).then_some(layout.date + 1);
        }
        if let (Some(starts), Some(_)) = (starts, ends) {
            layout.date = starts;
        }
        Ok(Self { ends: ends.filter(|ends| *ends != layout.date), layout })
    }

    pub fn rows(&self) -> Result<Vec<DatedRow>> {
        let (layout, table) = (&self.layout, self.layout.table);
        let dated_titles =
            layout.titles.clone().filter(|&row| table.cell(row, 0).starts_with(|c: char| c.is_ascii_digit()));
        let mut rows = Vec::new();
        // Nothing here tells a footer from a spoilt date, so every row to the end must be a date.
        for row in (layout.rows.start..table.len()).chain(dated_titles) {
            if let Some(stamp) = layout.stamp(row)? {
                rows.push(DatedRow { row, stamp, end: self.end(row, stamp.local.date())? });
            }
        }
        Ok(rows)
    }

    fn end(&self, row: usize, first: NaiveDate) -> Result<Option<NaiveDate>> {
        let (table, Some(column)) = (self.layout.table, self.ends) else { return Ok(None) };
        let cell = table.cell(row, column);
        let stamp = match table.typed(row, column) {
            Some((values, place)) if values.holds_dates() => values.stamp(place),
            _ => self.layout.spelling.parse(cell),
        };
        match stamp.map(|stamp| stamp.local.date()) {
            Some(end) if end < first => Err(table.error_at(row, "the range ends before it starts. Swap its dates")),
            None if !is_missing(cell) => {
                Err(table.error_at(row, format!("`{}` is not the date that ends a range. Correct it", excerpt(cell))))
            }
            end => Ok(end),
        }
    }
}

/// Each date, with the text of a name column or of the cell after the date.
pub fn read_holidays(input: &Input, options: &ReadOptions) -> Result<(Vec<(NaiveDate, String)>, Fingerprint)> {
    let (table, source) = read_table(input, options)?;
    let list = DateList::new(&table, options)?;
    let named = list.layout.names.iter().position(|name| matches!(&*plain(name), "name" | "holiday"));
    let names = named.unwrap_or(list.ends.unwrap_or(list.layout.date) + 1);
    let (mut holidays, date_of) = (Vec::new(), list.layout.dating(options));
    for DatedRow { row, stamp, end } in list.rows()? {
        let first = date_of(stamp);
        let last = end.unwrap_or(first);
        if (last - first).num_days() > LONGEST_HOLIDAY {
            return Err(table.error_at(row, "the holiday lasts over a year. Check its dates"));
        }
        let dates = first.iter_days().take_while(|date| *date <= last);
        holidays.extend(dates.map(|date| (date, table.cell(row, names).to_owned())));
    }
    holidays.sort();
    Ok((holidays, source))
}
