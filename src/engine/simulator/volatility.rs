//! The scale that brings a book to its volatility target.

use super::{
    book::{Book, Calls, Leg},
    ledger::Ledger,
    sizing::{RECENT_DAYS, Size, daily_returns, volatility},
};
use crate::{
    Result,
    engine::hold::Hold,
    market::{Scale, Series, to_f64},
};
use chrono::NaiveDate;
use std::{collections::BTreeMap, ops::RangeInclusive};

/// A half-life long enough to remember a seasonal book's last few seasons.
const LONG_RUN_DAYS: usize = 750;

/// A yearly volatility in money, and the days on which it counts.
struct Estimate {
    volatility: Series,
    weight: f64,
    days: RangeInclusive<NaiveDate>,
}

pub struct VolatilityTarget {
    /// In money, for a year.
    wanted: f64,
    estimates: Vec<Estimate>,
    /// Until this day has ended, too little is known to scale the book up.
    warm_up_ends: NaiveDate,
}

impl VolatilityTarget {
    /// `unscaled` is the ledger of the book at its legs' own sizes.
    pub fn new(target: f64, book: &Book, unscaled: &Ledger) -> Result<Self> {
        let last_real_day = book.last_real_day();
        let mut changes = Vec::new();
        for (day, &date) in unscaled.dates.iter().enumerate().take_while(|(_, date)| **date <= last_real_day) {
            changes.push((date, unscaled.net_over(day..day + 1)?.to_f64()));
        }
        let of_book = |half_life| Estimate {
            volatility: volatility(changes.iter().copied(), half_life),
            weight: 1.0,
            days: NaiveDate::MIN..=NaiveDate::MAX,
        };
        let mut estimates = vec![of_book(RECENT_DAYS), of_book(LONG_RUN_DAYS)];
        for leg in &book.legs {
            estimates.extend(floor(leg)?);
        }
        Ok(Self {
            wanted: target * book.account.capital.to_f64(),
            estimates,
            warm_up_ends: changes.get(RECENT_DAYS - 1).map_or(NaiveDate::MAX, |(date, _)| *date),
        })
    }

    /// One that always scales by 1. Open positions are still traded back to their sizes.
    pub fn neutral() -> Self {
        Self { wanted: 0.0, estimates: vec![], warm_up_ends: NaiveDate::MIN }
    }

    /// What sizes are multiplied by on a date, from what was known the day before.
    pub fn scale(&self, date: NaiveDate) -> f64 {
        let counted = self.estimates.iter().filter(|estimate| estimate.days.contains(&date));
        let known = counted.filter_map(|estimate| Some(estimate.weight * estimate.volatility.before(date)?));
        let largest = known.fold(0.0, f64::max);
        let scale = if largest > 0.0 { self.wanted / largest } else { 1.0 };
        if date <= self.warm_up_ends { scale.min(1.0) } else { scale }
    }
}

/// Half the volatility that a leg would have if it were always long. A seasonal book is flat for months, and its own
/// volatility then says little about its next trade.
fn floor(leg: &Leg) -> Result<Option<Estimate>> {
    let first = leg.symbols.iter().map(Calls::start).min();
    let last = leg.symbols.iter().map(|calls| calls.tape.last().date).max();
    let (Some(first), Some(last)) = (first, last) else { return Ok(None) };
    let mut changes: BTreeMap<NaiveDate, f64> = BTreeMap::new();
    let mut symbols = 0.0;
    for Calls { tape, .. } in leg.symbols.iter().filter(|calls| !calls.are_conditional) {
        let (moves, size) = (tape.moves, Size::new(leg.terms, tape.moves)?);
        for (bar, change) in daily_returns(moves) {
            let date = moves.dates[bar];
            let value = match &size {
                Size::Exposure(exposure) => Hold::CLOSE.quotes(moves.instrument.first(), bar).map(|(eve, _)| {
                    let price = if eve.scale == Scale::BarePoints { 1.0 } else { to_f64(eve.price).abs() };
                    to_f64(*exposure) * price * leg.terms.fx_on(date)
                }),
                by_value => by_value.value(date),
            };
            let has_rate = leg.terms.fx.as_ref().is_none_or(|rates| rates.on(date).is_some());
            if let (Some(value), true) = (value, has_rate) {
                *changes.entry(date).or_default() += value * change;
            }
        }
        symbols += 1.0;
    }
    let weight = if leg.is_ranked { 0.5 / symbols } else { 0.5 };
    Ok(Some(Estimate { volatility: volatility(changes, RECENT_DAYS), weight, days: first..=last }))
}
