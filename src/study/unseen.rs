//! Picks traded on days that they were not picked on.

use super::{
    Evidence, Span,
    assess::Assessment,
    curve::Curve,
    job::Job,
    leaderboard::{Board, better_side},
    run_detail::{equity, runs},
    search::{By, Matched, Search},
    store::Tables,
};
use crate::{
    Result,
    engine::{Hold, Ledger, Record, Tape, Window},
    market::Money,
    progress::Progress,
    scan::{Candidates, permute},
    score::{
        Bookmaker, Pnl, Verdict,
        bookmaker::Payoffs,
        significance::{Sample, Signal},
    },
    strategy::Side,
};
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Fewer days than three blocks cannot be tested.
const MIN_UNSEEN_DAYS: usize = 30;

/// How picked rules did afterwards. The picks vote on each day's side, and trade as one record.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutOfSample {
    /// The days that the picks were traded on.
    pub scored: Span,
    /// What the record's evidence comes to.
    pub verdict: Verdict,
    /// The record's dollars.
    pub pnl: Pnl,
    /// Its winnings at fair odds.
    pub bookmaker: Bookmaker,
    /// Its tests, which need no correction for the search.
    pub significance: Evidence,
    /// In a list, the returns test's p-value by Holm's method across the symbols that were traded.
    /// The verdict then rests on it.
    pub p_holm: Option<f64>,
    /// Each time that rules were picked: once for a holdout, and yearly for a walk forward.
    pub steps: Vec<Step>,
    pub(crate) net: Curve,
}

/// One round of picking and trading.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// The days that the rules were picked on.
    pub picked_on: Span,
    /// The days that they were then traded on.
    pub traded_on: Span,
    /// The record's profit after costs on those days.
    pub net: Money,
    /// The picks, best first. None is a fair outcome.
    pub picks: Vec<Pick>,
}

/// A picked rule, in sample and out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pick {
    /// The rule.
    pub rule: String,
    /// The side that it was picked on.
    pub side: Side,
    /// How it did on the days that it was picked on.
    pub in_sample: Showing,
    /// How it did afterwards, traded alone.
    pub out_of_sample: Showing,
}

/// A rule's figures on a stretch of days.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Showing {
    /// The t of the returns test.
    pub t: f64,
    /// How much more a called day earned than the others, as a fraction.
    pub effect: Option<f64>,
    /// The winnings at fair odds.
    pub informedness: Option<f64>,
    /// Round trips.
    pub trades: usize,
    /// Profit after costs.
    pub net: Money,
}

/// A step before it is traded. Days are numbered over the whole tape, and rules over the universe.
struct Picked {
    before: Range<usize>,
    after: Range<usize>,
    rules: Vec<(usize, Side)>,
}

pub fn holdout(
    job: &Job,
    search: &Search,
    whole: &Tape,
    searched: &Tape,
    matched: &Matched,
    board: &Board,
    progress: &Progress,
) -> Result<(OutOfSample, Tables)> {
    let ranked = board
        .rows
        .iter()
        .zip(&board.order)
        .filter(|(row, _)| search.pick.is_some() || row.p_adjusted <= job.setup.tests.alpha);
    let rules = ranked
        .take(search.pick.unwrap_or(usize::MAX))
        .map(|(row, &at)| (board.candidates.list[at].rule, row.side))
        .collect();
    let split = searched.scored().len();
    if whole.scored().len() - split < MIN_UNSEEN_DAYS {
        return Err(bad_data!(
            "--holdout leaves {} days to score on, and at least {MIN_UNSEEN_DAYS} are needed. Choose an earlier date",
            whole.scored().len() - split
        ));
    }
    trade(job, whole, matched, &[Picked { before: 0..split, after: split..whole.scored().len(), rules }], progress)
}

pub fn walk_forward(
    job: &Job,
    search: &Search,
    whole: &Tape,
    matched: &Matched,
    (train_years, rolling): (i32, bool),
    progress: &Progress,
) -> Result<(OutOfSample, Tables)> {
    let (dates, returns, directions) = (whole.dates(), whole.returns(), whole.directions());
    // A file that starts in the first days of January has that whole year.
    let first_year = dates[0].year() + train_years + i32::from(dates[0].ordinal() > 10);
    let years: Vec<_> =
        runs(&dates, NaiveDate::year).filter(|days| dates[days.start].year() >= first_year && days.start > 1).collect();
    if years.iter().map(Range::len).sum::<usize>() < MIN_UNSEEN_DAYS {
        return Err(bad_data!(
            "the history from {} to {} is too short to walk forward after {train_years} years of training. Lower --train-years",
            dates[0],
            dates[dates.len() - 1]
        ));
    }
    let tests = &job.setup.tests;
    let pick = |after: Range<usize>| {
        // The year's first trade is entered at the close that ends the last move, so that move is not yet known.
        let end = after.start - usize::from(whole.window.hold == Hold::Close);
        let start = if rolling {
            dates.partition_point(|date| date.year() < dates[after.start].year() - train_years).min(end - 1)
        } else {
            0
        };
        let candidates = Candidates::new(whole, &matched.days, start..end);
        let sample = Sample::new(&match search.by {
            By::Returns => tests.tested(&returns[start..end]),
            By::Informedness => Payoffs::new(&directions[start..end], tests.odds).each_day,
        });
        let test = search
            .pick
            .is_none()
            .then(|| permute(&sample, &candidates.signals(), tests.shuffles, progress))
            .transpose()?;
        let eligible = candidates
            .list
            .iter()
            .filter(|candidate| test.as_ref().is_none_or(|test| test.p_adjusted[candidate.test] <= tests.alpha));
        let mut ranked: Vec<_> = eligible
            .map(|candidate| (candidate.rule, better_side(sample.contrast(Signal::long(&candidate.days)))))
            .collect();
        ranked.sort_by(|a, b| b.1.1.t.total_cmp(&a.1.1.t));
        let rules =
            ranked.into_iter().take(search.pick.unwrap_or(usize::MAX)).map(|(rule, (side, _))| (rule, side)).collect();
        progress.check().map(|()| Picked { before: start..end, after, rules })
    };
    trade(job, whole, matched, &years.into_iter().map(pick).collect::<Result<Vec<_>>>()?, progress)
}

fn trade(
    job: &Job,
    whole: &Tape,
    matched: &Matched,
    steps: &[Picked],
    progress: &Progress,
) -> Result<(OutOfSample, Tables)> {
    let (setup, first) = (&job.setup, steps[0].after.start);
    let tape = Tape::new(
        whole.series,
        whole.calendar,
        Window { from: Some(whole.date(&whole.scored()[first])), ..whole.window },
    )?;
    let vote = |step: &Picked, day| {
        step.rules
            .iter()
            .filter(|(rule, _)| matched.days[*rule].get(day))
            .map(|(_, side)| i32::from(side.sign()))
            .sum::<i32>()
            .signum() as i8
    };
    let record = Record {
        sides: steps.iter().flat_map(|step| step.after.clone().map(move |day| vote(step, day))).collect(),
        forecasts: vec![],
    };
    let scores = Assessment::new(&tape, &record.sides, setup, progress)?;
    let (returns, directions) = (whole.returns(), whole.directions());
    let showings = |step: &Picked, days: &Range<usize>| {
        let (sample, payoffs) = (
            Sample::new(&setup.tests.tested(&returns[days.clone()])),
            Payoffs::new(&directions[days.clone()], setup.tests.odds),
        );
        let showing = |&(rule, side): &(usize, Side)| {
            let called = matched.days[rule].slice(days.clone());
            let long = sample.contrast(Signal::long(&called));
            let contrast = if side == Side::Long { long } else { long.reversed() };
            let ledger = Ledger::unmarked(whole, &setup.terms, side, called.ones().map(|day| day + days.start))?;
            let informedness = payoffs.settle(called.ones().map(|day| (day, side.sign()))).informedness;
            Ok(Showing {
                t: contrast.t,
                effect: contrast.significance(None, contrast.weight).effect,
                informedness,
                trades: ledger.trades.len(),
                net: ledger.net,
            })
        };
        step.rules.iter().map(showing).collect::<Result<Vec<_>>>()
    };
    let net_by = |day: usize| day.checked_sub(first + 1).map_or(Money::ZERO, |day| scores.ledger.marks[day].net);
    let step = |step: &Picked| {
        progress.check()?;
        let both = showings(step, &step.before)?.into_iter().zip(showings(step, &step.after)?);
        let picks = step.rules.iter().zip(both).map(|(&(rule, side), (in_sample, out_of_sample))| Pick {
            rule: matched.rules[rule].to_string(),
            side,
            in_sample,
            out_of_sample,
        });
        Ok(Step {
            picked_on: Span::of(whole, step.before.clone()),
            traded_on: Span::of(whole, step.after.clone()),
            net: net_by(step.after.end).minus(net_by(step.after.start))?,
            picks: picks.collect(),
        })
    };
    let result = OutOfSample {
        scored: Span::whole(&tape),
        verdict: scores.verdict,
        pnl: scores.pnl.clone(),
        bookmaker: scores.tested.bookmaker,
        significance: scores.tested.evidence,
        p_holm: None,
        steps: steps.iter().map(step).collect::<Result<_>>()?,
        net: equity(&tape, &scores.ledger, |mark| mark.net.to_f64()),
    };
    Ok((result, Tables::of_record(&tape, &record, &scores.ledger, &setup.terms)?))
}
