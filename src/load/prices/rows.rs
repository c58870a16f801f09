//! Rows of prices, kept as typed columns.

use crate::{
    load::{cells::Stamp, layout::Field},
    market::Packed,
};
use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use rust_decimal::Decimal;
use std::ops::Range;

/// Each row's line in the file, and its moment. A column that no row needs is empty.
#[derive(Clone, Debug, Default)]
pub struct Stamps {
    pub lines: Vec<u32>,
    pub dates: Vec<NaiveDate>,
    pub times: Vec<NaiveTime>,
    pub offsets: Vec<Option<i32>>,
}

impl Stamps {
    #[inline]
    pub fn push(&mut self, line: u32, stamp: Stamp) {
        self.lines.push(line);
        self.dates.push(stamp.local.date());
        if !self.times.is_empty() || stamp.has_time() {
            push_beside(&mut self.times, &self.dates, stamp.local.time());
        }
        if !self.offsets.is_empty() || stamp.offset.is_some() {
            push_beside(&mut self.offsets, &self.dates, stamp.offset);
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Stamp {
        Stamp { local: self.dates[row].and_time(self.time(row)), offset: self.offsets.get(row).copied().flatten() }
    }

    #[inline]
    pub fn time(&self, row: usize) -> NaiveTime {
        self.times.get(row).copied().unwrap_or_default()
    }

    #[inline]
    pub fn instant(&self, row: usize) -> NaiveDateTime {
        self.get(row).instant()
    }

    /// The instant in whole seconds, which is quicker to compare.
    #[inline]
    pub fn seconds(&self, row: usize) -> i64 {
        let local = i64::from(self.dates[row].num_days_from_ce()) * 86_400
            + i64::from(self.time(row).num_seconds_from_midnight());
        local - self.offsets.get(row).copied().flatten().map_or(0, i64::from)
    }

    pub fn set(&mut self, row: usize, stamp: Stamp) {
        self.dates[row] = stamp.local.date();
        self.times.resize(self.dates.len(), NaiveTime::MIN);
        self.times[row] = stamp.local.time();
        if !self.offsets.is_empty() || stamp.offset.is_some() {
            self.offsets.resize(self.dates.len(), None);
            self.offsets[row] = stamp.offset;
        }
    }

    pub fn has_times(&self) -> bool {
        self.times.iter().any(|time| *time != NaiveTime::MIN)
    }

    /// Whether they say where they stand against UTC.
    pub fn has_offsets(&self) -> bool {
        self.offsets.first().is_some_and(Option::is_some)
    }

    pub fn of_runs(&self, runs: &[Range<u32>]) -> Self {
        Self {
            lines: of_runs(&self.lines, runs),
            dates: of_runs(&self.dates, runs),
            times: of_runs(&self.times, runs),
            offsets: of_runs(&self.offsets, runs),
        }
    }
}

/// Adds the last row's value to a column that the rows before it may not have needed.
#[inline]
fn push_beside<T: Copy + Default>(column: &mut Vec<T>, dates: &Vec<NaiveDate>, value: T) {
    if column.is_empty() {
        // The room is a help and no need, so it may be refused.
        let _ = column.try_reserve_exact(dates.capacity());
        column.resize(dates.len() - 1, T::default());
    }
    column.push(value);
}

/// The values in these runs of rows. An empty column stays empty.
pub fn of_runs<T: Copy>(column: &[T], runs: &[Range<u32>]) -> Vec<T> {
    if column.is_empty() {
        return vec![];
    }
    let mut values = Vec::with_capacity(runs.iter().map(ExactSizeIterator::len).sum());
    for run in runs {
        values.extend_from_slice(&column[run.start as usize..run.end as usize]);
    }
    values
}

/// Adds a row to runs of consecutive ones.
#[inline]
pub fn add_to_runs(runs: &mut Vec<Range<u32>>, row: u32) {
    match runs.last_mut() {
        Some(run) if run.end == row => run.end += 1,
        _ => runs.push(row..row + 1),
    }
}

/// One symbol's rows. A field that the file lacks is empty.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub stamps: Stamps,
    pub fields: [Vec<Packed>; Field::COUNT],
    /// The number of each row's contract, among the file's.
    pub contracts: Vec<u32>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.stamps.dates.len()
    }

    pub fn dates(&self) -> &[NaiveDate] {
        &self.stamps.dates
    }

    pub fn date(&self, row: usize) -> NaiveDate {
        self.stamps.dates[row]
    }

    pub fn line(&self, row: usize) -> u32 {
        self.stamps.lines[row]
    }

    pub fn column(&self, field: Field) -> &[Packed] {
        &self.fields[field as usize]
    }

    /// A field as floats, for comparing. A missing value is NaN.
    pub fn roughly(&self, field: Field) -> Vec<f64> {
        self.column(field).iter().map(|value| value.roughly()).collect()
    }

    pub fn has(&self, field: Field) -> bool {
        self.column(field).iter().any(|value| !value.is_none())
    }

    #[inline]
    pub fn packed(&self, field: Field, row: usize) -> Packed {
        self.column(field).get(row).copied().unwrap_or(Packed::NONE)
    }

    #[inline]
    pub fn get(&self, field: Field, row: usize) -> Option<Decimal> {
        self.packed(field, row).get()
    }

    /// The close of a row that has one.
    #[inline]
    pub fn close(&self, row: usize) -> Decimal {
        self.get(Field::Close, row).unwrap_or_default()
    }

    pub fn dividend(&self, row: usize) -> Decimal {
        self.get(Field::Dividend, row).unwrap_or_default()
    }

    /// New shares for each old one. Vendors write 0 or 1 for no split.
    pub fn split(&self, row: usize) -> Option<Decimal> {
        self.get(Field::Split, row).filter(|split| !split.is_zero() && *split != Decimal::ONE)
    }

    pub fn set(&mut self, field: Field, row: usize, value: Option<Decimal>) {
        let (rows, column) = (self.len(), &mut self.fields[field as usize]);
        if value.is_some() {
            column.resize(rows, Packed::NONE);
        }
        if let Some(own) = column.get_mut(row) {
            *own = Packed::new(value);
        }
    }

    /// Changes each value that the field has.
    pub fn change(&mut self, field: Field, change: impl Fn(Decimal) -> Option<Decimal>) {
        for value in &mut self.fields[field as usize] {
            *value = value.get().map_or(*value, |number| Packed::new(change(number)));
        }
    }

    /// Keeps only these runs of rows, in this order. It goes a column at a time, to spare memory.
    pub fn keep_runs(&mut self, runs: &[Range<u32>]) {
        if matches!(runs, [all] if all.len() == self.len()) {
            return;
        }
        let Stamps { lines, dates, times, offsets } = &mut self.stamps;
        *lines = of_runs(lines, runs);
        *dates = of_runs(dates, runs);
        *times = of_runs(times, runs);
        *offsets = of_runs(offsets, runs);
        self.contracts = of_runs(&self.contracts, runs);
        for column in &mut self.fields {
            *column = of_runs(column, runs);
        }
    }

    /// Keeps only these rows, in this order.
    pub fn keep(&mut self, rows: impl Iterator<Item = usize>) {
        let mut runs = Vec::new();
        rows.for_each(|row| add_to_runs(&mut runs, row as u32));
        self.keep_runs(&runs);
    }

    /// Removes these rows, which are in order.
    pub fn remove(&mut self, rows: &[usize]) {
        if !rows.is_empty() {
            let mut removed = rows.iter().peekable();
            self.keep((0..self.len()).filter(|row| removed.next_if_eq(&row).is_none()));
        }
    }
}
