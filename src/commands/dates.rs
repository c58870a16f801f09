//! `dates`: the days on which a rule fires, past or future.

use crate::{
    Result,
    calendar::Calendar,
    rule::{Matcher, Rule},
    settings::{self, Settings, coming_period, keys},
    warning::Warning,
};
use chrono::{Days, NaiveDate};

/// The matching dates, and a warning if one is due. The period runs a year from today unless set.
pub fn dates(rule: &str, settings: &Settings) -> Result<(Vec<NaiveDate>, Option<Warning>)> {
    let rule: Rule = rule.parse()?;
    let (from, to) = coming_period(settings, Days::new(365));
    let mut schedule = settings::schedule(settings, &mut vec![])?;
    match settings.get(&keys::SYMBOLS) {
        Some(list) if list.contains([',', '@']) => {
            return Err(bad_usage!("dates lists the events of one symbol. Give --symbols one name"));
        }
        Some(symbol) => schedule.keep_events_of(symbol.trim()),
        None => {}
    }
    schedule.check_scheduled(from, to)?;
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
