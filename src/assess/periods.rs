//! Parts of the history, each scored by itself: the latest days, the periods of `--split`, and the years.

use super::{
    backtest::{Backtest, contrasts, test_each},
    tested::Called,
};
use crate::{
    Result,
    engine::{Keep, Ledger},
    market::Money,
    progress::Progress,
    result::{PeriodResult, YearResult},
    score::{
        CallCounts,
        significance::{Contrast, MIN_TRADES},
        verdict::Status,
    },
    threads::try_in_parallel,
};
use chrono::{Datelike, Months, NaiveDate};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, ops::Range};

/// Fewer days than three blocks cannot be tested.
pub const MIN_UNSEEN_DAYS: usize = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    pub recent: Option<PeriodResult>,
    pub periods: Vec<PeriodResult>,
}

/// The days of each period that `--split` makes, of which some may have none. Without the flag there are no periods.
pub fn periods_of(dates: &[NaiveDate], splits: &[NaiveDate]) -> Vec<Range<usize>> {
    if splits.is_empty() {
        return vec![];
    }
    let cuts = splits.iter().map(|split| dates.partition_point(|date| date < split));
    let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([dates.len()]).collect();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Refuses a period with no days. A symbol of a list may have one, since the others can fill it.
pub fn check_splits(dates: &[NaiveDate], splits: &[NaiveDate]) -> Result<()> {
    let Some(empty) = periods_of(dates, splits).iter().position(Range::is_empty) else { return Ok(()) };
    let (split, first, last) = (splits[empty.min(splits.len() - 1)], dates[0], dates[dates.len() - 1]);
    Err(bad_data!(
        "--split {split} leaves a period with no days: they run from {first} to {last}. Choose a date well inside"
    ))
}

/// Where the last ten years start, or the last third if that is shorter.
pub(super) fn recent_start(dates: &[NaiveDate]) -> usize {
    let ten_years_ago = dates[dates.len() - 1] - Months::new(120);
    dates.partition_point(|date| *date <= ten_years_ago).max(dates.len() - dates.len() / 3)
}

/// The history of each of some backtests, which differ only in their calls.
pub fn histories(backtests: &[Backtest], progress: &Progress) -> Result<Vec<History>> {
    let Some(first) = backtests.first() else { return Ok(vec![]) };
    let (dates, mut histories) = (first.book.dates(), vec![History::default(); backtests.len()]);
    let mut before: Vec<ScoredPeriod> = vec![];
    for days in periods_of(&dates, &first.setup.splits).into_iter().filter(|days| !days.is_empty()) {
        let period = score_period(backtests, &dates[days], progress)?;
        for (number, (history, scored)) in histories.iter_mut().zip(&period).enumerate() {
            let change = match (before.get(number), scored.result.effect) {
                (Some(before), Some(_)) => scored.contrast.change_from(&before.contrast),
                _ => None,
            };
            history.periods.push(PeriodResult { change, ..scored.result });
        }
        before = period;
    }
    let (earlier_dates, recent_dates) = dates.split_at(recent_start(&dates));
    if recent_dates.len() < MIN_TRADES {
        return Ok(histories);
    }
    let earlier = contrasts(&during(backtests, earlier_dates));
    let recent = score_period(backtests, recent_dates, progress)?;
    for ((history, earlier), recent) in histories.iter_mut().zip(earlier).zip(recent) {
        if recent.result.trades >= MIN_TRADES {
            let status =
                Status::of(&earlier, &recent.contrast, recent.result.p, recent.trading_net, first.setup.tests.alpha);
            history.recent = Some(PeriodResult { status: Some(status), ..recent.result });
        }
    }
    Ok(histories)
}

fn during<'a>(backtests: &'a [Backtest], dates: &[NaiveDate]) -> Vec<Backtest<'a>> {
    let period = dates[0]..=dates[dates.len() - 1];
    backtests.iter().map(|backtest| backtest.during(&period)).collect()
}

struct ScoredPeriod {
    result: PeriodResult,
    contrast: Contrast,
    /// Without any interest earned, since that makes no edge.
    trading_net: Money,
}

/// Trades and tests each backtest on these dates alone.
fn score_period(backtests: &[Backtest], dates: &[NaiveDate], progress: &Progress) -> Result<Vec<ScoredPeriod>> {
    let parts = during(backtests, dates);
    let (contrasts, p) = test_each(&parts, progress)?;
    try_in_parallel(parts.iter().enumerate(), |(number, part)| {
        let (ledger, contrast) = (part.book.simulate(Keep::Totals, progress)?, contrasts[number]);
        let significance = part.significance(&contrast, p[number]);
        let result = PeriodResult::new(dates, ledger.totals.trades, ledger.net, significance);
        Ok(ScoredPeriod {
            result,
            contrast,
            trading_net: ledger.net.min(ledger.totals.gross.minus(ledger.totals.costs)?),
        })
    })
}

/// Each year of a backtest's `ledger`. Pooled calls have no one effect or informedness.
pub fn years(backtest: &Backtest, ledger: &Ledger) -> Result<Vec<YearResult>> {
    let tapes: Vec<_> = backtest.book.symbols().map(|(_, calls)| &calls.tape).collect();
    let mut trades_begun: BTreeMap<i32, usize> = BTreeMap::new();
    for trade in &ledger.trades {
        *trades_begun.entry(tapes[trade.symbol].scored()[trade.days.start].date.year()).or_default() += 1;
    }
    let only_symbol = backtest.only_symbol();
    let mut years = Vec::new();
    for days in ledger.stretches(|date| date.year()) {
        let year = ledger.dates[days.start].year();
        let mut result = YearResult {
            year,
            days: days.len(),
            trades: trades_begun.get(&year).copied().unwrap_or(0),
            net: ledger.net_over(days.clone())?,
            effect: None,
            informedness: None,
        };
        if let Some((calls, sample)) = &only_symbol {
            let (sides, winners) = (&calls.sides[days.clone()], calls.tape.slice(days.clone()).winners());
            result.effect = sample.part(days).contrast(Called::new(sides).signal()).effect();
            result.informedness = CallCounts::tally(sides, &winners).bookmaker().informedness;
        }
        years.push(result);
    }
    Ok(years)
}
