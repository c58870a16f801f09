//! Long on the days of one rule, short on the days of another.

use super::{Call, History, Strategy};
use crate::{
    Result,
    bits::Bits,
    calendar::{Calendar, TradingDay},
    rule::{Matcher, Rule},
};
use chrono::NaiveDate;

/// The days of a rule, ready to be asked about a date.
pub struct MatchedDays<'a> {
    calendar: &'a Calendar<'a>,
    days: Bits,
}

impl<'a> MatchedDays<'a> {
    /// No rule matches no day.
    pub fn new(rule: Option<&Rule>, calendar: &'a Calendar<'a>) -> Result<Self> {
        Ok(Self { calendar, days: rule.map_or(Ok(Bits::empty(0)), |rule| Matcher::new(calendar).days(rule))? })
    }

    pub fn has(&self, date: NaiveDate) -> bool {
        self.calendar.index(date).is_some_and(|index| self.days.get(index))
    }
}

pub struct Rules<'a> {
    pub long: MatchedDays<'a>,
    pub short: MatchedDays<'a>,
}

impl Strategy for Rules<'_> {
    fn call(&mut self, day: &TradingDay, _past: &History) -> Call {
        match (self.long.has(day.date()), self.short.has(day.date())) {
            (true, false) => Call::LONG,
            (false, true) => Call::SHORT,
            _ => Call::NONE,
        }
    }
}
