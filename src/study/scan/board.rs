//! Every candidate rule tested and traded.

use super::{
    contest::{Contest, Entry},
    matched::Matched,
    row::{Leader, Row},
};
use crate::{
    Result,
    bits::Bits,
    engine::{Calls, Keep, Tape},
    rule::Rule,
    scan::{BestScores, Purpose, Resampled, Shuffles, flip, near_copies, resample},
    score::{
        blocks::Blocks,
        bookmaker::Payoffs,
        significance::{Sample, Signal},
        verdict::Grounds,
    },
    study::{
        evidence::{Backtest, History, OwnP, Prospects, histories, past_of, returns_sample, sides_on},
        journal::Strength,
        settings::By,
        subject::Subject,
    },
    threads::{in_parallel, try_in_parallel},
};

/// The rules on one hold. A search has several only if it tries slots.
pub struct Arena<'a> {
    pub subject: &'a Subject<'a>,
    /// The days that are searched.
    pub tape: Tape<'a>,
    pub matched: Matched,
    pub contest: Contest,
    /// The returns, as tested.
    pub returns: Sample,
    /// The same without the controls, if there are any.
    uncontrolled: Option<Sample>,
    payoffs: Payoffs,
}

impl<'a> Arena<'a> {
    /// The search of the first `days` scored days.
    pub fn new(subject: &'a Subject<'a>, matched: Matched, days: usize, by: By) -> Self {
        let (tape, tests) = (subject.tape.slice(0..days), &subject.setup.tests);
        let mut returns = returns_sample(&tape, tests);
        if subject.is_slot {
            returns = returns.in_blocks(Blocks::fortnights(&tape.dates()));
        }
        let (contest, payoffs) =
            (Contest::new(subject, &matched, 0..days, by), Payoffs::new(&tape.winners(), tests.odds));
        let uncontrolled = subject.setup.has_controls().then(|| returns_sample(&tape.with_first_controls(0), tests));
        Self { subject, tape, matched, contest, returns, uncontrolled, payoffs }
    }

    pub fn rule(&self, entry: &Entry) -> &Rule {
        &self.matched.rules[self.contest.candidate(entry).rule]
    }

    pub fn days(&self, entry: &Entry) -> &Bits {
        &self.contest.candidate(entry).days
    }
}

/// Where a row came from.
#[derive(Clone, Copy)]
pub struct Place {
    pub arena: usize,
    pub entry: Entry,
    /// Its number among the tests of all the arenas.
    test: usize,
}

pub struct Board {
    /// The test of the values that are ranked on.
    pub test: Resampled,
    /// Best first.
    pub rows: Vec<Row>,
    pub places: Vec<Place>,
    pub own_p: Option<OwnP>,
    /// For a journal.
    pub best: Option<BestScores>,
}

/// One step-down over the candidates of every arena, on the values that `sample` picks.
fn test<'a>(arenas: &'a [Arena], sample: fn(&'a Arena) -> &'a Sample, shuffles: Shuffles) -> Result<Resampled> {
    let first = &arenas[0];
    if !first.subject.is_slot {
        return resample(sample(first), &first.contest.candidates.signals(), shuffles, first.subject.progress);
    }
    let signals =
        |arena: &'a Arena| arena.contest.candidates.signals().into_iter().map(move |signal| (sample(arena), signal));
    let signals: Vec<(&Sample, Signal)> = arenas.iter().flat_map(signals).collect();
    let sums = |at: usize| {
        let (sample, signal) = signals[at];
        (sample.blocks.first_fortnight.unwrap_or(0), sample.sums(signal).iter().map(|block| block.c as f32).collect())
    };
    flip(in_parallel(&signals, |(sample, signal)| sample.contrast(*signal)), sums, shuffles, first.subject.progress)
}

impl Board {
    pub fn new(arenas: &[Arena], by: By) -> Result<Self> {
        let (subject, days) = (arenas[0].subject, arenas[0].tape.len());
        let (tests, mut places, mut before) = (&subject.setup.tests, Vec::new(), 0);
        for (number, Arena { contest, .. }) in arenas.iter().enumerate() {
            places.extend(contest.entries.iter().map(|&entry| Place {
                arena: number,
                entry,
                test: before + contest.candidate(&entry).test,
            }));
            before += contest.candidates.tests.len();
        }
        if places.is_empty() {
            return Err(bad_data!(
                "no rule has ten trades in these {days} days, or none that the controls leave unexplained, so the universe is empty. Search a longer history, or rules that fire more often"
            ));
        }
        // A journal keeps the far tail of the best score, for later studies to be judged against.
        let shuffles =
            tests.shuffles.for_purpose(if subject.wanted.journal { Purpose::EachP } else { Purpose::Search });
        let ranked = test(arenas, |arena| &arena.contest.sample, shuffles)?;
        places.sort_by(|a, b| ranked.contrasts[b.test].score().total_cmp(&ranked.contrasts[a.test].score()));
        let of_returns = |shuffles| test(arenas, |arena| &arena.returns, shuffles);
        let second_test = (by == By::Informedness).then(|| of_returns(shuffles)).transpose()?;
        let by_returns = second_test.as_ref().unwrap_or(&ranked);
        let refined = subject
            .wanted
            .in_list
            .then(|| by_returns.refined(shuffles, tests.most_shuffles, of_returns))
            .transpose()?;
        let pasts: Vec<_> = arenas.iter().map(|arena| past_of(&arena.tape)).collect();
        let prospects = try_in_parallel(arenas.iter().zip(&pasts), |(arena, past)| {
            Prospects::new(past, &arena.tape, subject.setup)
        })?;
        let row = |&Place { arena, entry, test }: &Place| {
            subject.progress.check()?;
            let prospects = prospects[arena].as_ref();
            let (arena, Entry { side, contrast, .. }) = (&arenas[arena], entry);
            let (days, is_returns) = (arena.days(&entry), by != By::Informedness);
            let ledger = subject.trade(&arena.tape, side, days, Keep::Totals)?;
            let t = if is_returns { contrast.t } else { arena.returns.contrast(Signal::long(days)).on(side).t };
            Ok(Row {
                rule: arena.rule(&entry).to_string(),
                side,
                hold: arena.tape.moves.hold.to_string(),
                score: contrast.score(),
                history: History::default(),
                t: contrast.t,
                p: ranked.p[test],
                p_adjusted: ranked.p_adjusted[test],
                effect: contrast
                    .significance(None, if is_returns { contrast.weight } else { arena.payoffs.moves as f64 }),
                without_controls: (arena.uncontrolled.as_ref())
                    .map(|sample| sample.contrast(Signal::long(days)).on(side).of_returns(None)),
                bookmaker: arena.payoffs.settle(days.ones().map(|day| (day, side))),
                break_even_bp: ledger.break_even_bp(),
                grounds: Grounds { trades: ledger.totals.trades, t, net: ledger.net },
                costs: ledger.totals.costs,
                p_returns: by_returns.p_adjusted[test],
                p_refined: refined.as_ref().map(|(refined, _)| refined.p_adjusted[test]),
                strength: Strength::of(by_returns, test),
                outlook: prospects.and_then(|prospects| prospects.of_rules(&[arena.rule(&entry)], &[(side, days)])),
                like: None,
            })
        };
        let rows = try_in_parallel(&places, row)?;
        let finest = refined.as_ref().map_or(by_returns, |(refined, _)| refined);
        let best = if subject.wanted.journal { BestScores::of(finest) } else { None };
        let own_p = refined.map(|(refined, permutations)| OwnP {
            p: refined.p_adjusted.into_iter().fold(1.0, f64::min),
            permutations,
        });
        let mut board = Self { test: ranked, rows, places, own_p, best };
        if by == By::Outlook {
            board.sort_by_outlook()?;
        }
        (0..arenas.len()).for_each(|number| board.mark_copies(&arenas[number], number));
        Ok(board)
    }

    fn sort_by_outlook(&mut self) -> Result<()> {
        let yearly_net = |row: &Row| row.outlook?.yearly_net;
        if self.rows.iter().all(|row| yearly_net(row).is_none()) {
            return Err(bad_data!(
                "no rule has an outlook to be ranked by. That takes five years of daily prices, rules without conditions, and no stop or target. Leave --by out"
            ));
        }
        let mut placed: Vec<(Row, Place)> = self.rows.drain(..).zip(self.places.drain(..)).collect();
        placed.sort_by_key(|(row, _)| std::cmp::Reverse(yearly_net(row)));
        (self.rows, self.places) = placed.into_iter().unzip();
        Ok(())
    }

    /// The rows of one arena, best first.
    fn rows_of(&self, arena: usize) -> Vec<usize> {
        (0..self.rows.len()).filter(|&row| self.places[row].arena == arena).collect()
    }

    fn mark_copies(&mut self, arena: &Arena, number: usize) {
        let rows = self.rows_of(number);
        let sided: Vec<_> =
            rows.iter().map(|&row| (arena.days(&self.places[row].entry), self.rows[row].side)).collect();
        for (&row, leader) in rows.iter().zip(near_copies(&sided)) {
            self.rows[row].like = leader.map(|leader| self.rows[rows[leader]].rule.clone());
        }
    }

    /// The best rows that copy no better one, so that one effect's copies cannot crowd out the next effect.
    pub fn leading_rows(&self, most: usize) -> Vec<usize> {
        (0..self.rows.len())
            .filter(|&row| self.rows[row].like.is_none())
            .take(most.min(crate::scan::MAX_LEADERS))
            .collect()
    }

    pub fn leader(&self, row: usize) -> Leader {
        let leader = &self.rows[row];
        let copies = self.rows.iter().filter(|row| row.like.as_ref() == Some(&leader.rule) && row.hold == leader.hold);
        let name = |copy: &Row| {
            if copy.side == leader.side { copy.rule.clone() } else { format!("{} {}", copy.side, copy.rule) }
        };
        Leader { row: leader.clone(), copies: copies.clone().count(), examples: copies.take(2).map(name).collect() }
    }

    /// Scores the latest days and the periods of the rows that are wanted.
    pub fn add_histories(&mut self, arenas: &[Arena], is_wanted: impl Fn(usize) -> bool) -> Result<()> {
        for (number, arena) in arenas.iter().enumerate() {
            let rows: Vec<usize> = self.rows_of(number).into_iter().filter(|&row| is_wanted(row)).collect();
            // Their calls take a byte a day, so only so many are in hand at once.
            for rows in rows.chunks(1_000) {
                let sides = |&row: &usize| sides_on(self.rows[row].side, arena.days(&self.places[row].entry));
                let sides: Vec<_> = rows.iter().map(sides).collect();
                let backtests: Vec<Backtest> = sides
                    .iter()
                    .map(|sides| Backtest::of_run(Calls::new(&arena.tape, sides), arena.subject.setup))
                    .collect();
                for (&row, history) in rows.iter().zip(histories(&backtests, arena.subject.progress)?) {
                    self.rows[row].history = history;
                }
            }
        }
        Ok(())
    }
}
