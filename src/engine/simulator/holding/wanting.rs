//! A holding's calls, as targets.

use super::state::Holding;
use crate::{
    Result,
    engine::simulator::{
        exits::reached_by_pair,
        ledger::{Reason, Source},
        schedule::Stage,
        target::{Role, Target},
    },
    market::{Money, Quote, Side, rounded, to_f64},
};
use rust_decimal::Decimal;

/// Under a volatility target, an open position is traded back to its size once it is this far from it.
const BAND: f64 = 0.1;

/// What the account does to every leg's size at an instant.
#[derive(Clone, Copy)]
pub struct Scaling {
    pub times: f64,
    /// It holds for open positions too, and not only for new ones.
    pub rebalances: bool,
    pub is_ruined: bool,
}

impl Holding<'_> {
    /// Adds its targets at the step that it was waiting for. It has been marked there.
    #[inline]
    pub fn want(&mut self, scaling: Scaling, targets: &mut Vec<Target>) -> Result<()> {
        match self.schedule.stage {
            Stage::Entry | Stage::Midway | Stage::Exit if scaling.is_ruined => {
                self.schedule.stage = Stage::Done;
                let reason = self.schedule.early_exit.map_or(Reason::Ruin, |early| early.reason);
                self.want_exit(reason, targets)
            }
            Stage::Entry => self.want_entry(scaling, targets),
            Stage::Midway => {
                self.schedule.stage = Stage::Exit;
                Ok(())
            }
            Stage::Exit => self.end_move(scaling, targets),
            Stage::Entering | Stage::Done => Ok(()),
        }
    }

    #[inline(always)]
    fn end_move(&mut self, scaling: Scaling, targets: &mut Vec<Target>) -> Result<()> {
        let (calls, day) = (self.schedule.calls, self.schedule.day);
        let goes_on = calls.goes_on(day);
        let stopped = if self.terms.exits.are_set() { self.stopped(goes_on)? } else { None };
        if goes_on && stopped.is_none() {
            (self.schedule.day, self.schedule.stage) = (day + 1, Stage::Entering);
            return self.want_to_stay(scaling, targets);
        }
        let is_cut_short = day + 1 == calls.tape.len() && calls.tape.moves.hold.is_continuous();
        let first = targets.len();
        self.want_exit(stopped.unwrap_or(if is_cut_short { Reason::End } else { Reason::Call }), targets)?;
        self.schedule.wait_for_call(if goes_on { calls.last_day_of_call(day) } else { day } + 1);
        if self.schedule.stage == Stage::Entry && self.schedule.entry_moment() == targets[first].quote.moment {
            self.want_entry(scaling, targets)?;
            if calls.sides[self.schedule.day] == calls.sides[day] {
                targets[first..].iter_mut().for_each(|target| target.is_shared = true);
            }
        }
        Ok(())
    }

    /// The stop or target that ends the trade here, if one does.
    fn stopped(&mut self, goes_on: bool) -> Result<Option<Reason>> {
        let positions: Vec<_> = self.positions().map(|(_, position)| position).collect();
        let (&[first, second], Some(trade)) = (&positions[..], &self.trade) else {
            return Ok(self.schedule.early_exit.take().map(|early| early.reason));
        };
        let reached = reached_by_pair(&self.terms.exits, [first, second], trade.entry.price)?;
        if self.passed.is_some() {
            return Ok(self.passed.take());
        }
        // The market that closes first has closed by the time that the other's price is known.
        if goes_on && !self.schedule.calls.tape.moves.has_one_clock() {
            self.passed = reached;
            return Ok(None);
        }
        Ok(reached)
    }

    #[inline(always)]
    fn target(&self, part: usize, quote: &Quote, held: Decimal, wanted: Decimal, role: Role, reason: Reason) -> Target {
        let venue = &self.parts[part].venue;
        Target {
            source: Source { symbol: self.symbol, part },
            market: venue.market(quote),
            quote: *quote,
            held,
            wanted,
            asked_for: 0.0,
            role,
            reason,
            is_shared: venue.is_shared,
            is_capped: false,
            costs: Money::ZERO,
        }
    }

    /// The exposure that the call of the day in hand asks for in one of its markets.
    #[inline(always)]
    fn called_for(&self, part: usize, quote: &Quote, scaling: Scaling) -> Result<Decimal> {
        let (calls, day) = (self.schedule.calls, self.schedule.day);
        let times = Side::sign_of(calls.sides[day]) * calls.size(day) * self.parts[part].ratio * scaling.times;
        self.size.exposure(self.terms, quote, times)
    }

    #[inline(always)]
    pub fn want_entry(&mut self, scaling: Scaling, targets: &mut Vec<Target>) -> Result<()> {
        self.schedule.stage = Stage::Entering;
        let (calls, found) = (self.schedule.calls, self.schedule.current());
        for (number, part) in self.parts.iter().enumerate() {
            let quote = part.moves.quotes.get(found.entry);
            let wanted = self.called_for(number, &quote, scaling)?;
            let asked_for = if calls.sizes.is_empty() { 0.0 } else { to_f64(wanted) / calls.size(self.schedule.day) };
            targets.push(Target {
                asked_for,
                ..self.target(number, &quote, Decimal::ZERO, wanted, Role::Entry, Reason::Call)
            });
        }
        Ok(())
    }

    #[inline(always)]
    fn want_exit(&self, reason: Reason, targets: &mut Vec<Target>) -> Result<()> {
        for (number, part) in self.parts.iter().enumerate() {
            let Some(position) = &part.position else { continue };
            targets.push(self.target(
                number,
                &position.marked,
                position.exposure()?,
                Decimal::ZERO,
                Role::Exit,
                reason,
            ));
        }
        Ok(())
    }

    /// Carries the trade into the day in hand, which may take a roll or a change of size.
    #[inline(always)]
    fn want_to_stay(&self, scaling: Scaling, targets: &mut Vec<Target>) -> Result<()> {
        let (calls, day) = (self.schedule.calls, self.schedule.day);
        let is_resized = calls.size(day) != calls.size(day - 1);
        if is_resized || scaling.rebalances || calls.tape.moves.has_seams {
            self.want_changes(is_resized, scaling, targets)?;
        }
        Ok(())
    }

    fn want_changes(&self, is_resized: bool, scaling: Scaling, targets: &mut Vec<Target>) -> Result<()> {
        let (found, size) = (self.schedule.current(), self.schedule.calls.size(self.schedule.day));
        let (first, mut is_off, mut rolls) = (targets.len(), is_resized, false);
        for (number, (part, position)) in self.positions().enumerate() {
            let (quote, held) = (part.moves.quotes.get(found.entry), position.exposure()?);
            let wanted = if scaling.rebalances {
                self.called_for(number, &quote, scaling)?
            } else if is_resized {
                rounded(position.asked_for * position.growth() * size)?
            } else {
                held
            };
            // A pair is traded back whole, or not at all.
            is_off |= number == 0 && scaling.rebalances && (to_f64(held) / to_f64(wanted) - 1.0).abs() > BAND;
            let wanted = if is_off { wanted } else { held };
            if quote.contract == position.marked.contract {
                targets.push(self.target(number, &quote, held, wanted, Role::Stay, Reason::Size));
            } else {
                rolls = true;
                targets.push(self.target(number, &position.marked, held, Decimal::ZERO, Role::RollOut, Reason::Roll));
                targets.push(self.target(number, &quote, Decimal::ZERO, wanted, Role::Stay, Reason::Roll));
            }
        }
        if !is_off && !rolls {
            targets.truncate(first);
        }
        Ok(())
    }

    /// Adds targets for just what it holds, at its last mark, so that the cap can cut them.
    pub fn offer_positions(&self, targets: &mut Vec<Target>) -> Result<()> {
        for (number, (_, position)) in self.positions().enumerate() {
            let held = position.exposure()?;
            targets.push(self.target(number, &position.marked, held, held, Role::Stay, Reason::Size));
        }
        Ok(())
    }
}
