//! A book's days, as its report draws and lists them.

use crate::{
    Result,
    engine::Ledger,
    score::{pnl::Earnings, stats},
    study::{
        evidence::curves::{thinned, year_of},
        result::{BookDetail, Curve, EquityRow},
    },
};
use chrono::Datelike;
use std::ops::Range;

pub fn equity_rows(ledger: &Ledger, earnings: &Earnings) -> Result<Vec<EquityRow>> {
    let row = |(day, daily_return): (usize, f64)| {
        Ok(EquityRow {
            date: ledger.dates[day],
            equity: earnings.capital.plus(ledger.marks[day].net)?,
            net: ledger.net_over(day..day + 1)?,
            interest: ledger.interest_by_day.get(day).copied().unwrap_or_default().earned,
            daily_return,
            long: ledger.exposures[day].long,
            short: ledger.exposures[day].short,
        })
    };
    earnings.daily_returns()?.into_iter().enumerate().map(row).collect()
}

/// `benchmark` is what the capital would have become in that by each day, or is empty.
pub fn detail(days: &[EquityRow], earnings: &Earnings, benchmark: &[f64], months: Vec<Range<usize>>) -> BookDetail {
    let curve =
        |values: &[f64]| -> Curve { thinned(days.iter().map(|day| year_of(day.date)).zip(values.iter().copied())) };
    let drawdown = |levels: &[f64]| {
        let mut peak = earnings.capital.to_f64();
        let below_peak = |&level: &f64| {
            peak = peak.max(level);
            level / peak - 1.0
        };
        curve(&levels.iter().map(below_peak).collect::<Vec<_>>())
    };
    let share_of_equity = |value: fn(&EquityRow) -> f64| {
        let share = |day| stats::ratio(value(day), day.equity.to_f64().max(0.0)).unwrap_or(0.0);
        curve(&days.iter().map(share).collect::<Vec<_>>())
    };
    let month = |own: Range<usize>| {
        let (date, returns) = (days[own.start].date, days[own].iter().map(|day| day.daily_return));
        let whole =
            if earnings.compounds { returns.map(|change| 1.0 + change).product::<f64>() - 1.0 } else { returns.sum() };
        (date.year(), date.month(), whole as f32)
    };
    let equity: Vec<f64> = days.iter().map(|day| day.equity.to_f64()).collect();
    BookDetail {
        equity: curve(&equity),
        drawdown: drawdown(&equity),
        benchmark: curve(benchmark),
        benchmark_drawdown: drawdown(benchmark),
        long: share_of_equity(|day| day.long),
        short: share_of_equity(|day| -day.short),
        months: months.into_iter().map(month).collect(),
    }
}
