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
pub fn covered_period(rules: &[&Rule], setup: &Setup) -> Dates {
    let mut period = setup.period;
    let used: BTreeSet<&str> = rules.iter().flat_map(|rule| rule.terms()).filter_map(Rule::event).collect();
    for dates in used.into_iter().filter_map(|name| setup.schedule.events.get(name)) {
        let gaps = dates.windows(2).map(|pair| pair[1] - pair[0]);
        let Some(longest) = gaps.max().filter(|gap| !gap.is_zero()) else { continue };
        period.from = period.from.max(Some(dates[0] - longest));
        period.to = Some(period.to.unwrap_or(NaiveDate::MAX).min(dates[dates.len() - 1] + longest));
    }
    period
}

/// Refuses a series that the rules read, if it has run out before the last scored day.
pub fn check_series(rules: &[&Rule], setup: &Setup, tape: &Tape) -> Result<()> {
    let used: BTreeSet<&str> = rules.iter().flat_map(|rule| rule.series()).collect();
    for read in used.into_iter().filter_map(|name| setup.knowledge.series.get(name)) {
        let (last, _) = read.series.values[read.series.values.len() - 1];
        Series::check_age(&read.series.name, last, tape.last().date, Series::READING_DAYS)?;
    }
    Ok(())
}
