//! The parts of a history that are scored by themselves.

use crate::Result;
use chrono::{Months, NaiveDate};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Fewer days than three blocks cannot be tested.
pub const MIN_UNSEEN_DAYS: usize = 30;

/// Which of a symbol's days.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Subperiod {
    Whole,
    /// One of the periods of `--split`, by its number.
    Period(usize),
    /// The latest days of a symbol that ends in this year.
    Recent(i32),
}

/// The days of each period that `--split` makes, of which some may have none. Without the flag there are no periods.
pub fn periods_of(dates: &[NaiveDate], splits: &[NaiveDate]) -> Vec<Range<usize>> {
    if splits.is_empty() {
        return vec![];
    }
    let cuts = splits.iter().map(|split| dates.partition_point(|date| date < split));
    let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([dates.len()]).collect();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Refuses a period with no days. A symbol of a list may have one, since the others can fill it.
pub fn check_splits(dates: &[NaiveDate], splits: &[NaiveDate]) -> Result<()> {
    let Some(empty) = periods_of(dates, splits).iter().position(Range::is_empty) else { return Ok(()) };
    let (split, first, last) = (splits[empty.min(splits.len() - 1)], dates[0], dates[dates.len() - 1]);
    Err(bad_data!(
        "--split {split} leaves a period with no days: they run from {first} to {last}. Choose a date well inside"
    ))
}

/// Where the last ten years start, or the last third if that is shorter.
pub fn recent_start(dates: &[NaiveDate]) -> usize {
    let ten_years_ago = dates[dates.len() - 1] - Months::new(120);
    dates.partition_point(|date| *date <= ten_years_ago).max(dates.len() - dates.len() / 3)
}
