//! What the open positions come to, market by market.

use super::{holding::Holding, ledger::Exposure, markets::Market, position::Position};
use std::collections::BTreeMap;

/// The net of the positions in each market, each at its `value`.
pub fn by_market(holdings: &[Holding], value: impl Fn(&Position) -> f64) -> BTreeMap<Market, f64> {
    let mut nets = BTreeMap::new();
    for (part, position) in holdings.iter().flat_map(Holding::positions) {
        *nets.entry(part.venue.market(&position.marked)).or_default() += value(position);
    }
    nets
}

/// The longs and the shorts at their last marks, after netting.
pub fn exposure(holdings: &[Holding]) -> Exposure {
    let (mut exposure, mut shared) = (Exposure::default(), BTreeMap::<Market, f64>::new());
    let mut add = |value: f64| if value > 0.0 { exposure.long += value } else { exposure.short -= value };
    for (part, position) in holdings.iter().filter(|holding| holding.trade.is_some()).flat_map(Holding::positions) {
        if part.venue.is_shared {
            *shared.entry(part.venue.market(&position.marked)).or_default() += position.value();
        } else {
            add(position.value());
        }
    }
    shared.into_values().for_each(add);
    exposure
}
