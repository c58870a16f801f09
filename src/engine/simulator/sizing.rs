//! How much of a market a call asks for.

use super::position::scaled;
use crate::{
    Result,
    engine::{
        hold::Hold,
        moves::Moves,
        tape::Tape,
        terms::{Sizing, Terms},
    },
    market::{Fading, Quote, Scale, Series, overflow, rounded, to_f64},
};
use chrono::{Days, NaiveDate};
use rust_decimal::Decimal;

/// The half-life of a recent volatility, and the days that it needs behind it.
pub const RECENT_DAYS: usize = 60;

/// The yearly volatility of dated changes, as it stood at the end of each date.
pub fn volatility(changes: impl IntoIterator<Item = (NaiveDate, f64)>, half_life: usize) -> Series {
    let (mut squares, mut values) = (Fading::new(half_life as f64), Vec::<(NaiveDate, f64)>::new());
    for (date, change) in changes {
        squares.add(change * change);
        let Some((first, _)) = values.first() else {
            // One change has no length yet, so it is taken as a day's.
            values.push((date, (squares.mean() * 365.25).sqrt()));
            continue;
        };
        let days_a_year = values.len() as f64 * 365.25 / (date - *first).num_days() as f64;
        values.push((date, (squares.mean() * days_a_year).sqrt()));
    }
    Series { name: String::new(), values }
}

/// A market's real bars, each with its return from the close before.
pub fn daily_returns<'a>(moves: &'a Moves) -> impl Iterator<Item = (usize, f64)> + 'a {
    let real = (0..moves.dates.len()).take_while(|&bar| !moves.instrument.listing().is_projected(moves.dates[bar]));
    real.filter_map(|bar| Some((bar, moves.return_of(Hold::CLOSE, bar)?)))
}

/// One symbol's usual size.
pub enum Size {
    Stake(f64),
    /// Units times the multiplier.
    Exposure(Decimal),
    /// A yearly volatility in money, and that of the market.
    Risk(f64, Series),
}

impl Size {
    pub fn new(terms: &Terms, moves: &Moves) -> Result<Self> {
        Ok(match terms.sizing {
            Sizing::Stake(stake) => Self::Stake(to_f64(stake)),
            Sizing::Units(units) => Self::Exposure(units.checked_mul(terms.multiplier).ok_or_else(overflow)?),
            Sizing::Risk(risk) => {
                let returns = daily_returns(moves).map(|(bar, change)| (moves.dates[bar], change));
                let mut market = volatility(returns, RECENT_DAYS);
                market.values.drain(..market.values.len().min(RECENT_DAYS - 1));
                Self::Risk(to_f64(risk), market)
            }
        })
    }

    /// What a position is to be worth on a date, in the account's money. None if it is in units, or by a volatility that is not known yet.
    #[inline]
    pub fn value(&self, date: NaiveDate) -> Option<f64> {
        match self {
            Self::Stake(stake) => Some(*stake),
            Self::Exposure(_) => None,
            Self::Risk(risk, market) => market.before(date).filter(|known| *known > 0.0).map(|known| risk / known),
        }
    }

    /// The exposure at a quote, for so many `times` the usual size. It is zero while that cannot be known.
    #[inline(always)]
    pub fn exposure(&self, terms: &Terms, quote: &Quote, times: f64) -> Result<Decimal> {
        if let Self::Exposure(usual) = self {
            return scaled(*usual, times);
        }
        let Some(value) = self.value(quote.moment.date) else { return Ok(Decimal::ZERO) };
        rounded(value * times / terms.fx_before(quote.moment.date) / to_f64(quote.price).abs())
    }
}

/// What a position of the usual size was worth at the end of a tape, in the account's money. For a back-adjusted
/// series with no level, whose returns are points, it is what a point is worth.
pub fn position_value(terms: &Terms, tape: &Tape) -> Result<Option<f64>> {
    let (size, exit) = (Size::new(terms, tape.moves)?, tape.exit(tape.last()));
    let Size::Exposure(exposure) = size else { return Ok(size.value(exit.moment.date + Days::new(1))) };
    let price = if exit.scale == Scale::BarePoints { 1.0 } else { to_f64(exit.price).abs() };
    Ok(Some(to_f64(exposure) * price * terms.fx_on(exit.moment.date)))
}
