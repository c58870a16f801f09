//! A place in the trading day, as a hold or a rule names it.

use crate::{Error, Result, words::excerpt};
use chrono::{NaiveDate, NaiveTime, Timelike};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Seconds in a day.
pub const DAY: u32 = 86_400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Point {
    Open,
    /// On the market's clock.
    Time(NaiveTime),
    Close,
}

impl Point {
    /// Seconds since the day's start. A time that is the day's start is its end, if it `ends` something.
    #[inline]
    pub fn place(time: NaiveTime, day_start: NaiveTime, ends: bool) -> u32 {
        let place = (time.num_seconds_from_midnight() + DAY - day_start.num_seconds_from_midnight()) % DAY;
        if place == 0 && ends { DAY } else { place }
    }

    /// The date on the clock at a place in a trading day, which may start on the evening before.
    pub fn date_on_clock(day: NaiveDate, place: u32, day_start: NaiveTime) -> NaiveDate {
        let start = day_start.num_seconds_from_midnight();
        if start > 0 && place < DAY - start { day.pred_opt().unwrap_or(day) } else { day }
    }

    /// A number that puts one day's points in order.
    #[inline]
    pub fn order(self, day_start: NaiveTime, ends: bool) -> u32 {
        match self {
            Self::Open => 0,
            Self::Time(time) => 1 + Self::place(time, day_start, ends),
            Self::Close => u32::MAX,
        }
    }

    pub fn time(self) -> Option<NaiveTime> {
        if let Self::Time(time) = self { Some(time) } else { None }
    }
}

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match &*text.trim().to_lowercase() {
            "open" => Ok(Self::Open),
            "close" => Ok(Self::Close),
            time => NaiveTime::parse_from_str(&time.replace("24:00", "00:00"), "%H:%M").map(Self::Time).map_err(|_| {
                bad_usage!("`{}` is no point of the day. Write open, close or a time such as 15:30", excerpt(text))
            }),
        }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open => f.write_str("open"),
            Self::Time(time) => write!(f, "{}", time.format("%H:%M")),
            Self::Close => f.write_str("close"),
        }
    }
}
