//! What to expect from here: of a rule, and of a symbol's whole calendar.

use super::shared::{Data, Finding, Span};
use crate::market::{Money, Side};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// What to expect of a rule from here, with the market's drift left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outlook {
    /// How much more a called day should earn than the others, as a fraction.
    pub effect: f64,
    /// Its 95% interval.
    pub interval: (f64, f64),
    /// A year's profit after costs. None with a stop or a target, which change what a trade earns.
    pub yearly_net: Option<Money>,
}

/// What to expect of one symbol's calendar.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutlookResult {
    /// The symbol.
    pub symbol: String,
    /// Doubts that bear on this result, each with a remedy.
    pub warnings: Vec<String>,
    pub(crate) findings: Vec<Finding>,
    /// What the result takes for granted.
    pub notes: Vec<String>,
    /// The whole file.
    pub data: Data,
    /// The days that it learnt from.
    pub scored: Span,
    /// The calendar's effects, from the largest expected one down.
    pub effects: Vec<CalendarEffect>,
    /// Each coming trading day.
    pub days: Vec<ComingDay>,
    /// The coming trades that clear the costs, in order of time.
    pub trades: Vec<ComingTrade>,
    /// How well such forecasts did in the past.
    pub record: TrackRecord,
}

/// Being long on one kind of day.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CalendarEffect {
    /// The rule, in notation that `run` takes.
    pub rule: String,
    /// The effect that `run` finds.
    pub past: Option<f64>,
    /// The effect to expect.
    pub effect: f64,
    /// Its 95% interval.
    pub interval: (f64, f64),
}

/// A trading day that is to come.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ComingDay {
    /// The day whose move is earned.
    pub date: NaiveDate,
    /// Its expected return beyond the drift, as a fraction.
    pub expected: f64,
    /// The 95% interval of that expectation. The day's own return will vary far more.
    pub interval: (f64, f64),
}

/// A trade that is expected to pay for its costs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ComingTrade {
    /// Long or short.
    pub side: Side,
    /// The day on which it is entered.
    pub entry: NaiveDate,
    /// The day on which it is left.
    pub exit: NaiveDate,
    /// Its expected return before costs and beyond the drift, as a fraction.
    pub expected: f64,
    /// The 95% interval of that expectation.
    pub interval: (f64, f64),
    /// The chance that its true expected return is above its costs.
    pub confidence: f64,
    /// The standard deviation of its own return, going by the recent moves.
    pub deviation: f64,
    /// What it will cost, as a fraction.
    pub costs: f64,
    /// The expected profit after costs, on the usual size.
    pub net: Money,
    /// The rules that add most to it, largest first.
    pub reasons: Vec<String>,
}

/// Each year's forecasts, made from earlier years only, against what followed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrackRecord {
    /// How many days were forecast.
    pub days: usize,
    /// What was delivered over what was promised: 1 is a promise kept, and 0 is nothing.
    pub ratio: Option<f64>,
    /// Its 95% interval.
    pub interval: Option<(f64, f64)>,
    /// Each year, with the sums of the forecast times itself and times the move, in usual moves.
    pub(crate) years: Vec<(i32, f32, f32)>,
}

/// One rule that a `pick` leg held for a year.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct YearlyPick {
    /// The year in which it was traded.
    pub year: i32,
    /// The symbol.
    pub symbol: String,
    /// The rule.
    pub rule: String,
    /// The side.
    pub side: Side,
    /// What earlier years said to expect of it, at its share of the leg's size.
    pub promised: Outlook,
    /// The effect that it then had.
    pub effect: Option<f64>,
    /// Its profit after costs in that year, traded alone at that size.
    pub net: Money,
}

impl ComingTrade {
    /// Whether its whole interval is above its costs.
    pub(crate) fn is_sure(&self) -> bool {
        self.interval.0 > self.costs
    }

    /// Whether it earns this day's move.
    pub(crate) fn earns(&self, date: NaiveDate) -> bool {
        self.entry < date && date < self.exit || date == self.exit
    }
}

impl TrackRecord {
    /// Whether luck is an unlikely reason for what was delivered.
    pub(crate) fn is_proven(&self) -> bool {
        self.interval.is_some_and(|(low, _)| low > 0.0)
    }
}

impl OutlookResult {
    /// The coming trade with the largest expected profit.
    pub(crate) fn best(&self) -> Option<&ComingTrade> {
        self.trades.iter().rev().max_by_key(|trade| trade.net)
    }

    /// Whether it has a trade that its record, or the trade's own interval, gives reason to believe in.
    pub(crate) fn has_promise(&self) -> bool {
        self.trades.iter().any(|trade| self.record.is_proven() || trade.is_sure())
    }
}

/// A symbol whose prices end so many days before another's has coming days that are already past.
const STALE_DAYS: i64 = 10;

/// The results whose prices reach the list's end, or nearly.
pub fn current(results: &[OutlookResult]) -> impl Iterator<Item = (usize, &OutlookResult)> {
    let end = results.iter().map(|result| result.scored.last).max().unwrap_or_default();
    results.iter().enumerate().filter(move |(_, result)| (end - result.scored.last).num_days() <= STALE_DAYS)
}

/// Their coming trades from the largest expected profit down, each with the place of its result.
pub fn ranked(results: &[OutlookResult]) -> Vec<(usize, &ComingTrade)> {
    let of_results = current(results).flat_map(|(place, result)| result.trades.iter().map(move |trade| (place, trade)));
    let mut trades: Vec<_> = of_results.collect();
    trades.sort_by_key(|(_, trade)| std::cmp::Reverse(trade.net));
    trades
}
