//! Records added up over a list's symbols, and tested as one.

use crate::{
    Result,
    engine::Ledger,
    market::{Money, Side},
    progress::Progress,
    scan::flip,
    score::{
        pooled::Fortnights,
        significance::{MIN_TRADES, Sample, Signal},
        verdict::Grounds,
    },
    study::{
        result::{Pooled, PooledRule},
        settings::Tests,
    },
};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// What goes with a side: first long, then short.
type BySide<T> = [T; 2];

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Share {
    rule: String,
    hold: String,
    sums: Fortnights,
    trades: usize,
    net: BySide<Money>,
    agreeing: BySide<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pool {
    symbols: usize,
    shares: Vec<Share>,
}

impl Pool {
    /// Adds a record of the pool's one symbol, with its ledgers as called and the other way round. The sample's blocks are fortnights.
    pub fn add(&mut self, rule: String, hold: String, sample: &Sample, signal: Signal, ledgers: BySide<&Ledger>) {
        let sums = Fortnights::new(sample, signal, 1.0);
        let t = sums.contrast().t;
        let (net, agreeing) = (ledgers.map(|ledger| ledger.net), [t > 0.0, t < 0.0].map(usize::from));
        self.shares.push(Share { rule, hold, sums, trades: ledgers[0].totals.trades, net, agreeing });
        self.symbols = 1;
    }

    pub fn join(&mut self, other: Self) -> Result<()> {
        let key = |share: &Share| (share.rule.clone(), share.hold.clone());
        let places: HashMap<_, usize> = self.shares.iter().map(key).zip(0..).collect();
        self.symbols += other.symbols;
        let mut seen = HashSet::new();
        for added in other.shares.into_iter().filter(|share| seen.insert(key(share))) {
            let Some(share) = places.get(&key(&added)).map(|&place| &mut self.shares[place]) else {
                self.shares.push(added);
                continue;
            };
            share.sums.add(&added.sums);
            share.trades += added.trades;
            for side in 0..2 {
                share.net[side] = share.net[side].plus(added.net[side])?;
                share.agreeing[side] += added.agreeing[side];
            }
        }
        Ok(())
    }

    /// The test of a run's one record.
    pub fn of_run(&self, tests: &Tests, progress: &Progress) -> Result<Option<Pooled>> {
        let [share] = &self.shares[..] else { return Ok(None) };
        let test = flip(
            vec![share.sums.contrast()],
            |_| (share.sums.first, share.sums.sums.clone()),
            tests.shuffles,
            progress,
        )?;
        let (t, p, net) = (test.contrasts[0].t, test.p[0], share.net[0]);
        let verdict = Grounds { trades: share.trades, t, net }.verdict(p, tests.alpha);
        Ok(Some(Pooled::Run {
            symbols: self.symbols,
            t,
            p,
            agreeing: share.agreeing[usize::from(t < 0.0)],
            net,
            verdict,
        }))
    }

    /// The step-down over a scan's rules, of which the `top` are listed.
    pub fn of_scan(mut self, top: usize, tests: &Tests, progress: &Progress) -> Result<Option<Pooled>> {
        let mut seen = HashSet::new();
        let is_new = |share: &Share| seen.insert(blake3::hash(bytemuck::cast_slice(&share.sums.sums)));
        self.shares.retain(|share| share.trades >= MIN_TRADES && share.sums.contrast().t != 0.0);
        self.shares.retain(is_new);
        let contrasts = self.shares.iter().map(|share| share.sums.contrast()).collect();
        let test = flip(
            contrasts,
            |at| (self.shares[at].sums.first, self.shares[at].sums.sums.clone()),
            tests.shuffles,
            progress,
        )?;
        let rule = |(at, share): (usize, Share)| {
            let (contrast, p_adjusted) = (test.contrasts[at], test.p_adjusted[at]);
            let (side, place) = if contrast.t < 0.0 { (Side::Short, 1) } else { (Side::Long, 0) };
            let (t, net) = (contrast.t.abs(), share.net[place]);
            let verdict = Grounds { trades: share.trades, t, net }.verdict(p_adjusted, tests.alpha);
            PooledRule {
                rule: share.rule,
                side,
                hold: share.hold,
                t,
                score: contrast.score(),
                p: test.p[at],
                p_adjusted,
                agreeing: share.agreeing[place],
                net,
                verdict,
            }
        };
        let mut rules: Vec<PooledRule> = self.shares.into_iter().enumerate().map(rule).collect();
        rules.sort_by(|a, b| b.score.total_cmp(&a.score));
        let (rules_tried, survivors) =
            (rules.len(), rules.iter().filter(|rule| rule.p_adjusted <= tests.alpha).count());
        rules.truncate(top);
        Ok((self.symbols > 0).then_some(Pooled::Scan { symbols: self.symbols, rules_tried, survivors, rules }))
    }
}
