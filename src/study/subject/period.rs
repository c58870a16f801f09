//! The days that the files beside the prices allow to be scored.

use crate::{
    Result,
    engine::{Dates, Tape},
    market::Series,
    rule::Rule,
    study::settings::Setup,
};
use chrono::NaiveDate;
use std::collections::BTreeSet;

/// The setup's period, less the days further beyond a list of events than its longest gap. An event may lie unlisted there.
/// The days after `projected_after` are only listed, and never scored, so they stay.
pub fn covered_period(rules: &[&Rule], setup: &Setup, projected_after: Option<NaiveDate>) -> Dates {
    let (mut period, last_real_day) = (setup.period, projected_after.unwrap_or(NaiveDate::MAX));
    let used: BTreeSet<&str> = rules.iter().flat_map(|rule| rule.terms()).filter_map(Rule::event).collect();
    for dates in used.into_iter().filter_map(|name| setup.schedule.events.get(name)) {
        let gaps = dates.windows(2).map(|pair| pair[1] - pair[0]);
        let Some(longest) = gaps.max().filter(|gap| !gap.is_zero()) else { continue };
        let (from, to) = (dates[0] - longest, dates[dates.len() - 1] + longest);
        period.from = period.from.max(Some(from.min(last_real_day)));
        if to < last_real_day {
            period.to = Some(period.to.unwrap_or(NaiveDate::MAX).min(to));
        }
    }
    period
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
        let scored = tape.scored().iter().map(|found| found.date).take_while(|date| *date <= last_day);
        rates.check_covers([tape.entry(tape.first()).moment.date].into_iter().chain(scored), good_for)?;
    }
    Ok(())
}
