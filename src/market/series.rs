//! Dated values from a file beside the prices: rates, exchange rates, and series for conditions.

use crate::Result;
use chrono::{Datelike, Days, Months, NaiveDate};
use serde::{Deserialize, Serialize};

/// Values in order of date, each of which holds until the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// Its file, for messages.
    pub name: String,
    pub values: Vec<(NaiveDate, f64)>,
}

impl Series {
    /// For how many days a price is good, a rate, and a reading that a condition looks at.
    pub const PRICE_DAYS: i64 = 10;
    pub const RATE_DAYS: i64 = 45;
    pub const READING_DAYS: i64 = 100;

    /// A value for a month, a quarter or a year that is dated at the period's start moves to its end, when it was known.
    pub fn new(name: String, mut values: Vec<(NaiveDate, f64)>) -> Self {
        let month = |date: NaiveDate| date.year() * 12 + date.month0() as i32;
        let step = values.windows(2).map(|pair| month(pair[1].0) - month(pair[0].0)).min();
        // A month's first trading day can be as late as the fourth.
        if let Some(months @ (1 | 3 | 12)) = step
            && values.iter().all(|(date, _)| date.day() <= 4)
        {
            for (date, _) in &mut values {
                *date = *date - Days::new(date.day0().into()) + Months::new(months as u32) - Days::new(1);
            }
        }
        Self { name, values }
    }

    pub fn constant(value: f64) -> Self {
        Self { name: String::new(), values: vec![(NaiveDate::MIN, value)] }
    }

    /// The last value that is dated on this day or earlier.
    pub fn on(&self, date: NaiveDate) -> Option<f64> {
        Some(self.values[self.values.partition_point(|(own, _)| *own <= date).checked_sub(1)?].1)
    }

    /// The last value that is dated before this day. Only that is known at any time of it, on any clock.
    pub fn before(&self, date: NaiveDate) -> Option<f64> {
        self.on(date.pred_opt()?)
    }

    /// Refuses `days`, which are in order, unless each has a value that is at most `good_for` days old.
    pub fn check_covers(&self, days: impl IntoIterator<Item = NaiveDate>, good_for: i64) -> Result<()> {
        let (name, first) = (&self.name, self.values[0].0);
        if first == NaiveDate::MIN {
            return Ok(());
        }
        for day in days {
            let Some(known) = self.values.partition_point(|(own, _)| *own <= day).checked_sub(1) else {
                return Err(bad_data!(
                    "{name} starts on {first}, and a value is needed for {day}. Give a longer file, or start later with `from`"
                ));
            };
            Self::check_age(name, self.values[known].0, day, good_for)?;
        }
        Ok(())
    }

    /// Refuses a `day` on which the `last` value of a file is too old to use.
    pub fn check_age(file: &str, last: NaiveDate, day: NaiveDate, good_for: i64) -> Result<()> {
        if (day - last).num_days() <= good_for {
            return Ok(());
        }
        let to = last + Days::new(good_for as u64);
        Err(bad_data!(
            "{file} has no value between {last} and {day}, and one is good for only {good_for} days. Bring it up to date, or set `to` to {to}"
        ))
    }
}
