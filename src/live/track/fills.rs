//! Real fills against a book's orders.

use crate::{
    load::RealFill,
    market::to_f64,
    result::{MatchedFill, MatchedFills, OrderRow, Orders},
    score::stats::ratio,
};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use std::collections::BTreeMap;

/// One day's buying, or selling, in one market. A broker may split an order, and a trader may join two.
#[derive(Default)]
struct Dealing<'a> {
    orders: Vec<&'a OrderRow>,
    fills: Vec<&'a RealFill>,
}

/// By the date, the market and whether it was buying.
type Dealings<'a> = BTreeMap<(NaiveDate, String, bool), Dealing<'a>>;

/// As shares of the value traded, with that value in the book's money.
struct Paid {
    value: f64,
    slippage: f64,
    commission: Option<f64>,
    assumed: f64,
}

impl Dealing<'_> {
    fn ordered(&self) -> Option<Decimal> {
        self.orders.iter().filter_map(|order| order.quantity).reduce(|a, b| a + b)
    }

    fn filled(&self) -> Option<Decimal> {
        self.fills.iter().map(|fill| fill.quantity).reduce(|a, b| a + b)
    }

    /// None unless both the book and the account traded.
    fn paid(&self) -> Option<Paid> {
        let (ordered, filled) = (to_f64(self.ordered()?), to_f64(self.filled()?));
        let at_book = |order: &&OrderRow| Some(to_f64(order.quantity?) * to_f64(order.broker.filled_at?));
        let book_price = self.orders.iter().map(at_book).sum::<Option<f64>>()? / ordered;
        let real_price = self.fills.iter().map(|fill| to_f64(fill.quantity) * to_f64(fill.price)).sum::<f64>() / filled;
        let value: f64 = self.orders.iter().map(|order| order.value.to_f64()).sum();
        let commission: Option<f64> = self.fills.iter().map(|fill| fill.commission.map(to_f64)).sum();
        let real_value = (filled * real_price * to_f64(self.orders[0].broker.multiplier)).abs();
        Some(Paid {
            value: value * filled / ordered,
            slippage: ratio(filled.signum() * (real_price - book_price), book_price.abs())?,
            commission: commission.and_then(|commission| ratio(commission, real_value)),
            assumed: ratio(self.orders.iter().map(|order| order.broker.costs.to_f64()).sum(), value)?,
        })
    }
}

/// An order whose price has not printed cannot have been missed, and a fill for it waits to be judged.
pub fn matched(planned: &Orders, fills: &[RealFill]) -> MatchedFills {
    let orders = &planned.orders;
    let name = |order: &OrderRow| order.contract.clone().unwrap_or_else(|| order.symbol.clone());
    let mut dealings: Dealings = BTreeMap::new();
    for order in orders.iter().filter(|order| order.broker.filled_at.is_some()) {
        dealings.entry((order.date, name(order), order.action.buys())).or_default().orders.push(order);
    }
    for fill in fills {
        let (buys, symbol) = (fill.quantity.is_sign_positive(), fill.symbol.to_lowercase());
        let session =
            orders.iter().find(|order| order.broker.names.contains(&symbol)).and_then(|order| order.broker.session);
        let date = fill.time.zip(session).map_or(fill.date, |(time, session)| session.trading_day(time));
        let is_for = |order: &&OrderRow| {
            (order.date, order.action.buys()) == (date, buys) && order.broker.names.contains(&symbol)
        };
        let market = match orders.iter().find(is_for) {
            Some(order) if order.broker.filled_at.is_none() => continue,
            Some(order) => name(order),
            None => {
                let mut named = orders.iter().filter(|order| order.broker.names.contains(&symbol));
                let later = named.clone().find(|order| order.date >= date);
                later.or(named.next_back()).map_or_else(|| fill.symbol.clone(), name)
            }
        };
        dealings.entry((date, market, buys)).or_default().fills.push(fill);
    }

    let paid: Vec<Paid> = dealings.values().filter_map(Dealing::paid).collect();
    let in_bp = |share: fn(&Paid) -> Option<f64>| {
        let total: Option<f64> = paid.iter().map(|one| Some(share(one)? * one.value)).sum();
        ratio(total? * 1e4, paid.iter().map(|one| one.value).sum())
    };
    let count = |is_ordered: bool, is_filled: bool| {
        dealings.values().filter(|one| one.orders.is_empty() != is_ordered && one.fills.is_empty() != is_filled).count()
    };
    let mut shortfalls = opening_positions(planned, &dealings);
    let mut rows = Vec::new();
    for ((date, symbol, _), dealing) in &dealings {
        let (ordered, filled) = (dealing.ordered(), dealing.filled());
        // What the account would have to buy to hold what the book does.
        let shortfall = shortfalls.entry(symbol.clone()).or_default();
        let before = shortfall.abs();
        *shortfall += ordered.unwrap_or_default() - filled.unwrap_or_default();
        rows.push(MatchedFill {
            date: *date,
            symbol: symbol.clone(),
            ordered,
            filled,
            is_correction: dealing.orders.is_empty() && shortfall.abs() < before,
            slippage_bp: dealing.paid().map(|paid| paid.slippage * 1e4),
        });
    }
    let corrections = rows.iter().filter(|row| row.is_correction).count();
    MatchedFills {
        matched: count(true, true),
        missed: count(true, false),
        unplanned: count(false, true) - corrections,
        corrections,
        slippage_bp: in_bp(|paid| Some(paid.slippage)),
        commission_bp: in_bp(|paid| paid.commission),
        assumed_bp: in_bp(|paid| Some(paid.assumed)),
        rows,
    }
}

/// What the book held before the first of these dealings.
fn opening_positions(planned: &Orders, dealings: &Dealings) -> BTreeMap<String, Decimal> {
    let mut held = BTreeMap::<String, Decimal>::new();
    for position in &planned.positions {
        *held.entry(position.contract.clone().unwrap_or_else(|| position.symbol.clone())).or_default() +=
            position.quantity;
    }
    for ((_, market, _), dealing) in dealings {
        *held.entry(market.clone()).or_default() -= dealing.ordered().unwrap_or_default();
    }
    held.values_mut().for_each(|units| *units = units.round_dp(4));
    held
}
