//! The exchange that a symbol's dates show.

use super::{findings::Findings, weekends::is_repeat};
use crate::{
    calendar::{Exchange, ExchangeChoice},
    load::prices::{rows::Rows, source::Source},
    market::Venue,
    words::{count, some_of},
};
use chrono::NaiveDate;
use std::cell::LazyCell;

/// Where more rows than this repeat the one before, a repeat does not mark a holiday.
const MOST_REPEATS: f64 = 0.15;

/// Also gives the rows that fill in that exchange's holidays, in order, for the caller to remove.
pub fn recognise(source: &Source, days: &Rows, findings: &mut Findings) -> (Venue, Vec<usize>) {
    let (options, choice) = (source.options(), source.exchange());
    let repeats = |row: usize| is_repeat(days, row, options.returns.is_some());
    let are_rare = LazyCell::new(|| {
        (0..days.len()).filter(|&row| repeats(row)).count() as f64 <= MOST_REPEATS * days.len() as f64
    });
    let is_filler = |row: usize| !options.keeps_doubtful && repeats(row) && *are_rare;
    let Some(exchange) = choice.agreeing(|_| days.dates().into(), is_filler) else { return (Venue::default(), vec![]) };

    let closed = exchange.closed_among(days.dates());
    let mut fillers: Vec<usize> = closed.into_iter().filter(|&row| is_filler(row)).collect();
    // Only a vendor that fills most holidays is taken to fill any.
    if fillers.len() * 2 < exchange.closures_between(days.date(0), days.date(days.len() - 1)).len() {
        fillers.clear();
    }
    if !fillers.is_empty() {
        let rows = count(fillers.len(), "row");
        findings.decisions.push(format!(
            "{rows} on days when {} was closed only repeat the price before, and were dropped",
            exchange.codes[0]
        ));
    }
    let mut venue = exchange.venue(days.dates());
    venue.extra_days.retain(|day| fillers.iter().all(|&row| days.date(row) != *day));
    record_exchange(exchange, choice, &venue.extra_days, findings);
    (venue, fillers)
}

/// The same for the `days` of a market that has no rows of its own, such as a chain of futures.
pub fn recognise_days(days: &[NaiveDate], choice: ExchangeChoice, findings: &mut Findings) -> Venue {
    let Some(exchange) = choice.agreeing(|_| days.into(), |_| false) else { return Venue::default() };
    let venue = exchange.venue(days);
    record_exchange(exchange, choice, &venue.extra_days, findings);
    venue
}

pub fn is_about_extra_days(decision: &str) -> bool {
    decision.starts_with("the file has prices on")
}

/// `extra` are the days on which the file has prices, although the exchange has them as closed.
pub fn record_exchange(exchange: &Exchange, choice: ExchangeChoice, extra: &[NaiveDate], findings: &mut Findings) {
    let code = exchange.codes[0];
    if choice == ExchangeChoice::Recognise {
        findings.pin("exchange", code);
    }
    if !extra.is_empty() {
        let (days, listed) = (count(extra.len(), "day"), some_of(extra, 3));
        findings.decisions.push(format!(
            "the file has prices on {days} that {code} has as closed, and those count as trading days: {listed}"
        ));
    }
}
