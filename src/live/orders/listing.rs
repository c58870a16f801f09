//! A ledger's fills and resting orders, as orders that a trader can send.

use crate::{
    Result,
    book::{CalledLeg, Holder, Rows, name_of},
    engine::{Action, Charge, End, Exits, Fill, Ledger, Reason, Resting, Source},
    futures::MONTH_LETTERS,
    market::{Chain, Instrument, Moment, Money, Point},
    result::{AtBroker, OpenPosition, OrderRow, OrderType},
    warning::{Examples, Warning},
};
use chrono::{Datelike, NaiveDate};
use rust_decimal::Decimal;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

pub struct Listing<'a> {
    pub rows: Rows<'a>,
    pub ledger: &'a Ledger,
}

impl<'a> Listing<'a> {
    pub fn new(legs: &'a [CalledLeg<'a>], ledger: &'a Ledger) -> Self {
        Self { rows: Rows::new(legs), ledger }
    }

    pub fn is_to_come(&self, fill: &Fill) -> bool {
        self.rows.market(fill.source).listing().is_projected(fill.at.moment.date)
    }

    pub fn order(&self, fill: &Fill) -> Result<OrderRow> {
        let (row, market) = (self.rows.fill(fill)?, self.rows.market(fill.source));
        let Holder { leg, symbol } = self.rows.holders[fill.source.symbol];
        let (routing, name) = (&leg.loaded.routing, &market.listing().symbol);
        let kind = match fill.reason {
            Reason::Stop if symbol.scored.tape.moves.has_one_market() => OrderType::Stop,
            Reason::Target if symbol.scored.tape.moves.has_one_market() => OrderType::Limit,
            _ => OrderType::at(row.at.parse()?),
        };
        let knows_its_contract = symbol.roll.unknown_from.is_none_or(|date| fill.at.moment.date < date);
        let month = match market {
            Instrument::Chain(Chain { plan: Some(plan), .. }) if knows_its_contract => {
                plan.months.get(usize::from(fill.contract)).copied()
            }
            _ => None,
        };
        let has_prices = market.has_units() && market.listing().projected_after != Some(NaiveDate::MIN);
        Ok(OrderRow {
            date: row.date,
            at: row.at,
            symbol: row.symbol,
            action: row.action,
            value: Money::new(row.value.to_decimal().round_dp(2))?,
            condition: self.condition(fill),
            quantity: has_prices.then_some(row.quantity),
            contract: if knows_its_contract { row.contract } else { None },
            kind,
            price: matches!(kind, OrderType::Stop | OrderType::Limit).then_some(fill.at.price.normalize()),
            currency: name_of(&routing.currency, name),
            time: symbol
                .scored
                .tape
                .moves
                .clock_of(fill.source.part)
                .instant(fill.at.moment)
                .utc
                .map(|time| time.and_utc()),
            leg: row.legs,
            reason: if matches!(fill.reason, Reason::Size | Reason::End | Reason::Ruin) {
                Reason::Call
            } else {
                fill.reason
            },
            broker: AtBroker {
                ticker: name_of(&routing.ticker, name),
                route: name_of(&routing.route, name),
                is_futures: market.is_futures(),
                session: symbol.scored.tape.moves.clock_of(fill.source.part).session(),
                month,
                bracket: self.ends_a_resting_trade(fill).then_some(fill.source.symbol),
                holder: fill.source.symbol,
                names: self.names(fill.source, fill.contract, row.date),
                filled_at: (!self.is_to_come(fill)).then_some(fill.at.price),
                costs: fill.costs,
                multiplier: self.rows.multiplier(fill.source),
            },
        })
    }

    /// All that a market, or one of its contracts, may be called around a day. They are in lower case.
    pub fn names(&self, source: Source, contract: u16, now: NaiveDate) -> Vec<String> {
        let (market, routing) = (self.rows.market(source), &self.rows.holders[source.symbol].leg.loaded.routing);
        let mut names = vec![self.rows.market_name(source)];
        names.extend(market.contracts().get(usize::from(contract)).cloned());
        names.extend(contract_names(&market.listing().symbol, market, contract, now));
        if let Some(ticker) = name_of(&routing.ticker, &market.listing().symbol) {
            names.extend(
                name_of(&routing.currency, &market.listing().symbol).map(|currency| format!("{ticker}.{currency}")),
            );
            names.extend(contract_names(&ticker, market, contract, now));
            names.push(ticker);
        }
        names.iter().map(|name| name.to_lowercase()).collect()
    }

    /// What the book holds at its last prices. Every position is closed in the end, so that is the opposite of the orders to come.
    pub fn open_positions(&self) -> Result<Vec<OpenPosition>> {
        let mut held: BTreeMap<(String, Option<String>), Decimal> = BTreeMap::new();
        for fill in self.ledger.fills.iter().filter(|fill| self.is_to_come(fill)) {
            if self.rows.holders[fill.source.symbol].symbol.condition.is_none() {
                let row = self.rows.fill(fill)?;
                *held.entry((row.symbol, row.contract)).or_default() -= row.quantity;
            }
        }
        let position = |((symbol, contract), units): (_, Decimal)| OpenPosition {
            symbol,
            contract,
            quantity: units.round_dp(6).normalize(),
        };
        Ok(held.into_iter().map(position).filter(|position| !position.quantity.is_zero()).collect())
    }

    /// An order that is not among the ledger's fills, for the start of a day. `at` has the market's price.
    pub fn at_the_open(
        &self,
        source: Source,
        contract: u16,
        action: Action,
        exposure: Decimal,
        at: End,
        reason: Reason,
    ) -> Result<OrderRow> {
        let proceeds =
            self.rows.holders[source.symbol].leg.loaded.setup.terms.value_of(exposure, at.price, at.moment.date)?;
        let fill = Fill {
            step: 0,
            at,
            contract,
            action,
            exposure,
            proceeds,
            costs: Money::ZERO,
            reason,
            source,
            others: vec![],
        };
        let mut order = self.order(&fill)?;
        // Intraday bars have a clock, but do not say when the market opens.
        if order.at != Point::Open.to_string() {
            (order.date, order.at, order.time) = (at.moment.date, Point::Open.to_string(), None);
        }
        order.condition.clear();
        order.broker.filled_at = None;
        Ok(order)
    }

    /// The stops and targets of the open trades, as they stand on their first day in the period.
    pub fn resting(&self, period: &RangeInclusive<NaiveDate>) -> Result<Vec<OrderRow>> {
        let (mut first_days, mut orders) = (BTreeMap::new(), Vec::new());
        for resting in self.ledger.resting.iter().filter(|resting| period.contains(&resting.date)) {
            let &Resting { symbol, date, contract, action, exposure, price, from_below, reason } = resting;
            let source = Source { symbol, part: 0 };
            if *first_days.entry(symbol).or_insert(date) != date {
                continue;
            }
            // The market reaches this price exactly when it reaches the level.
            let tick = tick(self.rows.market(source));
            let price =
                if from_below { (price / tick).round_dp(6).ceil() } else { (price / tick).round_dp(6).floor() } * tick;
            let mut order = self.at_the_open(
                source,
                contract,
                action,
                exposure,
                End { moment: Moment::open(date), price },
                reason,
            )?;
            order.broker.bracket = Some(symbol);
            orders.push(order);
        }
        Ok(orders)
    }

    /// Whether it closes a trade whose stop or target rests on that day, and nothing else.
    fn ends_a_resting_trade(&self, fill: &Fill) -> bool {
        let is_its_own = |resting: &Resting| {
            (resting.symbol, resting.date, resting.exposure) == (fill.source.symbol, fill.at.moment.date, fill.exposure)
        };
        fill.reason == Reason::Call
            && !fill.action.adds()
            && fill.others.is_empty()
            && self.ledger.resting.iter().any(is_its_own)
    }

    /// What must come true for an order to be sent. Empty if it is certain.
    fn condition(&self, fill: &Fill) -> String {
        let (own, mut parts) = (self.rows.holders[fill.source.symbol].symbol, Vec::new());
        if !self.is_to_come(fill) {
            return String::new();
        }
        if let Some(condition) = &own.condition {
            parts.push(if fill.action.adds() { condition.clone() } else { "if it was entered".into() });
        }
        if fill.reason == Reason::Roll && own.roll.may_be_sooner {
            parts.push("or sooner, once the next contract has traded more on three days running".into());
        }
        // An order that adds may be what is left of another leg's exit.
        if !fill.action.adds() || !fill.others.is_empty() || fill.reason != Reason::Call {
            let exits: BTreeSet<String> =
                self.rows.holders_of(fill).filter_map(|holder| worded(holder.leg.loaded.setup.terms.exits)).collect();
            parts.extend(exits.into_iter().map(|exits| format!("unless {exits} was reached")));
        }
        parts.join(", ")
    }

    /// A warning if a market lacks a price for a day that another has.
    pub fn prices_behind(&self) -> Option<Warning> {
        let instruments = || self.rows.holders.iter().map(|holder| &holder.symbol.scored.loaded.instrument);
        let last_price = |instrument: &Instrument| instrument.listing().projected_after;
        let latest = instruments().filter_map(last_price).max()?;
        let is_behind = |instrument: &&Instrument| {
            instrument.dates().iter().any(|date| instrument.listing().is_projected(*date) && *date <= latest)
        };
        let named =
            |instrument: &Instrument| Some(format!("{} on {}", instrument.listing().symbol, last_price(instrument)?));
        let behind: BTreeSet<String> =
            instruments().filter(is_behind).filter(|own| last_price(own) < Some(latest)).filter_map(named).collect();
        Examples::of(behind, 5).map(|markets| Warning::PricesBehind { markets, latest })
    }

    /// A warning for each future that may roll by the `last` day without that being listed.
    pub fn unlisted_rolls(&self, last: NaiveDate) -> Vec<Warning> {
        let mut unlisted = BTreeMap::new();
        for Holder { symbol, .. } in &self.rows.holders {
            let instrument = &symbol.scored.loaded.instrument;
            let from = match instrument.first() {
                Instrument::Chain(Chain { plan: Some(_), .. }) => symbol.roll.unknown_from,
                other if other.is_futures() => other.listing().projected_after.and_then(|date| date.succ_opt()),
                _ => None,
            };
            unlisted.extend(from.filter(|from| *from <= last).map(|from| (symbol.name, from)));
        }
        unlisted.into_iter().map(|(symbol, from)| Warning::RollsUnlisted { symbol: symbol.to_owned(), from }).collect()
    }
}

/// As in `ZCZ2024`, `ZCZ24` and `ZCZ4`. A year of one digit is that of a contract near the day `now`.
fn contract_names(root: &str, market: &Instrument, contract: u16, now: NaiveDate) -> Vec<String> {
    let Instrument::Chain(Chain { plan: Some(plan), .. }) = market else { return vec![] };
    let month = plan.months[usize::from(contract)];
    let (letter, year) = (char::from(MONTH_LETTERS.as_bytes()[month.rem_euclid(12) as usize]), month / 12);
    let mut names = vec![format!("{root}{letter}{year}"), format!("{root}{letter}{:02}", year % 100)];
    if (year - now.year()).abs() < 5 {
        names.push(format!("{root}{letter}{}", year % 10));
    }
    names
}

/// The largest step that the latest closes are all multiples of. Prices that went through floats get a usual one.
fn tick(market: &Instrument) -> Decimal {
    let real = market.dates().partition_point(|date| !market.listing().is_projected(*date));
    let closes: Vec<Decimal> =
        (real.saturating_sub(250)..real).filter_map(|bar| market.traded_close(bar)).map(|close| close.abs()).collect();
    let last = closes.last().copied().unwrap_or(Decimal::ONE);
    let usual = if last >= Decimal::TEN { Decimal::new(1, 2) } else { Decimal::new(1, 4) };
    let mut step = Decimal::ZERO;
    for mut other in closes {
        while !other.is_zero() {
            (step, other) = (other, step % other);
        }
    }
    // A few round prices do not show a step that coarse.
    if step * Decimal::from(500_000) > last && step * Decimal::from(500) < last { step } else { usual }
}

/// None if there is no stop and no target.
fn worded(exits: Exits) -> Option<String> {
    let distance = |(name, distance): (&str, Option<Charge>)| match distance? {
        Charge::Share(share) => Some(format!("the {name} of {}%", (share * Decimal::ONE_HUNDRED).normalize())),
        Charge::PerUnit(points) | Charge::PerOrder(points) => Some(format!("the {name} of {points} a unit")),
    };
    let both: Vec<String> = [("stop", exits.stop), ("target", exits.target)].into_iter().filter_map(distance).collect();
    exits.are_set().then(|| both.join(" or "))
}
