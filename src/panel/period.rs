//! The days that the files beside the prices allow to be scored.

use crate::{
    Result,
    engine::{Dates, Moves, Tape},
    market::Series,
    rule::Rule,
    settings::Setup,
};
use chrono::NaiveDate;
use std::collections::BTreeSet;

/// The `given` period. An end that it leaves open is that of the `calls`, since days beyond those are no passes.
pub fn called_period(moves: &Moves, given: Dates, calls: Dates) -> Result<Dates> {
    let (Some(first), Some(last)) = (calls.from, calls.to) else { return Ok(given) };
    if moves.instrument.listing().projected_after.is_some() {
        return Ok(given);
    }
    let period = Dates { from: given.from.or(calls.from), to: given.to.or(calls.to) };
    match Tape::new(moves, period) {
        Ok(_) => Ok(period),
        Err(_) => Err(bad_data!(
            "the calls run from {first} to {last}, and no day of that can be scored. Check their dates against the prices', and --from and --to"
        )),
    }
}

/// The `asked` period, less the days on which an event may lie unlisted: those that a built-in list does not cover, and
/// those further beyond a file's list than its longest gap. Days past the last price are only listed, and never scored, so they stay.
pub fn covered_period(rules: &[&Rule], moves: &Moves, asked: Dates) -> Result<Dates> {
    let (mut period, last_real_day) = (asked, moves.instrument.listing().projected_after.unwrap_or(NaiveDate::MAX));
    let used: BTreeSet<&str> = rules.iter().flat_map(|rule| rule.terms()).filter_map(Rule::event).collect();
    for name in used {
        let events = moves.calendar.event_days(name)?;
        let (from, to) = match (&events.covers, events.extent(), events.gaps().max()) {
            (Some(covers), ..) => (*covers.start(), *covers.end()),
            (None, Some(extent), Some(longest)) => (*extent.start() - longest, *extent.end() + longest),
            _ => continue,
        };
        period.from = period.from.max(Some(from.min(last_real_day)));
        if to < last_real_day {
            period.to = Some(period.to.unwrap_or(NaiveDate::MAX).min(to));
        }
    }
    Ok(period)
}

/// Refuses real days that the exchange's schedule, a series that the rules read, `fx` or `carry` does not reach.
pub fn check_covered(rules: &[&Rule], setup: &Setup, tape: &Tape) -> Result<()> {
    let last_day = tape.last_real_day();
    setup.schedule.check_covers(tape.first().date, last_day)?;
    let used: BTreeSet<&str> = rules.iter().flat_map(|rule| rule.series()).collect();
    for read in used.into_iter().filter_map(|name| setup.knowledge.series.get(name)) {
        let (last, _) = read.series.values[read.series.values.len() - 1];
        Series::check_age(&read.series.name, last, last_day, Series::READING_DAYS)?;
    }
    for (rates, good_for) in [(&setup.terms.fx, Series::PRICE_DAYS), (&setup.terms.carry, Series::RATE_DAYS)] {
        let Some(rates) = rates else { continue };
        let scored = tape.scored().iter().map(|price_move| price_move.date).take_while(|date| *date <= last_day);
        rates.check_covers([tape.entry(tape.first()).moment.date].into_iter().chain(scored), good_for)?;
    }
    Ok(())
}
