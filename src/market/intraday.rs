//! The bars inside each day.

use super::{money::to_f64, packed::Packed, point::Point};
use crate::Result;
use chrono::{NaiveTime, TimeDelta};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    /// When the bar ends, in seconds since the start of its trading day.
    pub end: u32,
    pub open: Packed,
    pub high: Packed,
    pub low: Packed,
    pub close: Packed,
}

/// A price from earlier in the day, as traded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PastPrice {
    /// When it printed, on the market's clock.
    pub time: NaiveTime,
    /// The price.
    pub price: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intraday {
    pub day_start: NaiveTime,
    /// The seconds that one bar lasts.
    pub length: u32,
    /// In strictly rising order within a day.
    pub ticks: Vec<Tick>,
    /// Each day's first and, plus one, its last. No day is empty.
    pub days: Vec<(u32, u32)>,
    /// Why a time of day cannot be named, with the remedy.
    pub clock_fault: Option<String>,
}

impl Intraday {
    pub fn day(&self, bar: usize) -> &[Tick] {
        &self.ticks[self.days[bar].0 as usize..self.days[bar].1 as usize]
    }

    pub fn start(&self, tick: &Tick) -> u32 {
        tick.end.saturating_sub(self.length)
    }

    /// When the day's last bar ends.
    pub fn end(&self, bar: usize) -> u32 {
        self.ticks[self.days[bar].1 as usize - 1].end
    }

    pub fn time(&self, place: u32) -> NaiveTime {
        self.day_start + TimeDelta::seconds(place.into())
    }

    /// The close of the bar that ends then, or else the open of the one that starts then.
    pub fn at(&self, bar: usize, place: u32) -> Option<Decimal> {
        self.from(bar, place).filter(|(found, _)| *found == place).map(|(_, price)| price)
    }

    /// The first price at that place or after it, with its own place.
    pub fn from(&self, bar: usize, place: u32) -> Option<(u32, Decimal)> {
        let day = self.day(bar);
        let tick = day.get(day.partition_point(|tick| tick.end < place))?;
        match tick.open.get() {
            Some(open) if self.start(tick) >= place && tick.end > place => Some((self.start(tick), open)),
            _ => Some((tick.end, tick.close.get()?)),
        }
    }

    /// The day's open and its closes, of those whose places are known.
    pub fn known(&self, bar: usize, is_known: impl Fn(u32) -> bool) -> Vec<PastPrice> {
        let day = self.day(bar);
        let prices =
            [(self.start(&day[0]), day[0].open)].into_iter().chain(day.iter().map(|tick| (tick.end, tick.close)));
        let past =
            |(place, price): (u32, Packed)| Some(PastPrice { time: self.time(place), price: to_f64(price.get()?) });
        prices.take_while(|(place, _)| is_known(*place)).filter_map(past).collect()
    }

    pub fn check_clock(&self) -> Result<()> {
        self.clock_fault.as_ref().map_or(Ok(()), |fault| Err(bad_data!("{fault}")))
    }

    /// Refuses a time that falls inside a bar on most days, and not between two.
    pub fn check_time(&self, time: NaiveTime) -> Result<()> {
        self.check_clock()?;
        let place = Point::place(time, self.day_start, false);
        let around = |bar: usize| {
            self.day(bar)
                .get(self.day(bar).partition_point(|tick| tick.end <= place))
                .filter(|tick| self.start(tick) < place)
        };
        let inside: Vec<&Tick> = (0..self.days.len()).filter_map(around).collect();
        let priced_days = (0..self.days.len()).filter_map(|bar| self.at(bar, place)).count();
        match inside.last() {
            Some(tick) if inside.len() > priced_days => {
                let [time, start, end] = [time, self.time(self.start(tick)), self.time(tick.end)].map(Point::Time);
                Err(bad_data!(
                    "{time} falls inside the bar from {start} to {end}, so the file has no price then. Use one of those times, or finer bars"
                ))
            }
            _ => Ok(()),
        }
    }
}
