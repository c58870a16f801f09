//! Who is active on a day. This is the one place where a symbol is left out of one.

use super::controls::controlled;
use crate::{Result, engine::Tape, market::Instrument, settings::Setup};
use chrono::NaiveDate;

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
