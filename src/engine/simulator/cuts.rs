//! Which legs bear it when the cap makes a market's order smaller.

use super::{
    account::Account,
    holding::Holding,
    markets::{Market, Markets},
    position::scaled,
    target::Target,
};
use crate::{Result, market::to_f64};
use rust_decimal::Decimal;
use std::collections::{BTreeMap, HashSet};

/// An order worth less than this is not sent.
pub const SMALLEST_ORDER: f64 = 0.01;

/// One market's net value before an instant's orders and after them.
#[derive(Clone, Copy, Default)]
pub struct NetValue {
    pub before: f64,
    pub after: f64,
}

impl NetValue {
    /// How much of the order adds exposure.
    pub fn added(self) -> f64 {
        let kept = if self.before * self.after > 0.0 { self.before.abs() } else { 0.0 };
        Some(self.after.abs() - kept).filter(|added| *added >= SMALLEST_ORDER).unwrap_or(0.0)
    }

    pub fn reduced(self) -> f64 {
        (self.after - self.before).abs() - self.added()
    }
}

/// What one market's order is to be cut by, and the targets on its side that can bear it.
#[derive(Default)]
struct Cut {
    is_long: bool,
    amount: f64,
    /// What those targets add, and what they hold already.
    added: f64,
    kept: f64,
}

pub struct Cuts(BTreeMap<Market, Cut>);

/// The value that a target adds to its leg's position, and the value that it keeps.
fn added_and_kept(target: &Target, worth: f64) -> (f64, f64) {
    let (held, wanted) = (to_f64(target.held).abs() * worth, to_f64(target.wanted).abs() * worth);
    ((wanted - held).max(0.0), wanted.min(held))
}

impl Cuts {
    pub fn new(nets: &BTreeMap<Market, NetValue>, share: f64, targets: &[Target], worths: &[f64]) -> Self {
        let cut = |net: &NetValue| Cut { is_long: net.after > 0.0, amount: share * net.added(), ..Cut::default() };
        let adding = nets.iter().filter(|(_, net)| net.added() > 0.0);
        let mut cuts: BTreeMap<Market, Cut> = adding.map(|(market, net)| (*market, cut(net))).collect();
        for (target, &worth) in targets.iter().zip(worths) {
            if let Some(cut) = cuts.get_mut(&target.market).filter(|cut| cut.falls_on(target)) {
                let (added, kept) = added_and_kept(target, worth);
                cut.added += added;
                cut.kept += kept;
            }
        }
        Self(cuts)
    }

    /// The share of a target that is left. What legs add is cut first, and only then what they hold.
    fn left_of(&self, target: &Target, worth: f64) -> f64 {
        let Some(cut) = self.0.get(&target.market).filter(|cut| cut.falls_on(target)) else { return 1.0 };
        let left = |of: f64, taken: f64| if of > 0.0 { (1.0 - taken / of).clamp(0.0, 1.0) } else { 1.0 };
        let (added, kept) = added_and_kept(target, worth);
        (added * left(cut.added, cut.amount) + kept * left(cut.kept, cut.amount - cut.added)) / (added + kept)
    }

    /// A pair's two markets shrink together.
    pub fn apply(&self, targets: &mut [Target], worths: &[f64]) -> Result<()> {
        let mut all: Vec<(&mut Target, f64)> = targets.iter_mut().zip(worths.iter().copied()).collect();
        for own in all.chunk_by_mut(|a, b| a.0.source.symbol == b.0.source.symbol) {
            let left = own.iter().map(|(target, worth)| self.left_of(target, *worth)).fold(1.0, f64::min);
            if left == 1.0 {
                continue;
            }
            let is_dust = |exposure: f64, worth: f64| (exposure * worth).abs() < SMALLEST_ORDER;
            let is_dropped =
                own.iter().any(|(target, worth)| target.can_shrink() && is_dust(to_f64(target.wanted) * left, *worth));
            for (target, worth) in own.iter_mut().filter(|(target, _)| target.can_shrink()) {
                target.is_capped = true;
                target.wanted = if is_dropped { Decimal::ZERO } else { scaled(target.wanted, left)? };
                if !is_dropped && is_dust(to_f64(target.change()), *worth) {
                    target.wanted = target.held;
                }
            }
        }
        Ok(())
    }
}

impl Cut {
    fn falls_on(&self, target: &Target) -> bool {
        target.can_shrink() && !target.wanted.is_zero() && target.wanted.is_sign_positive() == self.is_long
    }
}

/// When a leg leaves a market in which it offset others, the net order adds exposure though no leg does. Those others must
/// then bear the cut, so they are marked and given targets. Says whether there were any.
pub fn call_in_holders(
    cuts: &Cuts,
    targets: &mut Vec<Target>,
    holdings: &mut [Holding],
    markets: &Markets,
    account: &mut Account,
) -> Result<bool> {
    let count = targets.len();
    let mut have_targets: HashSet<usize> = targets.iter().map(|target| target.source.symbol).collect();
    for (&market, cut) in cuts.0.iter().filter(|(_, cut)| cut.amount > cut.added + SMALLEST_ORDER) {
        let Some(now) = targets.iter().find(|target| target.market == market).map(|target| target.quote.moment) else {
            continue;
        };
        for holder in markets.holders(market) {
            let holding = &mut holdings[holder.symbol];
            let part = &holding.parts[holder.part];
            let Some(position) = &part.position else { continue };
            let is_on_that_side =
                part.venue.market(&position.marked) == market && (position.value() > 0.0) == cut.is_long;
            let is_marked = position.marked.moment == now;
            if is_on_that_side
                && have_targets.insert(holder.symbol)
                && (is_marked || holding.mark_inside(|_| now, account)?)
            {
                holding.offer_positions(targets)?;
            }
        }
    }
    Ok(targets.len() > count)
}
