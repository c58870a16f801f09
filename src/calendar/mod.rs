//! Which dates trade, and the facts about each that rules and strategies use.

mod day;
mod exchange;
mod inferred;
mod markets;

pub use day::{Period, TradingDay};
pub use exchange::Exchange;

use chrono::{Datelike, Days, NaiveDate, Weekday};
use inferred::Traded;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Before or after the file, with no schedule to say.
    Unknown,
    /// Scheduled to trade, whether or not it then did.
    Open,
    Holiday,
    /// A weekend, or a closure that was announced but is no holiday.
    Closed,
}

/// What the user said about the market. Without any of it, the file's dates are the schedule.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Schedule {
    pub exchange: Option<String>,
    /// In order of date, with names as rules write them.
    pub holidays: Vec<(NaiveDate, String)>,
    /// Each list is in order of date.
    pub events: BTreeMap<String, Vec<NaiveDate>>,
}

impl Schedule {
    pub fn exchange(&self) -> Option<&'static Exchange> {
        Exchange::named(self.exchange.as_deref()?).ok()
    }

    /// The years in which the schedule is announced and not read from the file.
    pub fn years(&self) -> Option<std::ops::RangeInclusive<i32>> {
        let listed = || Some(self.holidays.first()?.0.year()..=self.holidays.last()?.0.year());
        self.exchange().map(|exchange| exchange.years.clone()).or_else(listed)
    }

    pub fn holiday_names(&self) -> Vec<&str> {
        let listed = self.holidays.iter().map(|(_, name)| name.as_str()).filter(|name| !name.is_empty());
        let mut names: Vec<_> = self
            .exchange()
            .into_iter()
            .flat_map(Exchange::holiday_names)
            .map(|name| name as &str)
            .chain(listed)
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// Every date of a span of whole years, numbered from zero.
#[derive(Debug)]
pub struct Calendar<'a> {
    pub schedule: &'a Schedule,
    pub status: Vec<Status>,
    pub days: Vec<TradingDay>,
    /// The holidays that have names.
    pub named: Vec<(usize, String)>,
    /// Scheduled days on which the exchange, without notice, did not open.
    pub halted: Vec<NaiveDate>,
    /// False for weekly or monthly bars, which have no weekdays or trading days to count.
    pub daily: bool,
    start: i32,
}

impl<'a> Calendar<'a> {
    /// The calendar around a file's dates, which are in order and not empty.
    pub fn of_file(dates: &[NaiveDate], schedule: &'a Schedule) -> Self {
        Self::new(dates, dates[0], dates[dates.len() - 1], schedule)
    }

    /// The calendar of a file as it would go on to `until`, trading on its usual weekdays.
    pub fn projected(dates: &[NaiveDate], until: NaiveDate, schedule: &'a Schedule) -> Self {
        let last = dates[dates.len() - 1];
        let traded = Traded::new(dates);
        let future = last
            .iter_days()
            .skip(1)
            .take_while(|date| *date <= until)
            .filter(|date| traded.is_usual(date.num_days_from_ce()));
        Self::of_file(&dates.iter().copied().chain(future).collect::<Vec<_>>(), schedule)
    }

    /// The calendar from `from` to `to`. With no `dates`, the week runs from Monday to Friday.
    pub fn new(dates: &[NaiveDate], from: NaiveDate, to: NaiveDate, schedule: &'a Schedule) -> Self {
        // A margin lets offsets and weeks reach across the first and last New Year.
        let margin = Days::new(100);
        let (first_year, last_year) = ((from - margin).year(), (to + margin).year());
        let first = NaiveDate::from_yo_opt(first_year, 1).unwrap_or(from);
        let all: Vec<_> = first.iter_days().take_while(|date| date.year() <= last_year).collect();
        let (traded, start) = (Traded::new(dates), first.num_days_from_ce());
        let (daily, exchange, years) = (inferred::is_daily(dates), schedule.exchange(), schedule.years());
        let announced = |date: &NaiveDate| daily && years.as_ref().is_some_and(|years| years.contains(&date.year()));
        let is_usual = |(date, number): (&NaiveDate, i32)| match exchange {
            Some(_) if announced(date) => inferred::is_weekday(number),
            _ => traded.is_usual(number),
        };
        let usual: Vec<bool> = all.iter().zip(start..).map(is_usual).collect();
        let status =
            (all.iter().zip(start..).zip(&usual)).map(|((date, number), &usual)| match (announced(date), usual) {
                (true, true) => Status::Open,
                (true, false) => Status::Closed,
                _ => traded.status(number, usual && daily),
            });
        let mut calendar =
            Self { schedule, status: status.collect(), days: vec![], named: vec![], halted: vec![], daily, start };
        if daily {
            calendar.close_listed_days(first_year..=last_year);
        }
        calendar.days = day::facts(&all, &calendar.status, &usual);
        calendar
    }

    fn close_listed_days(&mut self, years: std::ops::RangeInclusive<i32>) {
        let mut holidays = self.schedule.holidays.clone();
        if let Some(exchange) = self.schedule.exchange() {
            holidays.extend(exchange.holidays(years).map(|(date, name)| (date, name.to_owned())));
            self.halted = exchange::listed(exchange.sudden).collect();
            for date in exchange::listed(exchange.announced) {
                if let Some(index) = self.index(date) {
                    self.status[index] = Status::Closed;
                }
            }
        }
        for (date, name) in holidays {
            let Some(index) = self.index(date) else { continue };
            // A holiday that falls on a weekend closes nothing, but it still anchors its own name.
            if self.status[index] != Status::Closed {
                self.status[index] = Status::Holiday;
            }
            self.named.push((index, name));
        }
    }

    pub fn index(&self, date: NaiveDate) -> Option<usize> {
        usize::try_from(date.num_days_from_ce() - self.start).ok().filter(|&index| index < self.status.len())
    }

    /// Whether the market really opens on the date numbered `index`.
    pub fn trades(&self, index: usize) -> bool {
        self.status[index] == Status::Open && !self.halted.contains(&self.days[index].date())
    }

    /// The first day scheduled after the date numbered `index`, as known at its close.
    pub fn next_open(&self, index: usize) -> Option<usize> {
        (index + 1..self.status.len()).find(|&next| self.status[next] == Status::Open)
    }
}

/// The weekdays on which at least half of the file's weeks trade.
pub fn trading_week(dates: &[NaiveDate]) -> Vec<Weekday> {
    let mut counts = [0; 7];
    dates.iter().for_each(|date| counts[date.weekday() as usize] += 1);
    let most = counts.into_iter().max().unwrap_or(0);
    (0..7).filter(|&day| counts[usize::from(day)] * 2 > most).filter_map(|day| Weekday::try_from(day).ok()).collect()
}

/// The Saturdays and Sundays among the dates that fall where that weekday does not usually trade.
pub fn stray_weekend_days(dates: &[NaiveDate]) -> impl Iterator<Item = NaiveDate> {
    let traded = Traded::new(dates);
    // A quarter of the neighbours is enough, so that the edge of a summer without Saturdays is no stray.
    let is_stray = move |number: i32| !inferred::is_weekday(number) && matches!(traded.neighbours(number), (3.., ..2));
    dates.iter().copied().filter(move |date| is_stray(date.num_days_from_ce()))
}
