//! What a run's report draws: equity, the test's shuffles, and whether the edge is fading.

use super::{
    Span,
    assess::{Assessment, Called},
    curve::{Curve, Histogram, thinned, year_of},
    setup::Setup,
    store::TradeRow,
};
use crate::{
    Result,
    calendar::Calendar,
    engine::{Ledger, Mark, Tape},
    market::Money,
    rule::Matcher,
    score::{CallCounts, Significance, significance::Sample, stats::upper_tail},
    strategy::{Plan, Side},
};
use chrono::{Datelike, Days, NaiveDate};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const EXTREME_TRADES: usize = 5;
const NEXT_DATES: usize = 10;
const ROLLING_YEARS: f64 = 3.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunDetail {
    pub gross: Curve,
    pub net: Curve,
    pub held: Curve,
    pub drawdown: Curve,
    /// The t of the returns test in each shuffle.
    pub shuffled: Histogram,
    /// The mean of all entries' and all exits' value, on which a round-trip cost is paid.
    pub traded: f64,
    pub rolling_days: usize,
    pub rolling_informedness: Curve,
    pub rolling_net: Curve,
    pub years: Vec<Stretch>,
    pub halves: Vec<Stretch>,
    /// The two-sided p-value of the difference between the halves' effects.
    pub halves_differ_p: Option<f64>,
    /// Year, month and net.
    pub months: Vec<(i32, u32, f32)>,
    pub best: Vec<TradeRow>,
    pub worst: Vec<TradeRow>,
    pub net_without_best: Money,
    /// Calls after the last price, for a strategy of rules.
    pub next: Vec<(NaiveDate, Side)>,
}

/// Part of the scored days, scored by itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stretch {
    pub span: Span,
    pub net: Money,
    pub informedness: Option<f64>,
    pub returns: Significance,
}

impl RunDetail {
    pub fn new(
        tape: &Tape,
        sides: &[i8],
        scores: &Assessment,
        held: Option<&(Ledger, Tape)>,
        plan: Option<&Plan>,
        setup: &Setup,
    ) -> Result<Self> {
        let (ledger, dates, directions, days) = (&scores.ledger, tape.dates(), tape.directions(), sides.len());
        let net = |days: Range<usize>| {
            ledger.marks[days.end - 1]
                .net
                .minus(days.start.checked_sub(1).map_or(Money::ZERO, |day| ledger.marks[day].net))
        };
        let informedness =
            |days: Range<usize>| CallCounts::tally(&sides[days.clone()], &directions[days]).bookmaker().informedness;
        let stretch = |days: Range<usize>| {
            let contrast = Sample::new(&scores.tested.sample.centred[days.clone()])
                .contrast(Called::new(&sides[days.clone()]).signal());
            Ok(Stretch {
                span: Span::of(tape, days.clone()),
                net: net(days.clone())?,
                informedness: informedness(days),
                returns: contrast.significance(None, contrast.weight),
            })
        };
        let rolling_days = ((tape.days_a_year().unwrap_or(0.0) * ROLLING_YEARS) as usize).min(days / 4).max(1);
        let windows = || {
            (rolling_days..=days)
                .rev()
                .step_by((days / 400).max(1))
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .map(|end| (year_of(dates[end - 1]), end - rolling_days..end))
        };
        let halves: Vec<Stretch> =
            [0..days / 2, days / 2..days].into_iter().filter(|_| days > 1).map(stretch).collect::<Result<_>>()?;
        let mut peak = 0.0_f64;
        let mut fall = |mark: &Mark| {
            peak = peak.max(mark.net.to_f64());
            mark.net.to_f64() - peak
        };
        let mut by_net: Vec<_> = ledger.trades.iter().collect();
        by_net.sort_by_key(|trade| trade.net);
        let row = |trade: &&_| TradeRow::of(trade, &setup.terms);
        let best: Vec<_> = by_net.iter().rev().take(EXTREME_TRADES).map(row).collect();
        Ok(Self {
            gross: equity(tape, ledger, |mark| mark.gross.to_f64()),
            net: equity(tape, ledger, |mark| mark.net.to_f64()),
            held: held.map_or_else(Vec::new, |(ledger, tape)| equity(tape, ledger, |mark| mark.net.to_f64())),
            drawdown: equity(tape, ledger, &mut fall),
            shuffled: Histogram::of(&scores.tested.permuted.null),
            traded: ledger.turnover / 2.0,
            rolling_days,
            rolling_informedness: thinned(windows().filter_map(|(year, days)| Some((year, informedness(days)?)))),
            rolling_net: thinned(windows().filter_map(|(year, days)| Some((year, net(days).ok()?.to_f64())))),
            years: runs(&dates, |date| date.year()).map(stretch).collect::<Result<_>>()?,
            halves_differ_p: halves_differ_p(&halves),
            halves,
            months: runs(&dates, |date| (date.year(), date.month()))
                .map(|days| Ok((dates[days.start].year(), dates[days.start].month(), net(days)?.to_f64() as f32)))
                .collect::<Result<_>>()?,
            net_without_best: ledger.net.minus(Money::total(best.iter().map(|trade| trade.net))?)?,
            best,
            worst: by_net.iter().take(EXTREME_TRADES).map(row).collect(),
            next: plan.map_or(Ok(vec![]), |plan| next_calls(plan, tape))?,
        })
    }
}

/// A figure of each day's mark, from zero before the first.
pub fn equity(tape: &Tape, ledger: &Ledger, mut figure: impl FnMut(&Mark) -> f64) -> Curve {
    let start = tape.series.bars[(tape.scored()[0].bar as usize).saturating_sub(1)].date;
    let marks = tape.scored().iter().zip(&ledger.marks).map(|(found, mark)| (year_of(tape.date(found)), figure(mark)));
    thinned([(year_of(start), 0.0)].into_iter().chain(marks))
}

/// The stretches of consecutive dates that share a key.
pub fn runs<K: PartialEq>(dates: &[NaiveDate], key: impl Fn(&NaiveDate) -> K) -> impl Iterator<Item = Range<usize>> {
    dates.chunk_by(move |a, b| key(a) == key(b)).scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    })
}

fn halves_differ_p(halves: &[Stretch]) -> Option<f64> {
    let estimate = |half: &Stretch| {
        Some((half.returns.effect?, (half.returns.interval?.1 - half.returns.effect?) / crate::score::stats::Z_95))
    };
    let ((first, first_error), (second, second_error)) = (estimate(halves.first()?)?, estimate(halves.get(1)?)?);
    Some(2.0 * upper_tail((first - second).abs() / first_error.hypot(second_error)))
}

fn next_calls(plan: &Plan, tape: &Tape) -> Result<Vec<(NaiveDate, Side)>> {
    let (Plan::Rules { long, short }, true) = (plan, tape.calendar.daily) else { return Ok(vec![]) };
    let (dates, last) = (tape.series.dates(), tape.series.last().date);
    // The year before the end is all that the counts and the usual week depend on.
    let calendar =
        Calendar::projected(&dates[dates.len().saturating_sub(500)..], last + Days::new(800), tape.calendar.schedule);
    let mut matcher = Matcher::new(&calendar);
    let mut days = |rule: &Option<_>| rule.as_ref().map(|rule| matcher.days(rule)).transpose();
    let (long, short) = (days(long)?, days(short)?);
    let call = |(index, day): (usize, &crate::calendar::TradingDay)| {
        let has = |days: &Option<crate::bits::Bits>| f64::from(days.as_ref().is_some_and(|days| days.get(index)));
        Some((day.date(), Side::of(has(&long) - has(&short))?)).filter(|_| day.date() > last)
    };
    Ok(calendar.days.iter().enumerate().filter_map(call).take(NEXT_DATES).collect())
}
