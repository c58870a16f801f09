//! The events that need no file.

use super::{exchange::listed, moon, schedule::Schedule};
use crate::Result;
use chrono::{Datelike, Days, NaiveDate, NaiveTime, Offset, TimeZone, Weekday};
use icu_calendar::{
    Date,
    cal::{ChineseTraditional, Hijri},
    types::RataDie,
};
use std::{cmp::Ordering, ops::RangeInclusive};

pub const BUILT_IN_EVENTS: [&str; 8] =
    ["fomc", "us-election", "full-moon", "new-moon", "lunar-new-year", "ramadan", "clocks-forward", "clocks-back"];

/// The last day of each scheduled meeting of the Federal Open Market Committee.
const FOMC: &str = include_str!("fomc.txt");
/// The years of the events that follow the moon.
const LUNAR_YEARS: RangeInclusive<i32> = 1900..=2099;
/// The time zone database is sure of its years from 1970.
const CLOCK_YEARS: RangeInclusive<i32> = 1970..=2099;
/// Congress has had one election day since 1876.
const ELECTION_YEARS: RangeInclusive<i32> = 1876..=2099;
const RAMADAN: u8 = 9;

pub struct BuiltIn {
    pub spans: Vec<RangeInclusive<NaiveDate>>,
    pub covers: RangeInclusive<NaiveDate>,
}

impl BuiltIn {
    fn single_days(covers: RangeInclusive<NaiveDate>, dates: impl Iterator<Item = NaiveDate>) -> Self {
        Self { spans: dates.map(|date| date..=date).collect(), covers }
    }
}

pub fn built_in(name: &str, schedule: &Schedule) -> Result<Option<BuiltIn>> {
    let lunar = dates_of(LUNAR_YEARS);
    Ok(Some(match name {
        "fomc" => {
            let last = listed(FOMC).last().unwrap_or_default();
            BuiltIn::single_days(new_year(1994)..=last, listed(FOMC))
        }
        "us-election" => {
            BuiltIn::single_days(dates_of(ELECTION_YEARS), ELECTION_YEARS.step_by(2).filter_map(election_day))
        }
        "full-moon" => BuiltIn::single_days(lunar, moon::dates(LUNAR_YEARS, moon::Phase::Full)),
        "new-moon" => BuiltIn::single_days(lunar, moon::dates(LUNAR_YEARS, moon::Phase::New)),
        "lunar-new-year" => BuiltIn::single_days(lunar, LUNAR_YEARS.map(lunar_new_year)),
        // These years of the Hijra take in all the others.
        "ramadan" => BuiltIn { covers: lunar, spans: (1317..=1523).filter_map(ramadan).collect() },
        "clocks-forward" => clock_changes(name, schedule, Ordering::Greater)?,
        "clocks-back" => clock_changes(name, schedule, Ordering::Less)?,
        _ => return Ok(None),
    }))
}

fn new_year(year: i32) -> NaiveDate {
    NaiveDate::from_yo_opt(year, 1).unwrap_or_default()
}

fn dates_of(years: RangeInclusive<i32>) -> RangeInclusive<NaiveDate> {
    new_year(*years.start())..=new_year(years.end() + 1) - Days::new(1)
}

/// The Tuesday after the first Monday in November.
fn election_day(year: i32) -> Option<NaiveDate> {
    NaiveDate::from_weekday_of_month_opt(year, 11, Weekday::Mon, 1)?.succ_opt()
}

fn lunar_new_year(year: i32) -> NaiveDate {
    // The new year has always begun by March.
    let march = new_year(year) + Days::new(60);
    let chinese = Date::from_rata_die(RataDie::new(march.num_days_from_ce().into()), ChineseTraditional::new());
    march - Days::new(u64::from(chinese.day_of_year().0) - 1)
}

/// By Saudi Arabia's Umm al-Qura calendar.
fn ramadan(year: i32) -> Option<RangeInclusive<NaiveDate>> {
    let start = Date::try_new_hijri_with_calendar(year, RAMADAN, 1, Hijri::new_umm_al_qura()).ok()?;
    let first = NaiveDate::from_num_days_from_ce_opt(start.to_rata_die().to_i64_date() as i32)?;
    Some(first..=first + Days::new(u64::from(start.days_in_month()) - 1))
}

/// The dates whose noon is on another offset from UTC than the day before's.
fn clock_changes(name: &str, schedule: &Schedule, way: Ordering) -> Result<BuiltIn> {
    let zone = schedule.exchange().map(|exchange| exchange.session.zone).or(schedule.zone);
    let zone = zone.ok_or_else(|| bad_usage!("event:{name} needs the market's time zone. Give --exchange or --tz"))?;
    let offset = |date: NaiveDate| {
        let noon = date.and_time(NaiveTime::from_hms_opt(12, 0, 0)?);
        Some(zone.offset_from_local_datetime(&noon).latest()?.fix().local_minus_utc())
    };
    let covers = dates_of(CLOCK_YEARS);
    let days = new_year(*CLOCK_YEARS.start()).iter_days().take_while(|date| date.year() <= *CLOCK_YEARS.end());
    Ok(BuiltIn::single_days(covers, days.filter(|&date| offset(date).cmp(&offset(date - Days::new(1))) == way)))
}
