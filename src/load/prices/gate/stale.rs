//! Opens that a vendor made up from closes.

use super::{
    findings::{Findings, PriceField, Void},
    years::years,
};
use crate::{
    calendar::{is_daily, trading_week},
    market::{Bars, difference},
};
use chrono::{Datelike, NaiveDate};
use std::ops::Range;

const STALE_SHARE: f64 = 0.25;
/// A night is calmer than a day, and an open has two closes to repeat. So a coarse tick makes it repeat one about so
/// many times as often as it makes a close repeat the one before.
const REPEATS_BY_THE_TICK: f64 = 5.0;
/// Past this share, no tick is an excuse.
const NEARLY_ALL: f64 = 0.95;
/// A year with fewer opens after a closed day goes by the year next to it.
const FEWEST_OPENS: usize = 8;

/// Leaves each year of stale opens with only its closes, since its highs and lows are then no more to be trusted.
///
/// Only opens that follow a closed day are counted. In a market that never closes, a true open repeats the last close.
pub fn void_stale_opens(bars: &mut Bars, findings: &mut Findings) {
    if bars.opens().is_empty() {
        return;
    }
    let years = years(bars.dates());
    let verdicts: Vec<Option<bool>> = years.iter().map(|days| is_stale(bars, days.clone())).collect();
    if !verdicts.contains(&Some(true)) || !is_daily(bars.dates()) || trading_week(bars.dates()).len() == 7 {
        return;
    }
    for (place, days) in years.into_iter().enumerate() {
        let beside = || verdicts.get(place + 1).copied().flatten().or_else(|| verdicts[place.checked_sub(1)?]);
        if verdicts[place].or_else(beside) == Some(true) {
            for day in days.clone().filter(|&day| !bars.opens()[day].is_none()) {
                findings.void(bars.dates()[day], PriceField::Open, Void::StaleOpen);
            }
            bars.keep_only_closes(days);
        }
    }
}

/// None if too few of the days can tell.
fn is_stale(bars: &Bars, days: Range<usize>) -> Option<bool> {
    let (dates, closes, mut opens, mut stale) = (bars.dates(), bars.closes(), 0, 0);
    for day in days.clone().filter(|&day| day > 0 && follows_a_closed_day(dates[day - 1], dates[day])) {
        let Some(open) = bars.opens()[day].get() else { continue };
        opens += 1;
        stale += usize::from(closes[day - 1..=day].iter().any(|&close| difference(close, open).is_zero()));
    }
    let share = stale as f64 / opens as f64;
    let by_the_tick = || {
        let repeats = closes[days.clone()].array_windows().filter(|[a, b]| difference(*a, *b).is_zero()).count();
        let expected = (REPEATS_BY_THE_TICK * repeats as f64 / days.len() as f64).min(1.0);
        // Some opens would have to be stale besides, and luck is allowed two errors.
        expected + STALE_SHARE * (1.0 - expected) + 2.0 * (expected * (1.0 - expected) / opens as f64).sqrt()
    };
    (opens >= FEWEST_OPENS).then(|| share > STALE_SHARE && share > by_the_tick().min(NEARLY_ALL))
}

#[inline]
fn follows_a_closed_day(before: NaiveDate, date: NaiveDate) -> bool {
    if before.year() == date.year() { date.ordinal() > before.ordinal() + 1 } else { before.succ_opt() != Some(date) }
}
