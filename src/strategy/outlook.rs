//! Trades the outlook, which is fitted afresh each New Year.

use super::{Call, History, Outcome, Strategy};
use crate::{
    calendar::{Calendar, TradingDay},
    outlook::{Cells, Costs, Model, Observed, Past, best_sides},
};
use chrono::{Datelike, NaiveDate};
use std::collections::HashMap;

/// A day that is expected to earn so many usual moves gets the whole stake.
const FULL_SIZE: f64 = 0.05;

pub struct Forecaster<'a> {
    calendar: &'a Calendar<'a>,
    seen: Vec<Observed>,
    /// The year that has been planned, and its calls.
    year: Option<i32>,
    calls: HashMap<NaiveDate, Call>,
}

impl<'a> Forecaster<'a> {
    pub fn new(calendar: &'a Calendar<'a>) -> Self {
        Self { calendar, seen: vec![], year: None, calls: HashMap::new() }
    }

    /// The calls from this day to the end of its year. There are none until five years are known.
    fn plan(&self, first: NaiveDate, costs: &Costs) -> Option<HashMap<NaiveDate, Call>> {
        let past = Past::new(&self.seen[..self.seen.partition_point(|seen| seen.day.date().year() < first.year())]);
        let model = Model::fit(&past, past.len())?;
        let of_the_year =
            |&number: &usize| self.calendar.days.get(number).is_some_and(|day| day.date().year() == first.year());
        let scheduled = (self.calendar.index(first)?..)
            .take_while(of_the_year)
            .filter(|&number| self.calendar.is_scheduled(number));
        let days: Vec<&TradingDay> = scheduled.map(|number| &self.calendar.days[number]).collect();
        let expected: Vec<f64> = days.iter().map(|day| model.forecast(Cells::of(day)) * model.unit).collect();

        let mut calls = HashMap::new();
        for ((day, side), &expected) in days.iter().zip(best_sides(&expected, costs)).zip(&expected) {
            let size = side.map(|side| (side.sign() * expected / model.unit / FULL_SIZE).max(0.0));
            calls.insert(day.date(), Call { size, ..Call::on(side).with_expected_return(expected) });
        }
        Some(calls)
    }
}

impl Strategy for Forecaster<'_> {
    fn call(&mut self, day: &TradingDay, past: &History) -> Call {
        let date = day.date();
        if self.year.replace(date.year()) != Some(date.year()) {
            let costs = Costs { round_trip: past.round_trip_cost, holding: past.holding };
            self.calls = self.plan(date, &costs).unwrap_or_default();
        }
        self.calls.get(&date).copied().unwrap_or(Call::NONE)
    }

    fn learn(&mut self, day: &TradingDay, outcome: &Outcome) {
        self.seen.push(Observed { day: *day, change: outcome.total_return, joins: false });
    }
}
