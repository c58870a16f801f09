//! Picks traded on days that they were not picked on.

use super::{
    ranking::{Picked, Ranking},
    search::{Search, Training},
};
use crate::{
    Result,
    assess::{
        Assessment, Backtest, Informedness, MIN_UNSEEN_DAYS, Standing, Strength, curves::over_time, judge,
        returns_sample, span, tables,
    },
    commands::subject::Subject,
    engine::{Calls, Keep, Record, Tape},
    market::Side,
    resample::Matched,
    result::{Curve, Evidence, OutOfSample, Pick, Showing, Span, Step, Tables},
    score::{Bookmaker, Pnl, bookmaker::Payoffs, significance::Signal, verdict::Grounds},
};
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The scored days that rules are picked on, and those that they are then traded on.
pub struct Split {
    pub before: Range<usize>,
    pub after: Range<usize>,
}

pub struct Round {
    pub split: Split,
    pub picks: Vec<Picked>,
}

/// The picks' record, without its verdict.
#[derive(Serialize, Deserialize)]
pub struct Unseen {
    scored: Span,
    grounds: Grounds,
    strength: Strength,
    pnl: Pnl,
    bookmaker: Bookmaker,
    significance: Evidence,
    steps: Vec<Step>,
    pub net: Curve,
    pub tables: Tables,
}

/// The search may use only the moves that had ended before the first unseen trade was entered.
pub fn holdout(tape: &Tape, date: NaiveDate) -> Result<Split> {
    let start = tape.scored().partition_point(|price_move| price_move.date < date);
    if start == tape.len() || tape.known_before(start) == 0 {
        let (first, last) = (tape.first().date, tape.last().date);
        return Err(bad_data!(
            "--holdout {date} leaves no days on one side: they run from {first} to {last}. Choose a date well inside"
        ));
    }
    let after = start..tape.len();
    if after.len() < MIN_UNSEEN_DAYS {
        return Err(bad_data!(
            "--holdout leaves {} days to score on, and at least {MIN_UNSEEN_DAYS} are needed. Choose an earlier date",
            after.len()
        ));
    }
    Ok(Split { before: 0..tape.known_before(start), after })
}

pub fn walk_forward(subject: &Subject, matched: &Matched, search: &Search, training: Training) -> Result<Vec<Round>> {
    let round = |split: Split| {
        subject.progress.check()?;
        let picks =
            Ranking::new(subject, matched, split.before.clone(), search.by).picks(search.pick, None, subject)?;
        Ok(Round { split, picks })
    };
    yearly_splits(subject.tape, training)?.into_iter().map(round).collect()
}

fn yearly_splits(tape: &Tape, training: Training) -> Result<Vec<Split>> {
    let (first, year_of) = (tape.first().date, |day: usize| tape.scored()[day].date.year());
    // A file that starts in the first days of January has that whole year.
    let first_year = first.year() + training.years + i32::from(first.ordinal() > 10);
    let mut years = tape.stretches(|date| date.year());
    years.retain(|days| year_of(days.start) >= first_year && days.start > 1);
    if years.iter().map(Range::len).sum::<usize>() < MIN_UNSEEN_DAYS {
        return Err(bad_data!(
            "the history from {first} to {} is too short to walk forward after {} years of training. Lower --train-years",
            tape.last().date,
            training.years
        ));
    }
    let split = |after: Range<usize>| {
        let (end, oldest) = (tape.known_before(after.start), year_of(after.start) - training.years);
        let forgotten = if training.rolling {
            tape.scored().partition_point(|price_move| price_move.date.year() < oldest)
        } else {
            0
        };
        Split { before: forgotten.min(end - 1)..end, after }
    };
    Ok(years.into_iter().map(split).collect())
}

impl Unseen {
    /// The picks vote on each day's side, and trade as one record.
    pub fn new(subject: &Subject, matched: &Matched, rounds: &[Round]) -> Result<Self> {
        let first = rounds[0].split.after.start;
        let (tape, setup) = (subject.tape.slice(first..subject.tape.len()), subject.setup);
        let mut sides = Vec::with_capacity(tape.len());
        for Round { split, picks } in rounds {
            let vote =
                |day| Side::majority(picks.iter().map(|pick| matched.days[pick.rule].get(day).then_some(pick.side)));
            sides.extend(split.after.clone().map(vote));
        }
        let record = Record::of_sides(sides);
        let scores =
            Assessment::new(&Backtest::of_run(Calls::of_record(&tape, &record), setup), Keep::Days, subject.progress)?;
        let informedness = Informedness::new(&tape, &record.sides, &setup.tests, subject.progress)?;
        let step = |Round { split, picks }: &Round| {
            subject.progress.check()?;
            let (before, after) = (
                performances(subject, matched, picks, &split.before)?,
                performances(subject, matched, picks, &split.after)?,
            );
            let pick = |(pick, (in_sample, out_of_sample)): (&Picked, _)| Pick {
                rule: matched.rules[pick.rule].to_string(),
                side: pick.side,
                in_sample,
                out_of_sample,
            };
            Ok(Step {
                picked_on: span(&subject.tape.slice(split.before.clone())),
                traded_on: span(&subject.tape.slice(split.after.clone())),
                net: scores.ledger.net_over(split.after.start - first..split.after.end - first)?,
                picks: picks.iter().zip(before.into_iter().zip(after)).map(pick).collect(),
            })
        };
        Ok(Self {
            scored: span(&tape),
            grounds: scores.grounds,
            strength: scores.strength(),
            bookmaker: informedness.bookmaker,
            significance: Evidence { returns: scores.test.significance, informedness: informedness.significance },
            steps: rounds.iter().map(step).collect::<Result<_>>()?,
            net: over_time(&tape, scores.ledger.marks.iter().map(|mark| mark.net.to_f64())),
            tables: tables(&tape, &record, &scores.ledger, &setup.terms)?,
            pnl: scores.pnl,
        })
    }

    /// A record without a trade is no test, and costs the other symbols nothing.
    pub fn if_traded(&self) -> Option<(Span, f64)> {
        (self.pnl.trades > 0).then_some((self.scored, self.strength.p))
    }

    pub fn judged(self, standing: &Standing) -> (OutOfSample, Tables) {
        let p = standing.trial_p.unwrap_or(self.strength.p);
        let (verdict, journal) = judge(self.grounds, p, self.strength, standing.trial_journal.as_ref(), standing.alpha);
        let record = OutOfSample {
            scored: self.scored,
            verdict,
            journal,
            pnl: self.pnl,
            bookmaker: self.bookmaker,
            significance: self.significance,
            p_holm: standing.trial_p,
            steps: self.steps,
            net: self.net,
        };
        (record, self.tables)
    }
}

/// How each pick did by itself on some days.
fn performances(subject: &Subject, matched: &Matched, picks: &[Picked], days: &Range<usize>) -> Result<Vec<Showing>> {
    let (tape, setup) = (subject.tape.slice(days.clone()), subject.setup);
    let (sample, payoffs) = (returns_sample(&tape, &setup.tests), Payoffs::new(&tape.winners(), setup.tests.odds));
    let performance = |&Picked { rule, side }: &Picked| {
        let called = matched.days[rule].slice(days.clone());
        let contrast = sample.contrast(Signal::long(&called)).on(side);
        let ledger = subject.trade(&tape, side, &called, Keep::Totals)?;
        Ok(Showing {
            t: contrast.t,
            effect: contrast.effect(),
            informedness: payoffs.settle(called.ones().map(|day| (day, side))).informedness,
            trades: ledger.totals.trades,
            net: ledger.net,
        })
    };
    picks.iter().map(performance).collect()
}
