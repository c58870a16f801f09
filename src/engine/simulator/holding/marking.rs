//! A holding valued at the prices of an instant.

use super::state::Holding;
use crate::{
    Result,
    engine::simulator::{account::Account, schedule::Stage},
    market::{Instrument, Moment, Money, Quote, Returns},
};

impl Holding<'_> {
    /// Marks it at the step that it was waiting for.
    #[inline]
    pub fn mark(&mut self, account: &mut Account) -> Result<()> {
        let found = self.schedule.current();
        match (self.schedule.stage, self.schedule.early_exit) {
            (Stage::Exit, early_exit) => {
                account.count_as_held(found.date);
                let mut gain = Money::ZERO;
                for part in 0..self.parts.len() {
                    let quote =
                        early_exit.map_or_else(|| self.parts[part].moves.quotes.get(found.exit), |early| early.quote);
                    gain = gain.plus(self.mark_part(part, &quote, account)?)?;
                }
                self.book_mark(gain, account)
            }
            (Stage::Midway, _) => {
                let bar = self.schedule.calls.tape.entry(found).bar as usize;
                let date = account.today;
                self.mark_inside(|instrument| instrument.close_moment(bar, date), account).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Marks it on the way through a move, at a `moment` of each of its markets. Says whether they all have a price then.
    pub fn mark_inside(&mut self, moment: impl Fn(&Instrument) -> Moment, account: &mut Account) -> Result<bool> {
        let found = self.schedule.current();
        let quotes = self.parts.iter().map(|part| part.moves.quote_inside(found, moment(part.moves.instrument)));
        let Some(quotes) = quotes.collect::<Option<Vec<Quote>>>() else { return Ok(false) };
        let mut gain = Money::ZERO;
        for (part, quote) in quotes.iter().enumerate() {
            gain = gain.plus(self.mark_part(part, quote, account)?)?;
        }
        self.book_mark(gain, account).map(|()| true)
    }

    #[inline(always)]
    fn mark_part(&mut self, part: usize, quote: &Quote, account: &Account) -> Result<Money> {
        let part = &mut self.parts[part];
        let Some(position) = &mut part.position else { return Ok(Money::ZERO) };
        let gain = position.mark(quote, self.terms.fx_on(quote.moment.date), part.is_futures)?;
        if let Instrument::Returns(_) = part.moves.instrument.first() {
            position.restate(&Returns::at_par(quote))?;
        }
        if account.lists_fills() {
            position.carried_at = position.carried_at.plus(gain)?;
        }
        Ok(gain)
    }

    #[inline(always)]
    fn book_mark(&mut self, gain: Money, account: &mut Account) -> Result<()> {
        self.book(gain, Money::ZERO, account)?;
        let Some(trade) = &mut self.trade else { return Ok(()) };
        let is_first = trade.days.is_empty();
        trade.days.end = self.schedule.day + 1;
        if is_first || trade.gross > trade.best {
            (trade.best, trade.best_date) = (trade.gross, account.today);
        }
        if is_first || trade.gross < trade.worst {
            (trade.worst, trade.worst_date) = (trade.gross, account.today);
        }
        Ok(())
    }

    /// Adds a gain and a cost to the open trade, and books them today with any costs that were waiting.
    #[inline(always)]
    pub fn book(&mut self, gain: Money, costs: Money, account: &mut Account) -> Result<()> {
        let Some(trade) = &mut self.trade else { return Ok(()) };
        let waiting = std::mem::take(&mut self.unbooked);
        let costs = costs.plus(waiting)?;
        (trade.gross, trade.costs) = (trade.gross.plus(gain)?, trade.costs.plus(costs)?);
        account.set_aside(waiting.negated())?;
        account.book(self.leg, gain, costs)
    }
}
