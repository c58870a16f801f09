//! `dates`: the days on which a rule fires, past or future.

use crate::{
    Result,
    calendar::{Calendar, Schedule},
    rule::{Matcher, Rule},
    settings::{self, Settings, keys},
    warning::Warning,
};
use chrono::{Datelike, Days, NaiveDate, Utc};

/// The matching dates, and a warning if one is due. The period runs a year from today unless set.
pub fn dates(rule: &str, settings: &Settings) -> Result<(Vec<NaiveDate>, Option<Warning>)> {
    let rule: Rule = rule.parse()?;
    let (from, to) = coming_period(settings, Days::new(365))?;
    let mut schedule = settings::schedule(settings, &mut vec![])?;
    match settings.get(&keys::SYMBOLS)? {
        Some(list) if list.contains([',', '@']) => {
            return Err(bad_usage!("dates lists the events of one symbol. Give --symbols one name"));
        }
        Some(symbol) => schedule.keep_events_of(symbol.trim()),
        None => {}
    }
    check_scheduled(&schedule, from, to)?;
    let calendar = Calendar::new(&[], from, to, &schedule);
    for name in rule.terms().into_iter().filter_map(Rule::event) {
        calendar.event_days(name)?.check_covers(name, from, to)?;
    }
    let days = Matcher::new(&calendar).days(&rule)?;
    let dates: Vec<_> = days
        .ones()
        .filter(|&day| calendar.trades(day))
        .map(|day| calendar.days[day].date())
        .filter(|date| (from..=to).contains(date))
        .collect();
    let warning = dates.is_empty().then_some(Warning::NoDates { from, to });
    Ok((dates, warning))
}

/// The period that was set. It is of this `length`, and starts today, where it was not.
pub fn coming_period(settings: &Settings, length: Days) -> Result<(NaiveDate, NaiveDate)> {
    let (period, today) = (settings::period(settings)?, Utc::now().date_naive());
    Ok(match (period.from, period.to) {
        (Some(from), to) => (from, to.unwrap_or(from + length)),
        (None, Some(to)) => (if to < today { to - length } else { today }, to),
        (None, None) => (today, today + length),
    })
}

/// Refuses days that no schedule covers.
pub fn check_scheduled(schedule: &Schedule, from: NaiveDate, to: NaiveDate) -> Result<()> {
    let years = schedule.years().ok_or_else(|| {
        bad_usage!("listing days needs a schedule. Give --exchange, such as XNYS, or --holidays FILE")
    })?;
    match schedule.exchange() {
        Some(_) => schedule.check_covers(from, to),
        None if years.contains(&from.year()) && years.contains(&to.year()) => Ok(()),
        None => Err(bad_data!(
            "the holidays file covers {} to {}, but the days asked for run from {from} to {to}. Narrow them with --from and --to",
            years.start(),
            years.end()
        )),
    }
}
