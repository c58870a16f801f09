//! The families of rules that a scan tries.

use crate::{
    Result,
    bits::Bits,
    calendar::{Calendar, Status, TradingDay},
    engine::Tape,
    load::{Fingerprint, read_text},
    progress::Progress,
    rule::{Family, Rule},
    words,
};
use chrono::{Datelike, Days, NaiveDate};
use serde::{Deserialize, Serialize};
use std::{
    ops::RangeInclusive,
    sync::{Arc, Mutex},
};

/// The test's tables take about a third of a byte for each rule and day.
const MAX_RULE_DAYS: usize = 10_000_000_000;
/// Keeping the days of more would take much memory, and spare little of such a search's time.
const MOST_SHARED_RULES: usize = 20_000;
const MAX_TERMS: usize = 10_000_000;
/// The calendar days that a seasonal window may last.
pub const WINDOW_LENGTHS: RangeInclusive<u64> = 5..=90;
const CLASSIC: &str = include_str!("../../strategies/universes/classic.txt");
const WIDE: &str = include_str!("../../strategies/universes/wide.txt");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Universe {
    /// Each family, with where it was written.
    families: Vec<(String, String)>,
    /// The user wrote some of the rules, so one that cannot apply is an error and not left out.
    pub custom: bool,
    /// It starts with every seasonal window.
    pub windows: bool,
    /// The symbols of a list mostly have one calendar, and each has a clone of the universe.
    #[serde(skip)]
    latest: Arc<Mutex<Option<Arc<OnCalendar>>>>,
}

/// Rules that go by the calendar alone, each with the days of one calendar that it matches.
#[derive(Debug)]
struct OnCalendar {
    facts: CalendarFacts,
    rules: Vec<Rule>,
    days: Vec<Bits>,
}

/// All that such rules can see.
#[derive(Debug, PartialEq)]
struct CalendarFacts {
    days: Vec<TradingDay>,
    status: Vec<Status>,
    holidays: Vec<(usize, String)>,
    is_daily: bool,
}

impl CalendarFacts {
    fn of(calendar: &Calendar) -> Self {
        let (days, status, holidays) = (calendar.days.clone(), calendar.status.clone(), calendar.named.clone());
        Self { days, status, holidays, is_daily: calendar.daily }
    }
}

impl Universe {
    /// A built-in universe or a file, and more families besides. With neither, the classic universe.
    pub fn new(name: Option<&str>, families: &[String], sources: &mut Vec<Fingerprint>) -> Result<Self> {
        let mut universe = Self { custom: !families.is_empty(), ..Self::default() };
        match name.or(families.is_empty().then_some("classic")) {
            None => {}
            Some("classic") => universe.add("classic", CLASSIC),
            Some("wide") => {
                [("classic", CLASSIC), ("wide", WIDE)].into_iter().for_each(|(name, text)| universe.add(name, text))
            }
            Some("windows") => universe.windows = true,
            Some(name) if !name.contains(['.', '/', '\\']) && !std::path::Path::new(name).exists() => {
                let hint = words::suggestion(name, ["classic", "wide", "windows"]);
                return Err(bad_usage!(
                    "no universe is called `{}`.{hint} Give classic, wide, windows or a file of rules",
                    words::excerpt(name)
                ));
            }
            Some(path) => {
                let (text, source) = read_text(path)?;
                sources.push(source);
                universe.custom = true;
                universe.add(path, &text);
                if universe.families.is_empty() {
                    return Err(bad_usage!("{path}: the universe is empty. Write one rule or family on each line"));
                }
            }
        }
        universe.families.extend(families.iter().map(|family| ("--rule".to_owned(), family.clone())));
        Ok(universe)
    }

    pub fn classic() -> Self {
        let mut universe = Self::default();
        universe.add("classic", CLASSIC);
        universe
    }

    /// The rules that suit the tape's bars, and for each the scored days that it matches.
    pub fn matched(&self, tape: &Tape, progress: &Progress) -> Result<(Vec<Rule>, Vec<Bits>)> {
        let (facts, called) = (CalendarFacts::of(tape.calendar()), tape.called_days());
        let latest = self.latest.lock().ok().and_then(|latest| latest.clone());
        if let Some(known) = latest.filter(|latest| latest.facts == facts) {
            return Ok((known.rules.clone(), known.days.iter().map(|days| days.among(&called)).collect()));
        }
        let mut rules = self.rules()?;
        if !tape.calendar().daily && !self.custom {
            rules.retain(|rule| !rule.needs_daily_bars());
        }
        if rules.len() * tape.len() > MAX_RULE_DAYS {
            let (rules, days) = (words::grouped(rules.len()), words::grouped(tape.len()));
            return Err(bad_data!(
                "{rules} rules on {days} days is past the limit of 10^10 rule-days. Try fewer of either"
            ));
        }
        let is_of_the_calendar =
            |rule: &Rule| rule.conditions().is_empty() && rule.terms().into_iter().all(|term| term.event().is_none());
        let is_shared = rules.len() <= MOST_SHARED_RULES && rules.iter().all(is_of_the_calendar);
        let (mut matcher, mut scored, mut shared) = (tape.moves.matcher(), Vec::new(), Vec::new());
        for rule in &rules {
            progress.check()?;
            let days = matcher.days(rule)?;
            scored.push(days.among(&called));
            if is_shared {
                shared.push(days);
            }
        }
        if is_shared && let Ok(mut latest) = self.latest.lock() {
            *latest = Some(Arc::new(OnCalendar { facts, rules: rules.clone(), days: shared }));
        }
        Ok((rules, scored))
    }

    fn add(&mut self, name: &str, text: &str) {
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            // `#` also numbers a weekday, so a comment starts a line or follows a space.
            let family = line.split(" #").next().unwrap_or(line).trim();
            if !family.is_empty() && !family.starts_with('#') {
                self.families.push((format!("{name}, line {number}"), family.to_owned()));
            }
        }
    }

    /// Every rule. The families are all sized before any is expanded.
    pub fn rules(&self) -> Result<Vec<Rule>> {
        let (mut families, mut size, mut terms) = (Vec::new(), 0, 0);
        for (place, text) in &self.families {
            let family = Family::parse(text).map_err(|cause| cause.at(place))?;
            size += family.size();
            Family::check_size(size).map_err(|cause| cause.at(place))?;
            terms += family.terms();
            if terms > MAX_TERMS {
                return Err(bad_usage!(
                    "{place}: the rules have more than the limit of 10,000,000 terms between them. Narrow the ranges in braces, or shorten the rule"
                ));
            }
            families.push((place, family));
        }
        let written = families
            .iter()
            .flat_map(|(place, family)| family.rules().map(move |rule| rule.map_err(|cause| cause.at(place))));
        if self.windows { windows().map(Ok).chain(written).collect() } else { written.collect() }
    }
}

/// Each day of a year of 365 as the entry, and within that each length.
fn windows() -> impl Iterator<Item = Rule> {
    let number = |date: NaiveDate| (date.month() * 100 + date.day()) as i32;
    let entries = NaiveDate::from_ymd_opt(2001, 1, 1).unwrap_or_default().iter_days().take(365);
    entries.flat_map(move |entry| {
        WINDOW_LENGTHS.map(move |days| Rule::Between(number(entry), number(entry + Days::new(days))))
    })
}
