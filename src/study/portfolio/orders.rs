//! `orders`: a book or a rule, traded on over the schedule past its last price.

use super::{
    book_file::BookFile,
    called::{CalledLeg, book_of, with_calls},
    coming::settle_coming_calls,
    legs::load,
    projection::{project, unpriced_leg},
    rows::{Holder, Rows},
};
use crate::{
    Result,
    engine::{AccountTerms, Charge, Exits, Fill, Keep},
    market::{Money, Point},
    progress::Progress,
    study::{
        dates::coming_period,
        result::{OrderRow, Orders, sentences},
        settings::{Request, hold, keys},
    },
    warning::Warning,
};
use chrono::{Days, NaiveDate, NaiveTime};
use rust_decimal::Decimal;
use std::{collections::BTreeSet, ops::RangeInclusive};

pub fn orders(request: &Request, progress: &Progress) -> Result<Orders> {
    let (from, to) = coming_period(&request.settings, Days::new(31))?;
    let mut listed = if request.inputs.is_empty() {
        of_rule(request, &(from..=to), progress)?
    } else {
        of_book(request, &(from..=to), progress)?
    };
    listed.orders.retain(|order| (from..=to).contains(&order.date));
    let place_in_day = |at: &str| at.parse::<Point>().map_or(0, |point| point.order(NaiveTime::MIN, false));
    listed.orders.sort_by_key(|order| (order.date, place_in_day(&order.at)));
    Ok(listed)
}

fn of_rule(request: &Request, period: &RangeInclusive<NaiveDate>, progress: &Progress) -> Result<Orders> {
    let leg = unpriced_leg(&request.settings, period)?;
    let (account, session) =
        (leg.setup.account.clone(), leg.setup.schedule.exchange().map(|exchange| exchange.session));
    let mut listed = with_calls(&[leg], progress, |called| list(called, &account, progress))?;
    // It was traded on daily bars, which have no times.
    let (hold, mut is_entered) = (hold(&request.settings)?, true);
    listed.orders.retain_mut(|order| {
        let point = if order.action.adds() { hold.from } else { hold.to };
        let early_close = session.and_then(|session| session.early_close(order.date));
        let is_past_the_close = point.time().zip(early_close).is_some_and(|(time, closes)| time >= closes);
        order.at = if is_past_the_close { Point::Close } else { point }.to_string();
        // As in a backtest, an entry without a price is not made. A position that stays open for days is entered all the same.
        if order.action.adds() {
            is_entered = !is_past_the_close || hold.is_continuous();
        }
        is_entered
    });
    Ok(listed)
}

fn of_book(request: &Request, period: &RangeInclusive<NaiveDate>, progress: &Progress) -> Result<Orders> {
    let of_a_rule = [&keys::LONG.about, &keys::SHORT, &keys::STRATEGY, &keys::HOLD, &keys::STAKE];
    if let Some(flag) = request.settings.first_given(&of_a_rule) {
        return Err(bad_usage!("a book's legs say what they trade, so --{flag} cannot be used with one. Leave it out"));
    }
    let flags = request.settings.clone().without(&[&keys::FROM, &keys::TO]);
    let file = BookFile::read(&Request::new(request.command, &request.inputs, &flags)?)?;
    let mut legs = load(&file, &mut vec![], progress)?;
    project(&mut legs, period)?;
    with_calls(&legs, progress, |called| {
        file.check_cash(&book_of(&called, &file.account))?;
        list(called, &file.account, progress)
    })
}

/// Every order from the first day on, whether it has been filled or is to come.
fn list(mut legs: Vec<CalledLeg>, account: &AccountTerms, progress: &Progress) -> Result<Orders> {
    for leg in &mut legs {
        settle_coming_calls(leg).map_err(|cause| cause.at(&leg.loaded.place))?;
    }
    let ledger = book_of(&legs, account).simulate(Keep::Everything, progress)?;
    let (rows, mut orders) = (Rows::new(&legs), Vec::new());
    for fill in rows.in_order(&ledger) {
        let row = rows.fill(fill)?;
        orders.push(OrderRow {
            date: row.date,
            at: row.at,
            symbol: row.symbol,
            action: row.action,
            value: Money::new(row.value.to_decimal().round_dp(2))?,
            condition: condition(fill, &rows),
        });
    }
    let has_rolls_to_come = |Holder { symbol, .. }: &&Holder| {
        let instrument = &symbol.scored.loaded.instrument;
        instrument.is_futures() && instrument.listing().projected_after.is_some()
    };
    let futures: BTreeSet<&str> =
        rows.holders.iter().filter(has_rolls_to_come).map(|holder| holder.symbol.name).collect();
    let mut warnings = Vec::from_iter(ledger.ruin.map(|date| Warning::Ruin { date }));
    warnings.extend(futures.into_iter().map(|symbol| Warning::RollsUnlisted { symbol: symbol.to_owned() }));
    Ok(Orders { orders, warnings: sentences(&warnings) })
}

/// What must come true for an order to be sent. Empty if it is certain.
fn condition(fill: &Fill, rows: &Rows) -> String {
    let (own, mut parts) = (rows.holders[fill.source.symbol].symbol, Vec::new());
    if !own.scored.loaded.instrument.listing().is_projected(fill.at.moment.date) {
        return String::new();
    }
    if let Some(condition) = &own.condition {
        parts.push(if fill.action.adds() { condition.clone() } else { "if it was entered".into() });
    }
    // An order that adds may be what is left of another leg's exit.
    if !fill.action.adds() || !fill.others.is_empty() {
        let exits: BTreeSet<String> =
            rows.holders_of(fill).filter_map(|holder| worded(holder.leg.loaded.setup.terms.exits)).collect();
        parts.extend(exits.into_iter().map(|exits| format!("unless {exits} was reached")));
    }
    parts.join(", ")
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
