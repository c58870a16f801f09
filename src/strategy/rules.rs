//! Long on the days of one rule, short on the days of another.

use super::{Call, History, Strategy};
use crate::{
    Result,
    bits::Bits,
    calendar::{Calendar, TradingDay},
    market::Side,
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
    pub fn new(rule: Option<&Rule>, matcher: &mut Matcher<'a>) -> Result<Self> {
        Ok(Self { calendar: matcher.calendar(), days: rule.map_or(Ok(Bits::empty(0)), |rule| matcher.days(rule))? })
    }

    pub fn has(&self, date: NaiveDate) -> bool {
        self.calendar.index(date).is_some_and(|index| self.days.get(index))
    }
}

/// The side called on each of a calendar's days, by its number. A day that both rules match has none.
pub fn called_days(
    long: Option<&Rule>,
    short: Option<&Rule>,
    matcher: &mut Matcher,
) -> Result<impl Fn(usize) -> Option<Side> + use<>> {
    let mut sides = vec![None; matcher.calendar().days.len()];
    for (side, rule) in [(Side::Long, long), (Side::Short, short)] {
        for day in MatchedDays::new(rule, matcher)?.days.ones() {
            sides[day] = if sides[day].is_none() { Some(side) } else { None };
        }
    }
    Ok(move |day: usize| sides[day])
}

pub struct Rules<'a, F> {
    pub calendar: &'a Calendar<'a>,
    pub sides: F,
}

impl<F: Fn(usize) -> Option<Side>> Strategy for Rules<'_, F> {
    fn call(&mut self, day: &TradingDay, _past: &History) -> Call {
        Call::on(self.calendar.index(day.date()).and_then(&self.sides))
    }
}
