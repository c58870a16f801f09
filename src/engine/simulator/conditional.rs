//! Coming orders that hang on prices not yet known.

use super::{
    account::Account,
    cap::Cap,
    holding::{Holding, Scaling},
    lots::round_to_lots,
    netting::Order,
    position::scaled,
    target::{Role, Target},
};
use crate::{
    Result,
    market::{Money, to_f64},
};

/// Lists the entry and the exit that the holding of this `number` would make, were its condition the only one to come true.
pub fn list(
    number: usize,
    scaling: Scaling,
    cap: Option<Cap>,
    holdings: &mut [Holding],
    account: &mut Account,
) -> Result<()> {
    let mut targets = Vec::new();
    holdings[number].want_entry(scaling, false, &mut targets)?;
    if let Some(cap) = cap {
        let value = |target: &Target| Ok(cap.worth(target, &holdings[number])? * to_f64(target.wanted).abs());
        let wanted = targets.iter().map(value).sum::<Result<f64>>()?;
        let share = (cap.room(holdings, account)? / wanted).min(1.0);
        for target in &mut targets {
            target.wanted = scaled(target.wanted, share)?;
        }
    }
    round_to_lots(&mut targets, holdings)?;
    let holding = &holdings[number];
    for mut target in targets.into_iter().filter(|target| !target.wanted.is_zero()) {
        let value = holding.terms.value_of(target.wanted, target.quote.price, target.quote.moment.date)?;
        account.ledger.fills.push(Order::of(&target).filled(&target, value, Money::ZERO, account.step));
        target.quote = holding.parts[target.source.part].moves.quotes.get(holding.schedule.current.exit());
        std::mem::swap(&mut target.held, &mut target.wanted);
        target.role = Role::Exit;
        account.ledger.fills.push(Order::of(&target).filled(&target, value, Money::ZERO, account.step));
    }
    Ok(())
}
