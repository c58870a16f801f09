//! Rows in any order, daily or intraday, to one row for each trading day.

use super::{ReadOptions, Table, clock, dates::Stamp};
use crate::{
    Result,
    market::{Bar, Extremes},
};
use chrono::TimeDelta;
use rust_decimal::Decimal;

/// What few files have, kept apart so that plain rows stay small.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extras {
    pub adjusted: Option<Decimal>,
    pub dividend: Decimal,
    pub split: Option<Decimal>,
    pub spread: Option<Decimal>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub index: u32,
    pub stamp: Stamp,
    pub bar: Bar,
    pub extremes: Extremes,
    pub extras: Option<Box<Extras>>,
}

pub struct Days {
    pub rows: Vec<Row>,
    pub duplicates: usize,
    /// How many intraday rows were folded, if the file is intraday.
    pub folded: Option<usize>,
}

pub fn into_days(table: &Table, mut rows: Vec<Row>, options: &ReadOptions) -> Result<Days> {
    let read = rows.len();
    if rows.first().zip(rows.last()).is_some_and(|(first, last)| first.stamp.instant() > last.stamp.instant()) {
        rows.reverse();
    }
    if !rows.is_sorted_by_key(|row| row.stamp.instant()) {
        rows.sort_by_key(|row| row.stamp.instant());
    }
    collapse(table, &mut rows, |row| row.stamp.instant())?;
    let has_times = rows.iter().any(|row| row.stamp.has_time());
    let close_together = |pair: &&[Row]| pair[1].stamp.instant() - pair[0].stamp.instant() < TimeDelta::hours(20);
    let intraday = has_times && rows.windows(2).filter(close_together).count() * 3 >= rows.len().max(2) - 1;
    if has_times {
        clock::assign_dates(&mut rows, options, intraday);
        if !intraday {
            clock::refuse_shifted_dates(table, &rows, options)?;
        }
    }
    let distinct = rows.len();
    if intraday {
        rows.dedup_by(|later, day| later.bar.date == day.bar.date && absorb(day, later, options));
    } else {
        collapse(table, &mut rows, |row| row.bar.date)?;
    }
    if let Some(pair) = rows.windows(2).find(|pair| pair[0].bar.date >= pair[1].bar.date) {
        return Err(table.error_at(
            pair[1].index as usize,
            "the timestamps' offsets put their dates out of order. Give --tz to use one zone",
        ));
    }
    Ok(Days {
        duplicates: read - if intraday { distinct } else { rows.len() },
        folded: intraday.then_some(distinct),
        rows,
    })
}

/// Drops a row that repeats the one before; two different rows for one moment are an error.
fn collapse<K: PartialEq + std::fmt::Display>(
    table: &Table,
    rows: &mut Vec<Row>,
    key: impl Fn(&Row) -> K,
) -> Result<()> {
    let mut conflict = None;
    rows.dedup_by(|later, earlier| {
        let repeats = key(later) == key(earlier);
        if repeats
            && conflict.is_none()
            && (later.bar, later.extremes, &later.extras) != (earlier.bar, earlier.extremes, &earlier.extras)
        {
            conflict = Some((earlier.index.min(later.index), earlier.index.max(later.index), later.bar.date));
        }
        repeats
    });
    conflict.map_or(Ok(()), |(first, second, date)| {
        let (first, second) = (table.line(first as usize), table.line(second as usize));
        Err(table.error(format!("lines {first} and {second} give different prices for {date}. Delete the wrong one, or add a Symbol column if they are different symbols")))
    })
}

fn absorb(day: &mut Row, later: &mut Row, options: &ReadOptions) -> bool {
    if options.keep_extremes {
        day.extremes.high = day.extremes.high.max(later.extremes.high);
        day.extremes.low = day.extremes.low.into_iter().chain(later.extremes.low).min();
    }
    day.bar.close = later.bar.close;
    if let (Some(earlier), Some(later)) = (&day.extras, &mut later.extras) {
        later.dividend = later.dividend.max(earlier.dividend);
        later.split = later.split.or(earlier.split);
    }
    day.extras = later.extras.take().or(day.extras.take());
    true
}
