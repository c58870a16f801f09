//! A holding valued at the prices of an instant.

use super::state::{HeldMarket, Holding};
use crate::{
    Result,
    engine::{
        simulator::{account::Account, schedule::Stage},
        terms::Terms,
    },
    market::{Instrument, Moment, Money, Quote, Returns},
};

impl HeldMarket<'_> {
    /// The gain since the last mark.
    #[inline(always)]
    fn mark(&mut self, quote: &Quote, terms: &Terms, account: &Account) -> Result<Money> {
        let Some(position) = &mut self.position else { return Ok(Money::ZERO) };
        let gain = position.mark(quote, terms.fx_on(quote.moment.date), self.is_futures)?;
        if self.is_restated {
            position.restate(&Returns::at_par(quote))?;
        }
        if account.lists_fills() {
            position.carried_at = position.carried_at.plus(gain)?;
        }
        Ok(gain)
    }
}

impl Holding<'_> {
    /// Marks it at the step that it was waiting for.
    #[inline(always)]
    pub fn mark(&mut self, account: &mut Account) -> Result<()> {
        match self.schedule.stage {
            Stage::Exit => {
                account.count_as_held(self.schedule.current.date);
                let mut gain = Money::ZERO;
                for part in &mut self.parts {
                    let quote = match &self.schedule.early_exit {
                        Some(early) => early.quote,
                        None => part.moves.quotes.get(self.schedule.current.exit()),
                    };
                    gain = gain.plus(part.mark(&quote, self.terms, account)?)?;
                }
                self.book_mark(gain, account)
            }
            Stage::Midway => {
                let (bar, date) = (self.schedule.calls.tape.entry(self.schedule.current).bar as usize, account.today);
                self.mark_inside(|instrument| instrument.close_moment(bar, date), account).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Marks it on the way through a move, at a `moment` of each of its markets. Says whether they all have a price then.
    pub fn mark_inside(&mut self, moment: impl Fn(&Instrument) -> Moment, account: &mut Account) -> Result<bool> {
        let found = self.schedule.current;
        let quotes = self.parts.iter().map(|part| part.moves.quote_inside(found, moment(part.moves.instrument)));
        let Some(quotes) = quotes.collect::<Option<Vec<Quote>>>() else { return Ok(false) };
        let mut gain = Money::ZERO;
        for (part, quote) in self.parts.iter_mut().zip(&quotes) {
            gain = gain.plus(part.mark(quote, self.terms, account)?)?;
        }
        self.book_mark(gain, account).map(|()| true)
    }

    #[inline(always)]
    fn book_mark(&mut self, gain: Money, account: &mut Account) -> Result<()> {
        self.book_with_waiting_costs(gain, account)?;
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

    #[inline(always)]
    pub fn book_with_waiting_costs(&mut self, gain: Money, account: &mut Account) -> Result<()> {
        let waiting = std::mem::take(&mut self.unbooked);
        account.set_aside(waiting.negated())?;
        self.post(gain, waiting, account)
    }

    /// Adds a gain and a cost to the open trade, and posts them to the account today.
    #[inline(always)]
    pub fn post(&mut self, gain: Money, costs: Money, account: &mut Account) -> Result<()> {
        let Some(trade) = &mut self.trade else { return Ok(()) };
        (trade.gross, trade.costs) = (trade.gross.plus(gain)?, trade.costs.plus(costs)?);
        account.post(self.leg, gain, costs)
    }
}
