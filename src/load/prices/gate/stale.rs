//! Opens that a vendor made up from closes.

use super::findings::{Findings, PriceField, Void};
use crate::{
    calendar::is_daily,
    market::{Bars, difference},
};
use chrono::{Datelike, NaiveDate};
use std::ops::Range;

const STALE_SHARE: f64 = 0.25;
/// A year with fewer opens after a closed day goes by the year next to it.
const FEWEST_OPENS: usize = 8;

/// Leaves each year of stale opens with only its closes, since its highs and lows are then no more to be trusted.
///
/// Only opens that follow a closed day are counted. In a market that never closes, a true open repeats the last close.
pub fn void_stale_opens(bars: &mut Bars, findings: &mut Findings) {
    if bars.opens().is_empty() {
        return;
    }
    let (mut start, mut years) = (0, Vec::<(Range<usize>, Option<bool>)>::new());
    for year in bars.dates().chunk_by(|a, b| a.year() == b.year()) {
        let days = start..start + year.len();
        start = days.end;
        years.push((days.clone(), is_stale(bars, days)));
    }
    if years.iter().all(|(_, verdict)| *verdict != Some(true)) || !is_daily(bars.dates()) {
        return;
    }
    for (place, (days, verdict)) in years.iter().enumerate() {
        let beside = || years.get(place + 1).and_then(|year| year.1).or_else(|| years[place.checked_sub(1)?].1);
        if verdict.or_else(beside) == Some(true) {
            for day in days.clone().filter(|&day| !bars.opens()[day].is_none()) {
                findings.void(bars.dates()[day], PriceField::Open, Void::StaleOpen);
            }
            bars.keep_only_closes(days.clone());
        }
    }
}

/// None if too few of the days can tell.
fn is_stale(bars: &Bars, days: Range<usize>) -> Option<bool> {
    let (dates, closes, mut opens, mut stale) = (bars.dates(), bars.closes(), 0, 0);
    for day in days.filter(|&day| day > 0 && follows_a_closed_day(dates[day - 1], dates[day])) {
        let Some(open) = bars.opens()[day].get() else { continue };
        opens += 1;
        stale += usize::from(closes[day - 1..=day].iter().any(|&close| difference(close, open).is_zero()));
    }
    (opens >= FEWEST_OPENS).then_some(stale as f64 > STALE_SHARE * opens as f64)
}

#[inline]
fn follows_a_closed_day(before: NaiveDate, date: NaiveDate) -> bool {
    if before.year() == date.year() { date.ordinal() > before.ordinal() + 1 } else { before.succ_opt() != Some(date) }
}
