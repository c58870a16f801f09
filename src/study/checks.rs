//! What looks wrong in a price series. Each finding ends with its remedy.

use crate::{
    calendar::{self, Calendar},
    market::{Bar, PriceSeries, to_f64},
    words::{count, some_of},
};
use chrono::{Datelike, NaiveDate};
use rust_decimal::Decimal;
use std::ops::Range;

const LONG_GAP_DAYS: i64 = 11;
const REPEATED_CLOSES: usize = 5;
/// A three-for-two split with a few percent of ordinary move on top.
const SPLIT_SIZED: f64 = 1.45;
const STALE_SHARE: f64 = 0.25;

/// The findings among the bars in `range`. Opens are checked only if they are `used`.
pub fn findings(series: &PriceSeries, calendar: &Calendar, range: Range<usize>, opens_used: bool) -> Vec<String> {
    let bars = &series.bars[range.clone()];
    let listed = |items: Vec<String>, noun: &str, what: &str, remedy: &str| {
        (!items.is_empty()).then(|| format!("{} {what}: {}. {remedy}", count(items.len(), noun), some_of(&items, 3)))
    };
    let gaps =
        bars.windows(2).filter(|pair| calendar.daily && (pair[1].date - pair[0].date).num_days() > LONG_GAP_DAYS);
    let repeats = bars.chunk_by(|a, b| a.close == b.close).filter(|run| run.len() >= REPEATED_CLOSES);
    let jumps = range.clone().skip(1).filter_map(|bar| {
        let ratio = to_f64(series.close(bar).adjusted) / to_f64(series.close(bar - 1).adjusted);
        (ratio > 0.0 && ratio.is_finite() && ratio.max(1.0 / ratio) >= SPLIT_SIZED)
            .then(|| format!("{} ({:+.0}%)", series.bars[bar].date, (ratio - 1.0) * 100.0))
    });
    let dates = series.dates();
    let strays = calendar::stray_weekend_days(&dates)
        .filter(|date| calendar.daily && (bars[0].date..=bars[bars.len() - 1].date).contains(date));
    let free = series.spreads.iter().flat_map(|spreads| range.clone().filter(|&bar| spreads.gaps[bar].is_zero()));
    let (unscheduled, missing) = against_schedule(bars, calendar);
    let span = |run: &[Bar]| format!("{} to {}", run[0].date, run[run.len() - 1].date);
    let dated = |dates: &mut dyn Iterator<Item = NaiveDate>| dates.map(|date| date.to_string()).collect();
    [
        listed(
            gaps.map(span).collect(),
            "gap",
            "of over 11 days, each counted as one day's move",
            "Fill in any missing prices, or step round with --from and --to.",
        ),
        listed(
            repeats.map(span).collect(),
            "run",
            "of five or more equal closes",
            "If they were filled forward, delete those rows.",
        ),
        listed(
            jumps.collect(),
            "jump",
            "the size of a split",
            "If one is a split or a typo, use adjusted prices or correct it.",
        ),
        listed(
            dated(&mut strays.into_iter()),
            "stray weekend row",
            "in a market that is shut then",
            "Delete or redate such rows; for intraday prices set --tz and --day-ends.",
        ),
        listed(
            dated(&mut bars.iter().filter(|bar| bar.close <= Decimal::ZERO).map(|bar| bar.date)),
            "close",
            "at or below zero",
            "Returns are taken over the size of the price; if it marks a missing price, empty the cell.",
        ),
        listed(
            dated(&mut unscheduled.into_iter()),
            "price",
            "on a day that the schedule has as closed",
            "Delete such rows, or check --exchange and --holidays.",
        ),
        listed(
            dated(&mut missing.into_iter()),
            "scheduled day",
            "without a price",
            "A call for such a day rides to the next price; fill them in, or check --exchange and --holidays.",
        ),
        listed(
            dated(&mut free.map(|bar| dates[bar])),
            "day",
            "with a spread of zero, on which trading looks free",
            "Use --spread, or start later with --from.",
        ),
        stale_opens(bars).filter(|_| opens_used),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The days with a price but no session, and those with a session but no price.
fn against_schedule(bars: &[Bar], calendar: &Calendar) -> (Vec<NaiveDate>, Vec<NaiveDate>) {
    let (mut unscheduled, mut missing) = (vec![], vec![]);
    if calendar.schedule.years().is_some() && calendar.daily {
        let mut priced = bars.iter().map(|bar| bar.date).peekable();
        for date in bars[0].date.iter_days().take_while(|date| *date <= bars[bars.len() - 1].date) {
            match (priced.next_if_eq(&date).is_some(), calendar.index(date).is_some_and(|index| calendar.trades(index)))
            {
                (true, false) => unscheduled.push(date),
                (false, true) => missing.push(date),
                _ => {}
            }
        }
    }
    (unscheduled, missing)
}

fn stale_opens(bars: &[Bar]) -> Option<String> {
    let days: Vec<(i32, bool)> = (bars.windows(2))
        .filter_map(|pair| {
            pair[1].open.map(|open| (pair[1].date.year(), open == pair[0].close || open == pair[1].close))
        })
        .collect();
    let share = |days: &[(i32, bool)]| days.iter().filter(|day| day.1).count() as f64 / days.len() as f64;
    let years: Vec<i32> = days
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|year| year.len() >= days.len().min(20) && share(year) > STALE_SHARE)
        .map(|year| year[0].0)
        .collect();
    let (first, last) = (years.first()?, years.last()?);
    Some(format!(
        "Stale opens: on {:.0}% of days the open repeats the last close or the day's own, mostly from {first} to {last}. \
         --hold day and night mean little there; use --hold close, or leave those years out with --from and --to.",
        share(&days) * 100.0
    ))
}
