//! A book's fills and payments, under the names of its markets and legs.

use super::called::{CalledLeg, CalledSymbol};
use crate::{
    Result,
    engine::{Fill, Ledger, Source},
    market::{Instrument, Moment, Point, overflow},
    panel::distinct_names,
    result::{FillRow, PaymentRow},
};
use rust_decimal::Decimal;
use std::collections::BTreeMap;

/// One of a book's symbols, with its leg.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub leg: &'a CalledLeg<'a>,
    pub symbol: &'a CalledSymbol<'a>,
}

/// A book's symbols, in the order in which its ledger numbers them.
pub fn holders<'a>(legs: &'a [CalledLeg<'a>]) -> Vec<Holder<'a>> {
    legs.iter().flat_map(|leg| leg.symbols.iter().map(move |symbol| Holder { leg, symbol })).collect()
}

pub struct Rows<'a> {
    pub holders: Vec<Holder<'a>>,
    /// For each listing's key, a name that no other has.
    names: BTreeMap<u64, String>,
    /// For each, the smallest multiplier that a leg gives it, in whose units its quantities are listed.
    multipliers: BTreeMap<u64, Decimal>,
}

impl<'a> Rows<'a> {
    pub fn new(legs: &'a [CalledLeg<'a>]) -> Self {
        let holders = holders(legs);
        let markets = holders.iter().flat_map(|holder| holder.symbol.scored.loaded.instrument.markets());
        let listings: BTreeMap<u64, _> = markets.map(|market| (market.listing().key, market.listing())).collect();
        let mut names: BTreeMap<u64, String> =
            listings.iter().map(|(key, listing)| (*key, listing.symbol.clone())).collect();
        distinct_names(names.values_mut().zip(listings.values().map(|listing| &*listing.file)));
        let mut multipliers = BTreeMap::new();
        for Holder { leg, symbol } in &holders {
            let own = leg.loaded.setup.terms.multiplier;
            for market in symbol.scored.loaded.instrument.markets() {
                let least = multipliers.entry(market.listing().key).or_insert(own);
                *least = own.min(*least);
            }
        }
        Self { holders, names, multipliers }
    }

    /// What one unit of its market is worth for each point.
    pub fn multiplier(&self, source: Source) -> Decimal {
        self.multipliers[&self.market(source).listing().key]
    }

    pub fn market(&self, source: Source) -> &'a Instrument {
        self.holders[source.symbol].symbol.scored.loaded.instrument.markets()[source.part]
    }

    pub fn market_name(&self, source: Source) -> String {
        let (market, first) = (self.market(source), self.market(Source { part: 0, ..source }));
        let name = &self.names[&market.listing().key];
        let is_later_month = source.part == 1 && market.is_futures() && market.listing().key == first.listing().key;
        if is_later_month { format!("{name} (later month)") } else { name.clone() }
    }

    /// Those that a fill was for.
    pub fn holders_of(&self, fill: &Fill) -> impl Iterator<Item = Holder<'a>> {
        [&fill.source.symbol].into_iter().chain(&fill.others).map(|&symbol| self.holders[symbol])
    }

    /// The ledger's fills in order of time, and then of name.
    pub fn in_order<'b>(&self, ledger: &'b Ledger) -> Vec<&'b Fill> {
        let mut fills: Vec<&Fill> = ledger.fills.iter().collect();
        fills.sort_by_key(|fill| (fill.step, &self.names[&self.market(fill.source).listing().key]));
        fills
    }

    pub fn fill(&self, fill: &Fill) -> Result<FillRow> {
        let (market, moment) = (self.market(fill.source), fill.at.moment);
        let (date, time) = market.on_clock(moment);
        let end_of_day = if moment == Moment::open(moment.date) { Point::Open } else { Point::Close };
        let legs: BTreeMap<usize, &str> =
            self.holders_of(fill).map(|Holder { leg, .. }| (leg.number, &*leg.loaded.name)).collect();
        let units = fill.exposure.checked_div(self.multiplier(fill.source)).ok_or_else(overflow)?.normalize();
        Ok(FillRow {
            date,
            at: time.map_or(end_of_day, Point::Time).to_string(),
            symbol: self.market_name(fill.source),
            action: fill.action,
            value: fill.proceeds.abs(),
            price: fill.at.price,
            costs: fill.costs,
            reason: fill.reason,
            legs: legs.into_values().collect::<Vec<_>>().join("; "),
            quantity: if fill.action.buys() { units } else { -units },
            contract: market.contracts().get(usize::from(fill.contract)).cloned(),
            cash: fill.proceeds.minus(fill.costs)?,
        })
    }

    pub fn fills(&self, ledger: &Ledger) -> Result<Vec<FillRow>> {
        self.in_order(ledger).into_iter().map(|fill| self.fill(fill)).collect()
    }

    pub fn payments(&self, ledger: &Ledger) -> Vec<PaymentRow> {
        let rows = ledger.payments.iter().map(|payment| PaymentRow {
            date: payment.date,
            kind: payment.kind,
            symbol: payment.source.map(|source| self.market_name(source)),
            leg: payment.source.map(|source| self.holders[source.symbol].leg.loaded.name.clone()),
            cash: payment.amount,
        });
        rows.collect()
    }
}
