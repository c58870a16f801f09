//! Every candidate rule tested, traded and ranked.

use super::{
    AcrossList,
    job::Job,
    search::{By, Matched},
};
use crate::{
    Result,
    engine::{Ledger, Tape},
    market::Money,
    progress::Progress,
    scan::{Candidates, MAX_LEADERS, near_copies, permute},
    score::{
        Verdict,
        bookmaker::Payoffs,
        significance::{Contrast, Sample, Signal},
    },
    strategy::Side,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// One rule of a search, on the side that makes its t positive.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScannedRule {
    /// The rule, in notation that `run` takes.
    pub rule: String,
    /// The side.
    pub side: Side,
    /// The t of the test that the search ranks on.
    pub t: f64,
    /// Its p-value, had this been the only rule.
    pub p: f64,
    /// Its p-value, allowing for the whole search of this symbol.
    pub p_adjusted: f64,
    /// The returns test's p-value, allowing for the other symbols too, if this is one of several.
    pub p_across_list: Option<f64>,
    /// The size of the effect that was tested.
    pub effect: Option<f64>,
    /// Its 95% interval, which does not allow for the search.
    pub interval: Option<(f64, f64)>,
    /// The winnings at fair odds, for each day that moved.
    pub informedness: Option<f64>,
    /// The same for each bet.
    pub edge_per_bet: Option<f64>,
    /// Round trips.
    pub trades: usize,
    /// Profit after costs.
    pub net: Money,
    /// The round-trip cost, in basis points, at which net would be zero.
    pub break_even_bp: Option<f64>,
    /// What the returns test, with its adjustments, comes to.
    pub verdict: Verdict,
    /// The better rule of which this is nearly a copy.
    pub like: Option<String>,
}

/// A rule that copies no better one, with the rules that nearly copy it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub leader: ScannedRule,
    pub copies: usize,
    /// The best few of them.
    pub examples: Vec<String>,
}

pub struct Board {
    pub candidates: Candidates,
    /// The returns, as tested.
    pub sample: Sample,
    /// Best first.
    pub rows: Vec<ScannedRule>,
    /// The candidate behind each row.
    pub order: Vec<usize>,
    pub null: Vec<f32>,
    pub across_list: Option<AcrossList>,
}

/// The side on which a rule's contrast is positive, and that contrast.
pub fn better_side(long: Contrast) -> (Side, Contrast) {
    if long.t < 0.0 { (Side::Short, long.reversed()) } else { (Side::Long, long) }
}

impl Board {
    pub fn new(tape: &Tape, matched: &Matched, by: By, job: &Job, progress: &Progress) -> Result<Self> {
        let (tests, days) = (&job.setup.tests, tape.scored().len());
        let candidates = Candidates::new(tape, &matched.days, 0..days);
        if candidates.list.is_empty() {
            return Err(bad_data!(
                "no rule has ten trades in these {days} days, so the universe is empty. Search a longer history, or rules that fire more often"
            ));
        }
        let (signals, payoffs) = (candidates.signals(), Payoffs::new(&tape.directions(), tests.odds));
        let (sample, directions) = (Sample::new(&tests.tested(&tape.returns())), Sample::new(&payoffs.each_day));
        let by_returns = permute(&sample, &signals, tests.shuffles, progress)?;
        let by_direction =
            (by == By::Informedness).then(|| permute(&directions, &signals, tests.shuffles, progress)).transpose()?;
        let refined = job
            .in_list
            .then(|| by_returns.refined(&sample, &signals, tests.shuffles, tests.most_shuffles, progress))
            .transpose()?;
        let ranking = by_direction.as_ref().unwrap_or(&by_returns);
        let row = |candidate: &crate::scan::Candidate| {
            progress.check()?;
            let (signal, test) = (Signal::long(&candidate.days), candidate.test);
            let returns = sample.contrast(signal);
            let (side, contrast) = better_side(if by == By::Returns { returns } else { directions.contrast(signal) });
            let effect =
                contrast.significance(None, if by == By::Returns { contrast.weight } else { payoffs.moves as f64 });
            let ledger = Ledger::unmarked(tape, &job.setup.terms, side, candidate.days.ones())?;
            let bookmaker = payoffs.settle(candidate.days.ones().map(|day| (day, side.sign())));
            Ok(ScannedRule {
                rule: matched.rules[candidate.rule].to_string(),
                side,
                t: contrast.t,
                p: ranking.p[test],
                p_adjusted: ranking.p_adjusted[test],
                p_across_list: refined.as_ref().map(|(p, _)| p[test]),
                effect: effect.effect,
                interval: effect.interval,
                informedness: bookmaker.informedness,
                edge_per_bet: bookmaker.edge_per_bet,
                trades: ledger.trades.len(),
                net: ledger.net,
                break_even_bp: ledger.break_even_bp(),
                verdict: Verdict::of(
                    ledger.trades.len(),
                    returns.t * f64::from(side.sign()),
                    by_returns.p_adjusted[test],
                    tests.alpha,
                    ledger.net,
                ),
                like: None,
            })
        };
        let mut ranked: Vec<(usize, ScannedRule)> =
            candidates.list.par_iter().map(row).collect::<Result<Vec<_>>>()?.into_iter().enumerate().collect();
        // A rule and its opposite tie exactly; the one that is in the market less comes first.
        let strength = |at: usize| ranking.contrasts[candidates.list[at].test].t.abs();
        ranked.sort_by(|a, b| {
            strength(b.0)
                .total_cmp(&strength(a.0))
                .then_with(|| candidates.list[a.0].days.count().cmp(&candidates.list[b.0].days.count()))
        });
        let (order, mut rows): (Vec<usize>, Vec<ScannedRule>) = ranked.into_iter().unzip();
        let sided: Vec<_> =
            order.iter().zip(&rows).map(|(&at, row)| (&candidates.list[at].days, row.side.sign())).collect();
        for (row, leader) in near_copies(&sided).into_iter().enumerate() {
            rows[row].like = leader.map(|leader| rows[leader].rule.clone());
        }
        let across_list = refined.map(|(p, shuffles)| AcrossList::alone(p.into_iter().fold(1.0, f64::min), shuffles));
        Ok(Self { null: by_direction.unwrap_or(by_returns).null, candidates, sample, rows, order, across_list })
    }

    /// The best groups of the whole board, so that one effect's copies cannot crowd out the next effect.
    pub fn groups(&self, most: usize) -> Vec<Group> {
        let group = |leader: &ScannedRule| {
            let copies = self.rows.iter().filter(|row| row.like.as_ref() == Some(&leader.rule));
            let name = |copy: &ScannedRule| {
                if copy.side == leader.side { copy.rule.clone() } else { format!("{} {}", copy.side, copy.rule) }
            };
            Group {
                leader: leader.clone(),
                copies: copies.clone().count(),
                examples: copies.take(2).map(name).collect(),
            }
        };
        self.rows.iter().filter(|row| row.like.is_none()).take(most.min(MAX_LEADERS)).map(group).collect()
    }
}
