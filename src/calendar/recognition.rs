//! Which exchange's schedule a file's dates follow.

use super::{
    exchange::{Exchange, listed},
    inferred::is_weekday,
    markets::{EXCHANGES, exchange_named},
};
use crate::market::Venue;
use chrono::{Datelike, NaiveDate};
use chrono_tz::Tz;
use std::{borrow::Cow, sync::LazyLock};

/// The fewest trading days in any exchange's year.
const A_YEAR: usize = 240;
/// In calendar days.
const LONGEST_HOLIDAY: usize = 11;
const MOST_DISAGREEING: f64 = 0.005;
/// An exchange with few holidays would agree with any weekdays, so its holidays must agree too.
const MOST_PRICED_HOLIDAYS: f64 = 0.1;

/// The weekdays on which each exchange did not open, in order.
static CLOSURES: LazyLock<Vec<Vec<NaiveDate>>> = LazyLock::new(|| EXCHANGES.iter().map(closures).collect());

fn closures(exchange: &Exchange) -> Vec<NaiveDate> {
    let by_rule = exchange.holidays(exchange.years.clone()).map(|(date, _)| date);
    let others = [exchange.tabulated, exchange.announced, exchange.sudden].into_iter().flat_map(listed);
    let mut dates: Vec<_> = by_rule.chain(others).filter(|date| is_weekday(date.num_days_from_ce())).collect();
    dates.sort_unstable();
    dates.dedup();
    dates
}

/// What the user said of a market's exchange.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ExchangeChoice {
    #[default]
    Recognise,
    /// By its code.
    Given(&'static str),
    /// The file's dates or a list of holidays are the schedule.
    None,
}

impl ExchangeChoice {
    pub fn given(self) -> Option<&'static Exchange> {
        if let Self::Given(code) = self { exchange_named(code).ok() } else { None }
    }

    /// The exchange that agrees best with a market's dates, if any does. `dates_in` gives those, in order, as they are on
    /// an exchange's clock. A row that `is_filler` only repeats the one before, and may be on a holiday.
    pub fn agreeing<'a>(
        self,
        dates_in: impl Fn(Tz) -> Cow<'a, [NaiveDate]>,
        is_filler: impl Fn(usize) -> bool,
    ) -> Option<&'static Exchange> {
        let allowed = |exchange: &Exchange| self == Self::Recognise || self == Self::Given(exchange.codes[0]);
        let mut best: Option<(f64, &'static Exchange)> = None;
        for exchange in EXCHANGES.iter().filter(|exchange| allowed(exchange)) {
            let share = disagreeing(exchange, &dates_in(exchange.session.zone), &is_filler);
            if let Some(share) = share.filter(|share| best.is_none_or(|(least, _)| *share < least)) {
                best = Some((share, exchange));
            }
        }
        best.map(|(_, exchange)| exchange)
    }
}

/// The share of the days on which the dates and the schedule differ, unless that is too large.
fn disagreeing(exchange: &Exchange, dates: &[NaiveDate], is_filler: impl Fn(usize) -> bool) -> Option<f64> {
    let start = dates.partition_point(|date| date.year() < *exchange.years.start());
    let covered = &dates[start..dates.partition_point(|date| date.year() <= *exchange.years.end())];
    if covered.len() < A_YEAR {
        return None;
    }
    let (first, last) = (covered[0], covered[covered.len() - 1]);
    let closures = exchange.closures_between(first, last);
    let most_priced = (MOST_PRICED_HOLIDAYS * closures.len() as f64) as usize;
    let (mut priced_closures, mut fillers) = (0, 0);
    for place in closures.iter().filter_map(|closure| covered.binary_search(closure).ok()) {
        *if is_filler(start + place) { &mut fillers } else { &mut priced_closures } += 1;
        if priced_closures > most_priced {
            return None;
        }
    }
    // A few repeats are the odd day on which a price happened not to move.
    if fillers * 2 < closures.len() {
        priced_closures += std::mem::take(&mut fillers);
    }
    let weekend_rows = covered.iter().filter(|date| !is_weekday(date.num_days_from_ce())).count();
    let span = first.num_days_from_ce()..=last.num_days_from_ce();
    let weeks = span.clone().count() / 7;
    let open_days = 5 * weeks + span.skip(7 * weeks).filter(|&day| is_weekday(day)).count() - closures.len();
    let unpriced = open_days - (covered.len() - weekend_rows - priced_closures - fillers);
    // A suspension or a lost stretch says nothing of the exchange.
    let in_gap = |&[before, after]: &[NaiveDate; 2]| {
        let days = before.num_days_from_ce() + 1..after.num_days_from_ce();
        let closed = || closures.iter().filter(|closure| before < **closure && **closure < after).count();
        if days.len() > LONGEST_HOLIDAY { days.filter(|&day| is_weekday(day)).count() - closed() } else { 0 }
    };
    let unpriced = unpriced - covered.array_windows().map(in_gap).sum::<usize>();
    Some((unpriced + weekend_rows + priced_closures) as f64 / open_days as f64)
        .filter(|share| *share <= MOST_DISAGREEING && priced_closures <= most_priced)
}

impl Exchange {
    /// The weekdays from `first` to `last` on which it did not open, in order.
    pub fn closures_between(&self, first: NaiveDate, last: NaiveDate) -> &'static [NaiveDate] {
        let own =
            EXCHANGES.iter().position(|exchange| exchange.codes == self.codes).map_or(&[][..], |own| &CLOSURES[own]);
        &own[own.partition_point(|date| *date < first)..own.partition_point(|date| *date <= last)]
    }

    /// The places of those `dates` that the schedule covers and has as closed.
    pub fn closed_among(&self, dates: &[NaiveDate]) -> Vec<usize> {
        let closures = self.closures_between(dates[0], dates[dates.len() - 1]);
        let on_weekends = (0..dates.len()).filter(|&place| !is_weekday(dates[place].num_days_from_ce()));
        let on_closures = closures.iter().filter_map(|closure| dates.binary_search(closure).ok());
        let mut places: Vec<usize> =
            on_weekends.chain(on_closures).filter(|&place| self.years.contains(&dates[place].year())).collect();
        places.sort_unstable();
        places
    }

    /// The venue of a market that follows its schedule, and has prices on these `dates`.
    pub fn venue(&self, dates: &[NaiveDate]) -> Venue {
        Venue {
            exchange: Some(self.codes[0].to_owned()),
            session: Some(self.session),
            extra_days: self.closed_among(dates).into_iter().map(|place| dates[place]).collect(),
            closed_days: vec![],
            is_a_markets: false,
            zone: None,
        }
    }
}
