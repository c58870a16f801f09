//! What a scan's report draws, and how much of its winner is selection.

use super::{
    curve::{Curve, thinned},
    leaderboard::Board,
    setup::Tests,
};
use crate::{
    calendar::{Period, TradingDay},
    engine::Tape,
    score::{
        overfit::{SLICES, Sums, Track, overfitting},
        significance::Signal,
        stats::{self, Z_95},
    },
};
use chrono::Datelike;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScanDetail {
    /// Each rule's t by its rank.
    pub t_by_rank: Curve,
    /// The t that one rule chosen beforehand needs, by the normal approximation.
    pub threshold_alone: f32,
    /// The t that the best of this search needs, from the shuffles.
    pub threshold_search: Option<f32>,
    pub by_weekday: Vec<Bucket>,
    pub by_day_of_month: Vec<Bucket>,
    pub by_trading_day: Vec<Bucket>,
    pub by_month: Vec<Bucket>,
    /// The mean cumulative return, by months since New Year.
    pub average_year: Curve,
}

/// The mean return of the days that share a number, with the half-width of its 95% interval.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bucket {
    pub number: u32,
    pub mean: f32,
    pub margin: f32,
}

impl ScanDetail {
    pub fn new(tape: &Tape, board: &Board, tests: &Tests) -> Self {
        let returns = tests.tested(&tape.returns());
        let profile = |applies: bool, number: fn(&TradingDay) -> Option<u32>| {
            let mut buckets: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
            for (found, &value) in tape.scored().iter().zip(&returns).filter(|_| applies) {
                if let Some(number) = number(tape.day(found)) {
                    buckets.entry(number).or_default().push(value);
                }
            }
            let bucket = |(number, values): (u32, Vec<f64>)| {
                let margin =
                    Z_95 * stats::deviation(&values).filter(|_| values.len() >= 10)? / (values.len() as f64).sqrt();
                Some(Bucket { number, mean: stats::mean(&values)? as f32, margin: margin as f32 })
            };
            buckets.into_iter().filter_map(bucket).collect()
        };
        let mut sizes: Vec<f32> = board.null.iter().map(|t| t.abs()).collect();
        sizes.sort_by(|a, b| b.total_cmp(a));
        let daily = tape.calendar.daily;
        Self {
            t_by_rank: thinned(board.rows.iter().zip(1..).map(|(row, rank)| (f64::from(rank), row.t))),
            threshold_alone: Normal::standard().inverse_cdf(1.0 - tests.alpha / 2.0) as f32,
            threshold_search: sizes.get((((sizes.len() + 1) as f64 * tests.alpha) as usize).saturating_sub(1)).copied(),
            by_weekday: profile(daily, |day| Some(day.weekday().number_from_monday())),
            by_day_of_month: profile(daily, |day| Some(day.date().day())),
            by_trading_day: profile(daily, |day| day.from_start(Period::Month).map(u32::from)),
            by_month: profile(true, |day| Some(day.date().month())),
            average_year: average_year(tape, &returns),
        }
    }
}

fn average_year(tape: &Tape, returns: &[f64]) -> Curve {
    let dates = tape.dates();
    let place = |date: chrono::NaiveDate| (date.month0() * 31 + date.day0()) as usize;
    // A date is averaged over the years that the period covers it in, traded or not.
    let mut totals = [(0.0, 0.0); 12 * 31];
    dates[0]
        .iter_days()
        .take_while(|date| *date <= dates[dates.len() - 1])
        .for_each(|date| totals[place(date)].1 += 1.0);
    dates.iter().zip(returns).for_each(|(&date, value)| totals[place(date)].0 += value);
    let path = totals.iter().zip(1..).scan(0.0, |sum, (&(total, years), place)| {
        *sum += stats::ratio(total, years).unwrap_or(0.0);
        Some((f64::from(place) / 31.0, *sum))
    });
    thinned([(0.0, 0.0)].into_iter().chain(path))
}

/// The winner's deflated Sharpe ratio, and the probability of backtest overfitting. Both use
/// what a rule earns beyond the drift, as the test does, with either side of a rule as a trial.
pub fn selection(board: &Board) -> (Option<f64>, Option<f64>) {
    let (x, signals) = (&board.sample.centred, board.candidates.signals());
    let slice_of: Vec<u8> = (0..x.len()).map(|day| (day * SLICES / x.len()) as u8).collect();
    let sums = |days: &mut dyn Iterator<Item = usize>| {
        let mut slices = [Sums::default(); SLICES];
        for day in days {
            let slice = &mut slices[usize::from(slice_of[day])];
            *slice = Sums { days: slice.days + 1.0, sum: slice.sum + x[day], squares: slice.squares + x[day] * x[day] };
        }
        slices
    };
    let share = |signal: &Signal| signal.long.count() as f64 / x.len() as f64;
    let all = sums(&mut (0..x.len()));
    let excess = |signal: &Signal| {
        let (called, m) = (sums(&mut signal.long.ones()), share(signal));
        std::array::from_fn(|at| Sums {
            days: all[at].days,
            sum: called[at].sum - m * all[at].sum,
            squares: (1.0 - 2.0 * m) * called[at].squares + m * m * all[at].squares,
        })
    };
    let rules: Vec<[Sums; SLICES]> = signals.iter().map(excess).collect();
    let variance =
        rules.iter().map(|rule| Sums::total(rule.iter().copied()).sharpe().powi(2)).sum::<f64>() / rules.len() as f64;
    let (winner, side) =
        (Signal::long(&board.candidates.list[board.order[0]].days), f64::from(board.rows[0].side.sign()));
    let m = share(&winner);
    let track =
        Track::of(&(0..x.len()).map(|day| side * (f64::from(winner.long.get(day)) - m) * x[day]).collect::<Vec<_>>());
    (track.and_then(|track| track.deflated(2.0 * rules.len() as f64, variance)), overfitting(&rules))
}
