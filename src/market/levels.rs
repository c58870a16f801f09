//! The true prices behind a back-adjusted series.

use super::{
    prices::Prices,
    quote::{Quote, Scale},
};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Levels {
    /// One for each of the series' bars. Empty if only the contracts are known.
    pub closes: Vec<Decimal>,
    /// For each bar, the place in `contracts` of the one that its level is a price of.
    pub listed: Vec<u16>,
    /// Empty if the file does not name them.
    pub contracts: Vec<String>,
}

impl Levels {
    pub fn are_known(&self) -> bool {
        !self.closes.is_empty()
    }

    /// The series' `quote` at its true level, for a move on the day `held_on`.
    ///
    /// A roll is dated at the first close of the new contract, since no earlier row gives both prices.
    pub fn restore(&self, series: &Prices, quote: Quote, held_on: usize) -> Quote {
        let (bar, eve) = (quote.bar as usize, held_on.saturating_sub(1));
        let anchor = if self.listed[bar] == self.listed[eve] { bar } else { eve };
        if !self.are_known() {
            return Quote { contract: self.listed[anchor], scale: Scale::BarePoints, ..quote };
        }
        Quote {
            price: self.closes[anchor] + quote.price - series.bars.closes()[anchor],
            contract: self.listed[anchor],
            scale: Scale::Points,
            ..quote
        }
    }

    /// Only the bars with these numbers.
    pub fn only(&self, kept: &[usize]) -> Self {
        Self {
            closes: kept.iter().filter_map(|&bar| self.closes.get(bar).copied()).collect(),
            listed: kept.iter().map(|&bar| self.listed[bar]).collect(),
            contracts: self.contracts.clone(),
        }
    }
}
