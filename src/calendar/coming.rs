//! The trading days that lie ahead.

use super::{
    day::TradingDay,
    inferred::{PricedDays, is_daily},
    schedule::Schedule,
    span::Calendar,
};
use chrono::{Datelike, Days, NaiveDate};

/// So many years of dates show a market's week and its fixed holidays.
const YEARS_KNOWN: i32 = 7;

pub struct ComingDays<'a> {
    pub calendar: Calendar<'a>,
    /// The calendar's number for each, in order.
    pub numbers: Vec<usize>,
}

impl<'a> ComingDays<'a> {
    /// The scheduled days `after` one date and `until` another, in a market that has traded on the `known` dates.
    /// Where no schedule says, it trades on its usual weekdays, but for the dates that it always misses.
    pub fn new(known: &[NaiveDate], after: NaiveDate, until: NaiveDate, schedule: &'a Schedule) -> Self {
        let oldest =
            known.partition_point(|date| date.year() < after.year() - YEARS_KNOWN).min(known.len().saturating_sub(500));
        let calendar = if is_daily(known) {
            // Trading days are counted back from the end of the year.
            Calendar::of_file(&carried_on(&known[oldest..], until + Days::new(380)), schedule)
        } else {
            Calendar::new(&[], after, until, schedule)
        };
        let is_coming = |&number: &usize| after < calendar.days[number].date() && calendar.days[number].date() <= until;
        Self { numbers: calendar.open.ones().filter(is_coming).collect(), calendar }
    }

    pub fn days(&self) -> impl Iterator<Item = TradingDay> {
        self.numbers.iter().map(|&number| self.calendar.days[number])
    }
}

fn carried_on(dates: &[NaiveDate], until: NaiveDate) -> Vec<NaiveDate> {
    let (last, traded) = (dates[dates.len() - 1], PricedDays::new(dates));
    let is_always_missed = |date: NaiveDate| {
        let earlier = (last.year() - YEARS_KNOWN..=last.year()).filter_map(|year| date.with_year(year));
        let due: Vec<NaiveDate> = earlier
            .filter(|date| (dates[0]..last).contains(date) && traded.is_usual(date.num_days_from_ce()))
            .collect();
        due.len() >= 3 && due.iter().all(|date| dates.binary_search(date).is_err())
    };
    let ahead = last.iter_days().skip(1).take_while(|date| *date <= until);
    let open = ahead.filter(|date| traded.is_usual(date.num_days_from_ce()) && !is_always_missed(*date));
    dates.iter().copied().chain(open).collect()
}
