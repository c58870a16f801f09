//! What a run's report draws: equity, the test's shuffles, and whether the edge is fading.

use crate::{
    Result,
    assess::{
        Backtested,
        curves::{histogram, over_time, thinned, year_of},
        stretch, trade_row,
    },
    calendar::ComingDays,
    commands::subject::Subject,
    engine::{Calls, Ledger, Tape},
    market::{Money, Side},
    result::{Curve, RunDetail, Stretch, TradeRow},
    rule::Matcher,
    score::{
        CallCounts,
        significance::Sample,
        stats::{ratio, upper_tail},
    },
    strategy::{Plan, called_days},
};
use chrono::{Datelike, Days, NaiveDate};
use std::ops::Range;

const EXTREME_TRADES: usize = 5;
const NEXT_DATES: usize = 10;
const ROLLING_YEARS: f64 = 3.0;
const ROLLING_POINTS: usize = 400;

/// `luck` is the t of some shuffles, and `held` the profit from buying and holding.
pub fn detail(
    subject: &Subject,
    calls: &Calls,
    sample: &Sample,
    run: &Backtested,
    luck: &[f32],
    held: Curve,
    plan: Option<&Plan>,
) -> Result<RunDetail> {
    let (tape, ledger, days) = (subject.tape, &run.ledger, subject.tape.len());
    let stretches = |stretches: Vec<Range<usize>>| -> Result<Vec<Stretch>> {
        stretches.into_iter().map(|days| stretch(calls, sample, ledger, days)).collect()
    };
    let winners = tape.winners();
    let informedness =
        |days: Range<usize>| CallCounts::tally(&calls.sides[days.clone()], &winners[days]).bookmaker().informedness;
    let rolling_days = ((tape.days_a_year().unwrap_or(0.0) * ROLLING_YEARS) as usize).min(days / 4).max(1);
    let halves = stretches(if days > 1 { vec![0..days / 2, days / 2..days] } else { vec![] })?;
    let row = |trade| trade_row(tape, trade, &subject.setup.terms);
    let trades: Vec<TradeRow> = ledger.trades.iter().map(row).collect::<Result<_>>()?;
    let mut by_net: Vec<&TradeRow> = trades.iter().collect();
    by_net.sort_by_key(|trade| trade.net);
    let years = tape.len() as f64 / tape.days_a_year().unwrap_or(f64::MAX);
    let is_yearly = (years * 0.7..years * 1.3 + 1.0).contains(&(by_net.len() as f64)) && by_net.len() > 1;
    let best: Vec<_> = by_net.iter().rev().take(EXTREME_TRADES).map(|&trade| trade.clone()).collect();
    Ok(RunDetail {
        gross: over_time(tape, ledger.marks.iter().map(|mark| mark.gross.to_f64())),
        net: over_time(tape, ledger.marks.iter().map(|mark| mark.net.to_f64())),
        held,
        drawdown: over_time(tape, below_peak(ledger)),
        shuffled: histogram(luck),
        traded: ledger.turnover / 2.0,
        rolling_days,
        rolling_informedness: rolling(tape, rolling_days, informedness),
        rolling_net: rolling(tape, rolling_days, |days| Some(ledger.net_over(days).ok()?.to_f64())),
        years: stretches(tape.stretches(|date| date.year()))?,
        halves_differ_p: halves_differ_p(&halves),
        halves,
        months: months(tape, ledger)?,
        net_without_best: ledger.net.minus(Money::total(best.iter().map(|trade| trade.net))?)?,
        best,
        worst: by_net.iter().take(EXTREME_TRADES).map(|&trade| trade.clone()).collect(),
        sheet: if is_yearly { trades } else { vec![] },
        next: plan.map_or(Ok(vec![]), |plan| next_calls(plan, tape))?,
    })
}

fn below_peak(ledger: &Ledger) -> impl Iterator<Item = f64> {
    let mut peak = 0.0_f64;
    ledger.marks.iter().map(move |mark| {
        peak = peak.max(mark.net.to_f64());
        mark.net.to_f64() - peak
    })
}

fn months(tape: &Tape, ledger: &Ledger) -> Result<Vec<(i32, u32, f32)>> {
    let month = |days: Range<usize>| {
        let date = tape.scored()[days.start].date;
        Ok((date.year(), date.month(), ledger.net_over(days)?.to_f64() as f32))
    };
    tape.stretches(|date| (date.year(), date.month())).into_iter().map(month).collect()
}

fn halves_differ_p(halves: &[Stretch]) -> Option<f64> {
    let [first, second] = halves else { return None };
    let error = |half: &Stretch| ratio(half.returns.effect?, half.returns.t?);
    let difference = (first.returns.effect? - second.returns.effect?).abs();
    Some(2.0 * upper_tail(difference / error(first)?.hypot(error(second)?)))
}

/// A figure of the last `length` days, at even steps back from the end.
fn rolling(tape: &Tape, length: usize, figure: impl Fn(Range<usize>) -> Option<f64>) -> Curve {
    let ends: Vec<usize> = (length..=tape.len()).rev().step_by((tape.len() / ROLLING_POINTS).max(1)).collect();
    let point = |&end: &usize| Some((year_of(tape.scored()[end - 1].date), figure(end - length..end)?));
    thinned(ends.iter().rev().filter_map(point))
}

fn next_calls(plan: &Plan, tape: &Tape) -> Result<Vec<(NaiveDate, Side)>> {
    let (Plan::Rules { long, short }, true) = (plan, tape.calendar().daily && plan.is_fixed()) else {
        return Ok(vec![]);
    };
    let known = tape.moves.instrument.market_days();
    let last = known[known.len() - 1];
    let coming = ComingDays::new(&known, last, last + Days::new(800), &tape.calendar().schedule);
    let sides = called_days(long.as_ref(), short.as_ref(), &mut Matcher::new(&coming.calendar))?;
    let call = |&number: &usize| Some((coming.calendar.days[number].date(), sides(number)?));
    Ok(coming.numbers.iter().filter_map(call).take(NEXT_DATES).collect())
}
