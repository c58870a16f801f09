//! Intraday rows as each day's bars.

use super::rows::Rows;
use crate::{
    Result,
    load::{
        layout::Field,
        options::{ReadOptions, Stamps},
    },
    market::{DAY, Intraday, Point, Tick},
};
use chrono::{Datelike, NaiveDate, Weekday};
use std::{collections::BTreeMap, ops::Range};

/// The commonest value, and the least of several.
pub fn mode<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}

/// The seconds that one bar lasts.
pub fn bar_length(rows: &Rows) -> u32 {
    let sample = (1..rows.len()).step_by(rows.len() / 20_000 * 2 + 1);
    let steps = sample.map(|row| rows.stamps.seconds(row) - rows.stamps.seconds(row - 1));
    mode(steps.filter(|step| (1..i64::from(DAY)).contains(step))).map_or(1, |step| step as u32)
}

/// The `rows` are on the market's clock, at their stamps or a second before those that mark ends. A bar lasts `length` seconds.
pub fn intraday(rows: &Rows, days: &[Range<usize>], length: u32, options: &ReadOptions) -> Result<Intraday> {
    let day_start = options.day_ends.unwrap_or_default();
    let to_end = if options.stamps == Some(Stamps::End) { 1 } else { length };
    let (mut ticks, mut bounds) = (Vec::<Tick>::with_capacity(rows.len()), Vec::with_capacity(days.len()));
    for day in days {
        let first = ticks.len();
        for row in day.clone() {
            let [open, high, low, close] =
                [Field::Open, Field::High, Field::Low, Field::Close].map(|field| rows.packed(field, row));
            let end = (Point::place(rows.stamps.time(row), day_start, false) + to_end).min(DAY);
            // A repeated hour, or the tail of the session before a weekend, gives way to what follows it.
            while ticks[first..].last().is_some_and(|last| last.end >= end) {
                ticks.pop();
            }
            ticks.push(Tick { end, open, high, low, close });
        }
        bounds.push((first as u32, ticks.len() as u32));
    }
    let intraday = Intraday { day_start, length, ticks, days: bounds, clock_fault: None };
    options
        .session
        .into_iter()
        .flat_map(|(opens, closes)| [opens, closes])
        .try_for_each(|time| check_session(&intraday, time))?;
    Ok(intraday)
}

/// The rows outside the session have gone, so a bad time shows as one that is off the bars' grid.
fn check_session(intraday: &Intraday, time: chrono::NaiveTime) -> Result<()> {
    let place = Point::place(time, intraday.day_start, false);
    let grid = mode(intraday.ticks.iter().take(10_000).map(|tick| tick.end % intraday.length));
    if grid.is_some_and(|grid| grid != place % intraday.length) && intraday.ticks.iter().all(|tick| tick.end != place) {
        return Err(bad_data!(
            "--session has {}, which falls inside the bars of {} minutes. Use a time at which one starts or ends",
            time.format("%H:%M"),
            intraday.length / 60
        ));
    }
    Ok(())
}

/// A clock without the market's daylight saving ends the week an hour apart in summer and winter.
pub fn shifts_with_the_seasons(days: &[NaiveDate], intraday: &Intraday) -> bool {
    let end_of_week = |months: [u32; 2]| {
        let fridays =
            days.iter().enumerate().filter(|(_, day)| day.weekday() == Weekday::Fri && months.contains(&day.month()));
        mode(fridays.filter_map(|(bar, _)| Some(intraday.day(bar).last()?.end)))
    };
    end_of_week([1, 2]).zip(end_of_week([6, 7])).is_some_and(|(winter, summer)| winter.abs_diff(summer) == 3_600)
}
