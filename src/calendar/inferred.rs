//! The schedule that a file's own dates imply. Dates are numbered as `num_days_from_ce` does.

use super::day::Status;
use chrono::{Datelike, NaiveDate, Weekday};
use serde::{Deserialize, Serialize};

const WEEKS_EACH_SIDE: i32 = 4;

pub fn is_weekday(number: i32) -> bool {
    (1..=5).contains(&number.rem_euclid(7))
}

/// Whether bars are typically under five days apart.
pub fn is_daily(dates: &[NaiveDate]) -> bool {
    let close = dates.windows(2).filter(|pair| pair[1].num_days_from_ce() - pair[0].num_days_from_ce() < 5).count();
    close * 2 >= dates.len().saturating_sub(1)
}

/// How long a symbol's bars typically are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BarLength {
    #[default]
    Day,
    Week,
    Month,
    Quarter,
    Year,
    /// The symbols of a study differ.
    Mixed,
}

impl BarLength {
    pub fn of(dates: &[NaiveDate]) -> Self {
        if is_daily(dates) {
            return Self::Day;
        }
        let mut gaps: Vec<i64> = dates.windows(2).map(|pair| (pair[1] - pair[0]).num_days()).collect();
        gaps.sort_unstable();
        match gaps[gaps.len() / 2] {
            ..=10 => Self::Week,
            25..=35 => Self::Month,
            85..=95 => Self::Quarter,
            360..=370 => Self::Year,
            _ => Self::Mixed,
        }
    }

    pub fn of_all(lengths: impl IntoIterator<Item = Self>) -> Self {
        lengths.into_iter().reduce(|a, b| if a == b { a } else { Self::Mixed }).unwrap_or_default()
    }

    pub fn is_day(&self) -> bool {
        *self == Self::Day
    }

    /// What one bar is called.
    pub fn word(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Quarter => "quarter",
            Self::Year => "year",
            Self::Mixed => "bar",
        }
    }
}

pub struct PricedDays {
    first: i32,
    days: Vec<bool>,
}

impl PricedDays {
    pub fn new(dates: &[NaiveDate]) -> Self {
        let first = dates.first().map_or(0, Datelike::num_days_from_ce);
        let mut days = vec![false; dates.last().map_or(0, |last| last.num_days_from_ce() - first + 1) as usize];
        dates.iter().for_each(|date| days[(date.num_days_from_ce() - first) as usize] = true);
        Self { first, days }
    }

    fn on(&self, number: i32) -> Option<bool> {
        self.days.get(usize::try_from(number - self.first).ok()?).copied()
    }

    /// Whether this weekday traded in more than half of the neighbouring weeks that the file has.
    pub fn is_usual(&self, number: i32) -> bool {
        match self.neighbours(number) {
            (0, _) => is_weekday(number),
            (seen, traded) => traded * 2 > seen,
        }
    }

    /// How many of the neighbouring weeks the file has, and in how many this weekday traded. Near an
    /// end of the file they lie further in, or Christmas and New Year alone would close a weekday.
    pub fn neighbours(&self, number: i32) -> (i32, i32) {
        let (reach, at) = (7 * WEEKS_EACH_SIDE as usize, (number - self.first) as usize);
        if let Some(near) = at.checked_sub(reach).and_then(|start| self.days.get(start..)?.get(..=2 * reach)) {
            return (
                2 * WEEKS_EACH_SIDE,
                near.iter().step_by(7).map(|&open| i32::from(open)).sum::<i32>() - i32::from(near[reach]),
            );
        }
        let (first, last) =
            ((self.first - number + 6).div_euclid(7), (self.first + self.days.len() as i32 - 1 - number).div_euclid(7));
        let start = (-WEEKS_EACH_SIDE).min(last - 2 * WEEKS_EACH_SIDE).max(first);
        let weeks = (start..=start + 2 * WEEKS_EACH_SIDE).filter(|&week| week != 0);
        weeks
            .filter_map(|week| self.on(number + 7 * week))
            .fold((0, 0), |(seen, traded), open| (seen + 1, traded + i32::from(open)))
    }

    pub fn status(&self, number: i32, usual: bool) -> Status {
        match (self.on(number), usual) {
            (Some(true), _) => Status::Open,
            (Some(false), true) => Status::Holiday,
            // The weekend just outside the file is known to be closed, so a last Friday can end its week.
            (None, _) if usual || (number - 3..=number + 3).all(|near| self.on(near).is_none()) => Status::Unknown,
            _ => Status::Closed,
        }
    }
}

/// The weekdays on which at least half of the file's weeks trade.
pub fn trading_week(dates: &[NaiveDate]) -> Vec<Weekday> {
    let mut counts = [0; 7];
    dates.iter().for_each(|date| counts[date.weekday() as usize] += 1);
    let most = counts.into_iter().max().unwrap_or(0);
    (0..7).filter(|&day| counts[usize::from(day)] * 2 > most).filter_map(|day| Weekday::try_from(day).ok()).collect()
}

/// The Saturdays and Sundays among the dates that fall where that weekday does not usually trade.
pub fn stray_weekend_days(dates: &[NaiveDate]) -> impl Iterator<Item = NaiveDate> {
    let traded = PricedDays::new(dates);
    // A quarter of the neighbours is enough, so that the edge of a summer without Saturdays is no stray.
    let is_stray = move |number: i32| !is_weekday(number) && matches!(traded.neighbours(number), (3.., ..2));
    dates.iter().copied().filter(move |date| is_stray(date.num_days_from_ce()))
}
