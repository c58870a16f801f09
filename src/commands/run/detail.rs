//! What a run's report draws: equity, the test's shuffles, and whether the edge is fading.

use crate::{
    Result,
    assess::{
        Assessment, Called,
        curves::{histogram, over_time, thinned, year_of},
        span, trade_row,
    },
    calendar::Calendar,
    commands::subject::Subject,
    engine::{Ledger, Tape},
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

/// A run's record, ready to be scored in parts.
struct ScoredRecord<'a> {
    tape: &'a Tape<'a>,
    sides: &'a [Option<Side>],
    winners: Vec<Option<Side>>,
    sample: &'a Sample,
    ledger: &'a Ledger,
}

/// `held` is the profit from buying and holding.
pub fn detail(
    subject: &Subject,
    sides: &[Option<Side>],
    sample: &Sample,
    scores: &Assessment,
    held: Curve,
    plan: Option<&Plan>,
) -> Result<RunDetail> {
    let (tape, ledger, days) = (subject.tape, &scores.ledger, sides.len());
    let parts = ScoredRecord { tape, sides, winners: tape.winners(), sample, ledger };
    let rolling_days = ((tape.days_a_year().unwrap_or(0.0) * ROLLING_YEARS) as usize).min(days / 4).max(1);
    let halves = parts.stretches(if days > 1 { vec![0..days / 2, days / 2..days] } else { vec![] })?;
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
        shuffled: histogram(&scores.test.resampled.null),
        traded: ledger.turnover / 2.0,
        rolling_days,
        rolling_informedness: parts.rolling(rolling_days, |days| parts.informedness(days)),
        rolling_net: parts.rolling(rolling_days, |days| Some(ledger.net_over(days).ok()?.to_f64())),
        years: parts.stretches(tape.stretches(|date| date.year()))?,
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

impl ScoredRecord<'_> {
    fn informedness(&self, days: Range<usize>) -> Option<f64> {
        CallCounts::tally(&self.sides[days.clone()], &self.winners[days]).bookmaker().informedness
    }

    fn stretches(&self, stretches: Vec<Range<usize>>) -> Result<Vec<Stretch>> {
        let stretch = |days: Range<usize>| {
            let sample = self.sample.part(days.clone());
            let contrast = sample.contrast(Called::new(&self.sides[days.clone()]).signal());
            Ok(Stretch {
                span: span(&self.tape.slice(days.clone())),
                net: self.ledger.net_over(days.clone())?,
                informedness: self.informedness(days),
                returns: contrast.of_returns(None),
            })
        };
        stretches.into_iter().map(stretch).collect()
    }

    /// A figure of the last `length` days, at even steps back from the end.
    fn rolling(&self, length: usize, figure: impl Fn(Range<usize>) -> Option<f64>) -> Curve {
        let days = self.sides.len();
        let ends: Vec<usize> = (length..=days).rev().step_by((days / ROLLING_POINTS).max(1)).collect();
        let point = |&end: &usize| Some((year_of(self.tape.scored()[end - 1].date), figure(end - length..end)?));
        thinned(ends.iter().rev().filter_map(point))
    }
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

fn next_calls(plan: &Plan, tape: &Tape) -> Result<Vec<(NaiveDate, Side)>> {
    let (Plan::Rules { long, short }, true) = (plan, tape.calendar().daily && plan.is_fixed()) else {
        return Ok(vec![]);
    };
    let dates = tape.moves.dates;
    let last = dates[dates.len() - 1];
    // The year before the end is all that the counts and the usual week depend on.
    let calendar = Calendar::projected(
        &dates[dates.len().saturating_sub(500)..],
        last + Days::new(800),
        &tape.calendar().schedule,
    );
    let sides = called_days(long.as_ref(), short.as_ref(), &mut Matcher::new(&calendar))?;
    let coming = calendar.days.iter().enumerate().filter(|(_, day)| day.date() > last);
    Ok(coming.filter_map(|(number, day)| Some((day.date(), sides(number)?))).take(NEXT_DATES).collect())
}
