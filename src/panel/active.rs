//! Who is active on a day. This is the one place where a symbol is left out of one.

use super::controls::controlled;
use crate::{
    Result,
    engine::Tape,
    market::Instrument,
    settings::Setup,
    warning::{Examples, Warning},
};
use chrono::{Days, NaiveDate};
use std::collections::BTreeSet;

/// When a symbol is part of its list.
#[derive(Clone, Debug)]
pub struct Activity {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Activity {
    pub fn of(instrument: &Instrument) -> Self {
        let dates = instrument.dates();
        Self { first: dates[0], last: dates[dates.len() - 1] }
    }

    /// Whether it can be held from one date to another.
    pub fn is_active(&self, entry: NaiveDate, exit: NaiveDate) -> bool {
        self.first <= entry && exit <= self.last
    }
}

/// The tape as `--drop-doubtful`, `--given` and the controls leave it.
pub fn narrowed<'a>(tape: Tape<'a>, setup: &Setup, doubtful: &[NaiveDate]) -> Result<Tape<'a>> {
    let tape = without(tape, if setup.drops_doubtful { doubtful } else { &[] })?;
    controlled(given(tape, setup)?, setup)
}

fn given<'a>(tape: Tape<'a>, setup: &Setup) -> Result<Tape<'a>> {
    let Some(rule) = &setup.given else { return Ok(tape) };
    let days = tape.select(&tape.moves.matcher().days(rule)?);
    // Whether a day to come matches may hang on a price, so `orders` asks that itself.
    tape.only(|day, price_move| days.get(day) || tape.is_to_come(price_move))
        .ok_or_else(|| bad_data!("--given {rule} matches no day, so none is left to score. Widen it"))
}

/// The tape without the moves of these dates, which are in order.
pub fn without<'a>(tape: Tape<'a>, dates: &[NaiveDate]) -> Result<Tape<'a>> {
    if dates.is_empty() {
        return Ok(tape);
    }
    let kept = tape.only(|_, price_move| dates.binary_search(&price_move.date).is_err());
    kept.ok_or_else(|| bad_data!("every day is doubtful, so --drop-doubtful leaves none to score. Correct the prices"))
}

/// A symbol that has had a price in so many days is still part of its list.
const RECENT: Days = Days::new(365);

/// The last date, up to `to`, on which half of the recently active symbols have a price. None if no symbol goes past it.
pub fn as_of(symbols: &[&Activity], to: Option<NaiveDate>) -> Option<NaiveDate> {
    let last = |symbol: &Activity| symbol.last.min(to.unwrap_or(NaiveDate::MAX));
    let ends: BTreeSet<NaiveDate> = symbols.iter().map(|symbol| last(symbol)).collect();
    let has_half = |&date: &NaiveDate| {
        let recent = symbols.iter().filter(|symbol| symbol.first <= date && last(symbol) > date - RECENT);
        2 * recent.clone().filter(|symbol| last(symbol) >= date).count() >= recent.count()
    };
    ends.iter().rev().copied().find(has_half).filter(|date| Some(date) != ends.last())
}

/// Says which of the symbols have prices past the date that their list or book is as of.
pub fn as_of_warning<'a>(symbols: impl Iterator<Item = (&'a str, &'a Activity)>, date: NaiveDate) -> Option<Warning> {
    let later: BTreeSet<&str> = symbols.filter(|(_, activity)| activity.last > date).map(|(name, _)| name).collect();
    Examples::of(later, 3).map(|symbols| Warning::AsOf { date, symbols })
}
