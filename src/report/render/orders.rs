//! Orders as a table, as a broker's basket, and as a calendar.

use super::sheet::{Sheet, word};
use crate::{
    Result,
    engine::Reason,
    result::{OrderRow, OrderType, Orders},
    words::{printable, slug},
};
use chrono::{DateTime, SecondsFormat, Utc};
use ics::{
    Event, ICalendar, escape_text,
    parameters::Value,
    properties::{DtStart, Sequence, Summary},
};
use std::collections::HashMap;

pub const CALENDAR_START: &str = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//fairodds//orders//EN\r\n";
const STAMP: &str = "%Y%m%dT%H%M%SZ";
/// An entry's revision is the seconds since this time in 2023, so that a later export wins.
const FIRST_REVISION: i64 = 1_700_000_000;

pub fn table(orders: &[OrderRow]) -> Sheet {
    let filled = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    Sheet::of("orders", orders)
        .with("date", |order| order.date)
        .with("at", |order| order.at.as_str())
        .with("symbol", |order| filled(&order.symbol))
        .with("action", |order| word(order.action))
        .with("value", |order| order.value)
        .with("condition", |order| filled(&order.condition))
        .with("quantity", |order| order.quantity)
        .with("contract", |order| order.contract.as_deref())
        .with("type", |order| word(order.kind))
        .with("price", |order| order.price)
        .with("currency", |order| order.currency.as_deref())
        .with("time", |order| order.time.map(|time| time.to_rfc3339_opts(SecondsFormat::Secs, true)))
        .with("leg", |order| filled(&order.leg))
        .with("reason", |order| word(order.reason))
        .done()
}

/// An order that waits for a time of day.
fn is_timed(order: &OrderRow) -> bool {
    order.kind == OrderType::Market && order.reason != Reason::Align
}

/// What stops an order from going into a basket, with the remedy.
fn fault(order: &OrderRow) -> Option<String> {
    let broker = &order.broker;
    Some(match order.quantity {
        // The broker cancels an exit whose stop or target has been filled.
        _ if !order.condition.is_empty() && broker.bracket.is_none() => {
            let remedy =
                if order.condition.starts_with("if ") { "Bring the prices up to date, or send" } else { "Send" };
            format!("hangs on a condition ({}). {remedy} the day's orders by hand", printable(&order.condition))
        }
        _ if broker.ticker.is_none() => "has no ticker. Give a book whose leg has a `ticker`".into(),
        None => "has no quantity. Bring its prices up to date".into(),
        Some(units) if !units.is_integer() => {
            format!("is for {} units, which is not whole. Give its leg a `lot`", units.abs())
        }
        _ if order.currency.is_none() => "has no currency. Give its leg a `currency`, such as \"USD\"".into(),
        _ if broker.is_futures && broker.route.is_none() => {
            "is for a future with no exchange. Give its leg a `route`, such as \"CBOT\"".into()
        }
        _ if broker.is_futures && broker.month.is_none() => {
            "is for a contract whose month is not known. Give `futures` a file for each contract".into()
        }
        _ if is_timed(order) && order.time.is_none() => {
            "is due at a time whose zone is not known. Give its leg a `tz`".into()
        }
        _ => return None,
    })
}

/// One day's orders, as Interactive Brokers' BasketTrader reads them.
pub fn basket(listed: &Orders) -> Result<Sheet> {
    let orders = &listed.orders[..];
    for order in orders {
        if order.date != orders[0].date {
            let (first, second) = (orders[0].date, order.date);
            return Err(bad_usage!(
                "a basket is sent at once, and these orders fall on {first} and {second}. Give one day with --from"
            ));
        } else if let Some(fault) = fault(order) {
            let (action, symbol) = (word(order.action).unwrap_or_default(), printable(&order.symbol));
            return Err(bad_data!("the order to {action} {symbol} on {} {fault}", order.date));
        }
    }
    let name: String = slug(&listed.name).chars().filter(char::is_ascii_alphanumeric).collect();
    let tag = |order: &OrderRow| format!("{name}{}", order.date.format("%Y%m%d"));
    let security = |order: &OrderRow| match &order.broker.route {
        _ if order.broker.is_futures => "FUT",
        Some(route) if route.eq_ignore_ascii_case("IDEALPRO") => "CASH",
        _ => "STK",
    };
    let order_type = |order: &OrderRow| match order.kind {
        OrderType::MarketOnClose => "MOC",
        OrderType::MarketOnOpen | OrderType::Market => "MKT",
        OrderType::Stop => "STP",
        OrderType::Limit => "LMT",
    };
    let price_if = |kind: OrderType| move |order: &OrderRow| if order.kind == kind { order.price } else { None };
    let mut sheet = Sheet::of("orders", orders)
        .with("Action", |order| if order.action.buys() { "BUY" } else { "SELL" })
        .with("Quantity", |order| order.quantity.map(|units| units.abs().normalize()))
        .with("Symbol", |order| order.broker.ticker.as_deref())
        .with("SecType", security)
        .with("LastTradingDayOrContractMonth", |order| {
            order.broker.month.map(|month| format!("{}{:02}", month / 12, month % 12 + 1))
        })
        .with("Exchange", |order| order.broker.route.as_deref().unwrap_or("SMART"))
        .with("Currency", |order| order.currency.as_deref())
        .with("TimeInForce", |order| if order.kind == OrderType::MarketOnOpen { "OPG" } else { "DAY" })
        .with("OrderType", order_type)
        .with("LmtPrice", price_if(OrderType::Limit))
        .with("AuxPrice", price_if(OrderType::Stop))
        .with("BasketTag", tag);
    if orders.iter().any(is_timed) {
        let after = |order: &OrderRow| {
            if is_timed(order) { Some(order.time?.format("%Y%m%d %H:%M:%S UTC").to_string()) } else { None }
        };
        sheet = sheet.with("GoodAfter", after);
    }
    if orders.iter().any(|order| order.broker.bracket.is_some()) {
        sheet = sheet.with("OcaGroup", |order| order.broker.bracket.map(|bracket| format!("{}x{bracket}", tag(order))));
    }
    Ok(sheet.done())
}

/// An event for each order. Its UID leaves out the size, the price and the condition, which a later export may change.
pub fn calendar(listed: &Orders, now: DateTime<Utc>) -> String {
    let (mut calendar, mut repeats) = (ICalendar::new("2.0", "-//fairodds//orders//EN"), HashMap::new());
    for order in &listed.orders {
        let identity = serde_json::json!([listed.name, order.symbol, order.date, order.at, order.action, order.reason])
            .to_string();
        let repeat = repeats.entry(identity.clone()).and_modify(|count| *count += 1).or_insert(0);
        let hash = blake3::hash(format!("{identity}{repeat}").as_bytes()).to_string();
        let mut event = Event::new(format!("{}@fairodds", &hash[..32]), now.format(STAMP).to_string());
        event.push(Sequence::new((now.timestamp() - FIRST_REVISION).to_string()));
        let mut start = DtStart::new(order.date.format("%Y%m%d").to_string());
        start.add(Value::DATE);
        event.push(start);
        event.push(Summary::new(escape_text(printable(&summary(order)))));
        calendar.add_event(event);
    }
    calendar.to_string()
}

fn summary(order: &OrderRow) -> String {
    let size = match order.quantity {
        Some(units) => format!(
            "{} {} ({:.2})",
            units.abs().round_dp(4),
            order.contract.as_ref().unwrap_or(&order.symbol),
            order.value
        ),
        None => format!("{:.2} {}", order.value, order.symbol),
    };
    let when = match order.price {
        Some(price) => format!("on a {} at {price}", word(order.kind).unwrap_or_default()),
        None => format!("at {}", order.at),
    };
    format!("{:?} {} {when} {}", order.action, size.trim_end(), order.condition).trim_end().to_owned()
}
