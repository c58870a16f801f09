//! The note that pandas leaves in a file. Only that says which numbers are periods and, from fastparquet, each zone.

use chrono::{Months, NaiveDate, TimeDelta};
use serde_json::Value;

#[derive(Default)]
pub struct Note(Value);

impl Note {
    pub const KEY: &str = "pandas";

    pub fn new(json: Option<&str>) -> Self {
        Self(json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_null()
    }

    fn about(&self, column: &str) -> &Value {
        let mut columns = self.0["columns"].as_array().into_iter().flatten();
        columns.find(|about| about["field_name"] == column).unwrap_or(&Value::Null)
    }

    pub fn zone(&self, column: &str) -> Option<&str> {
        self.about(column)["metadata"]["timezone"].as_str()
    }

    /// The frequency of a column of periods.
    pub fn frequency(&self, column: &str) -> Option<&str> {
        self.about(column)["numpy_type"].as_str()?.strip_prefix("period[")?.strip_suffix(']')
    }
}

fn day(since_1970: i64) -> Option<NaiveDate> {
    NaiveDate::from_epoch_days(since_1970.try_into().ok()?)
}

/// The last day of a period of a day or longer. Period 0 holds the first day of 1970.
pub fn period_end(frequency: &str, number: i64) -> Option<NaiveDate> {
    let months = |each: i64| {
        let since_year_0 = u32::try_from(number.checked_add(1)?.checked_mul(each)?.checked_add(1970 * 12)?).ok()?;
        NaiveDate::from_ymd_opt(0, 1, 1)?.checked_add_months(Months::new(since_year_0))?.pred_opt()
    };
    let number = Some(number).filter(|number| number.unsigned_abs() < 1_000_000)?;
    match frequency {
        "D" => day(number),
        // That day was a Thursday, three weekdays after a Monday.
        "B" => day((number + 3).div_euclid(5) * 7 + (number + 3).rem_euclid(5) - 3),
        "M" => months(1),
        "Q-DEC" => months(3),
        "Y-DEC" | "A-DEC" => months(12),
        // Weeks alone count from 1. Week 0 ends by Sunday, 28 December 1969.
        weekly => {
            let ends_on: chrono::Weekday = weekly.strip_prefix("W-")?.parse().ok()?;
            day(number * 7 - 4)?.checked_add_signed(TimeDelta::days(ends_on.num_days_from_sunday().into()))
        }
    }
}
