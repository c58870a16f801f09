//! A book's orders, for a real account.

use super::listing::Listing;
use crate::{
    Result,
    book::{LoadedLeg, book_of, with_calls},
    engine::{AccountTerms, Action, End, Keep, Reason, Sizing, Source},
    market::{Moment, Money, rounded, to_f64},
    progress::Progress,
    result::{OrderRow, OrderType},
    warning::{Examples, Warning},
    words::excerpt,
};
use chrono::NaiveDate;
use rust_decimal::Decimal;
use std::collections::BTreeMap;

/// Scales the book so that it has this `equity` at its last price.
pub fn size_from(
    equity: Decimal,
    account: &mut AccountTerms,
    legs: &mut [LoadedLeg],
    progress: &Progress,
) -> Result<()> {
    let mut own = account.capital;
    if account.compounds {
        own = with_calls(legs, progress, |called| {
            let book = book_of(&called, account);
            let ledger = book.simulate(Keep::Days, progress)?;
            let real_days = ledger.dates.partition_point(|date| *date <= book.last_real_day());
            account.capital.plus(ledger.net_over(0..real_days)?)
        })?;
    } else {
        account.real_equity = Some(to_f64(equity));
    }
    if own <= Money::ZERO {
        return Err(bad_data!(
            "the book's own equity ran out, so it has no sizes to scale to --equity. Start it later with `from`"
        ));
    }
    let scale = rounded(to_f64(equity) / own.to_f64())?;
    account.capital = account.capital.times(scale)?;
    for leg in legs {
        if let Sizing::Stake(amount) | Sizing::Risk(amount) = &mut leg.setup.terms.sizing {
            *amount = Money::product(*amount, scale)?.to_decimal();
        }
    }
    Ok(())
}

/// One thing that the book can hold: a market, or one contract of a chain.
struct Position {
    source: Source,
    contract: u16,
    /// In lower case.
    names: Vec<String>,
    /// In units, before the first order.
    wanted: Decimal,
    held: Decimal,
}

/// The orders that turn the `holdings` into what the book holds as the day `from` starts.
pub fn align(
    listing: &Listing,
    holdings: &[(String, Decimal)],
    from: NaiveDate,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<OrderRow>> {
    let mut positions = positions(listing, from)?;
    let mut unknown = Vec::new();
    for (name, quantity) in holdings {
        let mut named = positions.values_mut().filter(|position| position.names.contains(&name.to_lowercase()));
        match (named.next(), named.next()) {
            (Some(position), None) => position.held += quantity,
            (Some(_), Some(_)) => {
                return Err(bad_data!(
                    "the account's `{}` could be several of the book's markets or contracts. Name a future by its contract, such as ZCZ24, and anything else as the orders' column `symbol` does",
                    excerpt(name)
                ));
            }
            (None, _) if !quantity.is_zero() => unknown.push(name),
            (None, _) => {}
        }
    }
    warnings.extend(Examples::of(unknown, 20).map(Warning::HoldingsUnknown));

    let mut orders = Vec::new();
    for Position { source, contract, wanted, held, .. } in positions.into_values() {
        let change = wanted - held;
        // An account's file has fewer digits than the book's sizes.
        if to_f64(change).abs() <= 1e-6 * to_f64(wanted).abs() {
            continue;
        }
        let (market, buys) = (listing.rows.market(source), change.is_sign_positive());
        let Some(last) = market.listing().projected_after.or(market.dates().last().copied()) else { continue };
        let last_bar = market.dates().partition_point(|date| *date <= last) - 1;
        let date = market.dates().iter().copied().find(|date| *date > last && *date >= from).unwrap_or(from);
        let at = End { moment: Moment::open(date), price: market.traded_close(last_bar).unwrap_or_default() };
        let reduced = if held.is_sign_positive() == buys { Decimal::ZERO } else { held.abs().min(change.abs()) };
        for (adds, units) in
            [(false, reduced), (true, change.abs() - reduced)].into_iter().filter(|(_, units)| !units.is_zero())
        {
            let exposure = Money::product(units, listing.rows.multiplier(source))?.to_decimal();
            let order = listing.at_the_open(source, contract, Action::of(buys, adds), exposure, at, Reason::Align)?;
            orders.push(OrderRow { kind: OrderType::Market, leg: String::new(), ..order });
        }
    }
    Ok(orders)
}

/// Every position is closed by the end of the projection, so what is held is the opposite of the orders to come.
fn positions(listing: &Listing, from: NaiveDate) -> Result<BTreeMap<(u64, String), Position>> {
    let key = |source: Source, contract: u16| {
        let market = listing.rows.market(source);
        (market.listing().key, market.contracts().get(usize::from(contract)).cloned().unwrap_or_default())
    };
    let mut positions = BTreeMap::new();
    for (symbol, holder) in listing.rows.holders.iter().enumerate() {
        for (part, market) in holder.symbol.scored.loaded.instrument.markets().into_iter().enumerate() {
            if !market.has_units() {
                return Err(bad_usage!(
                    "{} is a file of returns, which has no units for --account to count. Give its prices",
                    holder.symbol.name
                ));
            }
            for contract in 0..market.contracts().len().max(1) as u16 {
                let source = Source { symbol, part };
                let new = || Position { source, contract, names: vec![], wanted: Decimal::ZERO, held: Decimal::ZERO };
                let position = positions.entry(key(source, contract)).or_insert_with(new);
                position.names.extend(listing.names(source, contract, from));
            }
        }
    }
    for fill in listing.ledger.fills.iter().filter(|fill| listing.is_to_come(fill)) {
        let (row, holder) = (listing.rows.fill(fill)?, listing.rows.holders[fill.source.symbol]);
        let hangs = holder.symbol.condition.is_some();
        if row.date < from && (hangs || holder.leg.loaded.setup.terms.exits.are_set()) {
            return Err(bad_data!(
                "what the book holds of {} hangs on prices from before {from} that it lacks. Bring them up to date",
                row.symbol
            ));
        }
        if let Some(position) = positions.get_mut(&key(fill.source, fill.contract))
            && row.date >= from
            && !hangs
        {
            position.wanted -= row.quantity;
        }
    }
    Ok(positions)
}
