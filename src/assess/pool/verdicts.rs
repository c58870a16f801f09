//! What a pool's totals come to.

use super::{
    member::Subperiod,
    totals::{Name, Pool, Total, Totals},
};
use crate::{
    Result,
    assess::{
        journal::{OtherLooks, Strength},
        periods::History,
        standing::judge,
    },
    market::{Money, Side},
    progress::Progress,
    resample::{Resampled, flip_fortnights},
    result::{PeriodResult, Pooled, PooledRule, PooledRun, PooledScan},
    score::{
        significance::{Contrast, MIN_TRADES},
        verdict::{Grounds, Status},
    },
    settings::Setup,
};
use chrono::NaiveDate;
use std::{
    collections::{HashMap, HashSet},
    ops::RangeInclusive,
};

/// What a list's own test needs, besides its symbols.
#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub setup: &'a Setup,
    pub journal: Option<&'a OtherLooks>,
    pub progress: &'a Progress,
}

struct PooledTests<'a> {
    whole: Totals,
    periods: Vec<Totals>,
    recent: Totals,
    skews: HashMap<String, f64>,
    judging: Judging<'a>,
}

/// One record of a pool in one period.
pub struct PooledTest {
    pub name: String,
    /// The period's number, and its first and last days.
    pub period: usize,
    pub dates: RangeInclusive<NaiveDate>,
    pub contrast: Contrast,
    pub p: f64,
    /// It allows for the period's other records.
    pub p_adjusted: f64,
    pub agreeing: usize,
}

impl Pool {
    /// Every record in each period, or on all the days if there are no periods.
    pub fn of_cells(mut self, judging: Judging) -> Result<Vec<PooledTest>> {
        let names = std::mem::take(&mut self.names);
        let (tester, mut tests) = (PooledTests::new(self, judging)?, Vec::new());
        let periods = if tester.periods.is_empty() { std::slice::from_ref(&tester.whole) } else { &tester.periods };
        for (period, totals) in periods.iter().enumerate() {
            let Some((&first, &last)) = totals.dates.first().zip(totals.dates.last()) else { continue };
            let cells: Vec<(&Name, &Total)> =
                names.iter().filter_map(|name| Some((name, totals.by_rule.get(name)?))).collect();
            let test = tester.test(&cells)?;
            tests.extend(cells.iter().enumerate().map(|(at, (name, total))| PooledTest {
                name: name.rule.clone(),
                period,
                dates: first..=last,
                contrast: test.contrasts[at],
                p: test.p[at],
                p_adjusted: test.p_adjusted[at],
                agreeing: if test.contrasts[at].t < 0.0 { total.falling } else { total.rising },
            }));
        }
        Ok(tests)
    }

    /// The test of a run's one record. None if no symbol gave one.
    pub fn of_run(mut self, judging: Judging) -> Result<Option<Pooled>> {
        let [name] = &std::mem::take(&mut self.names)[..] else { return Ok(None) };
        let (symbols, tester) = (self.symbols, PooledTests::new(self, judging)?);
        let total = &tester.whole.by_rule[name];
        let test = tester.test(&[(name, total)])?;
        let (contrast, p, net) = (test.contrasts[0], test.p[0], total.traded.net);
        let grounds = Grounds { trades: total.traded.trades, t: contrast.t, net };
        let strength = Strength::of(&test, 0);
        let (verdict, journal) = judge(grounds, p, strength, judging.journal, judging.setup.tests.alpha);
        let (significance, history) =
            (contrast.of_returns(Some(p)), tester.histories(&[(name, Side::Long)])?.remove(0));
        Ok(Some(Pooled::Run(Box::new(PooledRun {
            symbols,
            t: contrast.t,
            p,
            effect: significance.effect,
            interval: significance.interval,
            agreeing: if contrast.t < 0.0 { total.falling } else { total.rising },
            net,
            verdict,
            recent: history.recent,
            periods: history.periods,
            journal,
        }))))
    }

    /// The step-down over a scan's rules, of which the `top` are listed.
    pub fn of_scan(mut self, top: usize, judging: Judging) -> Result<Option<Pooled>> {
        if self.symbols == 0 {
            return Ok(None);
        }
        let (symbols, names, alpha) = (self.symbols, std::mem::take(&mut self.names), judging.setup.tests.alpha);
        let tester = PooledTests::new(self, judging)?;
        let mut seen = HashSet::new();
        let mut tried: Vec<(&Name, &Total)> = names.iter().map(|name| (name, &tester.whole.by_rule[name])).collect();
        tried.retain(|(_, total)| total.traded.trades >= MIN_TRADES && total.sums.contrast(0.0).t != 0.0);
        tried.retain(|(_, total)| seen.insert(total.sums.fingerprint()));
        let test = tester.test(&tried)?;

        let mut listed: Vec<usize> = (0..tried.len()).collect();
        listed.sort_by(|&a, &b| test.contrasts[b].score().total_cmp(&test.contrasts[a].score()));
        listed.truncate(top);
        let side = |at: usize| if test.contrasts[at].t < 0.0 { Side::Short } else { Side::Long };
        let histories = tester.histories(&listed.iter().map(|&at| (tried[at].0, side(at))).collect::<Vec<_>>())?;
        let rule = |(at, history): (usize, History)| {
            let ((name, total), side) = (tried[at], side(at));
            let (contrast, net) = (test.contrasts[at].on(side), net_on(side, total));
            let grounds = Grounds { trades: total.traded.trades, t: contrast.t, net };
            let (verdict, journal) =
                judge(grounds, test.p_adjusted[at], Strength::of(&test, at), judging.journal, alpha);
            let significance = contrast.of_returns(None);
            PooledRule {
                rule: name.rule.clone(),
                side,
                hold: name.hold.clone(),
                t: contrast.t,
                score: contrast.score(),
                p: test.p[at],
                p_adjusted: test.p_adjusted[at],
                effect: significance.effect,
                interval: significance.interval,
                agreeing: if side == Side::Long { total.rising } else { total.falling },
                net,
                verdict,
                recent: history.recent,
                periods: history.periods,
                journal,
            }
        };
        Ok(Some(Pooled::Scan(PooledScan {
            symbols,
            rules_tried: tried.len(),
            survivors: test.p_adjusted.iter().filter(|p| **p <= alpha).count(),
            rules: listed.into_iter().zip(histories).map(rule).collect(),
        })))
    }
}

fn net_on(side: Side, total: &Total) -> Money {
    if side == Side::Long { total.traded.net } else { total.traded.opposite_net }
}

impl<'a> PooledTests<'a> {
    fn new(mut pool: Pool, judging: Judging<'a>) -> Result<Self> {
        let (recent, whole) = (pool.take_recent()?, pool.parts.remove(&Subperiod::Whole).unwrap_or_default());
        let splits = &judging.setup.splits;
        let is_empty = |period: &usize| !pool.parts.contains_key(&Subperiod::Period(*period));
        if let Some(period) = (0..=splits.len()).find(is_empty)
            && !splits.is_empty()
        {
            let split = splits[period.saturating_sub(1)];
            return Err(bad_data!(
                "--split {split} leaves a period in which no symbol has a day. Choose a date well inside"
            ));
        }
        Ok(Self { whole, recent, skews: pool.skews(), periods: pool.parts.into_values().collect(), judging })
    }

    fn test(&self, rules: &[(&Name, &Total)]) -> Result<Resampled> {
        let skew = |name: &Name| self.skews.get(&name.hold).copied().unwrap_or(0.0);
        let signals: Vec<_> = rules.iter().map(|(name, total)| (&total.sums, skew(name))).collect();
        flip_fortnights(&signals, self.judging.setup.tests.shuffles, self.judging.progress)
    }

    /// The last period has a status, as the latest days do.
    fn histories(&self, rules: &[(&Name, Side)]) -> Result<Vec<History>> {
        let mut histories = vec![History::default(); rules.len()];
        for (number, totals) in self.periods.iter().enumerate() {
            let (is_last, before) = (number + 1 == self.periods.len(), self.periods[..number].last());
            for ((history, period), &(name, side)) in histories.iter_mut().zip(self.score(totals, rules)?).zip(rules) {
                let Some(mut period) = period else { continue };
                let contrast = |totals: &Totals| Some(totals.by_rule.get(name)?.sums.contrast(0.0).on(side));
                period.change = before.and_then(|before| contrast(totals)?.change_from(&contrast(before)?));
                if !is_last {
                    period.status = None;
                }
                history.periods.push(period);
            }
        }
        for (history, recent) in histories.iter_mut().zip(self.score(&self.recent, rules)?) {
            history.recent = recent.filter(|recent| recent.trades >= MIN_TRADES);
        }
        Ok(histories)
    }

    /// Each rule on one part of the days, if any symbol has it there.
    fn score(&self, totals: &Totals, rules: &[(&Name, Side)]) -> Result<Vec<Option<PeriodResult>>> {
        let absent = Total::default();
        let own: Vec<(&Name, &Total)> =
            rules.iter().map(|&(name, _)| (name, totals.by_rule.get(name).unwrap_or(&absent))).collect();
        let (test, dates) = (self.test(&own)?, Vec::from_iter(totals.dates.iter().copied()));
        let period = |(at, &(name, side)): (usize, &(&Name, Side))| {
            let total = totals.by_rule.get(name)?;
            let (contrast, p, net) = (test.contrasts[at].on(side), test.p[at], net_on(side, total));
            let earlier = self.whole.by_rule[name].sums.before(&total.sums).contrast(0.0).on(side);
            let status = Status::of(&earlier, &contrast, p, net, self.judging.setup.tests.alpha);
            let result = PeriodResult::new(&dates, total.traded.trades, net, contrast.of_returns(Some(p)));
            Some(PeriodResult { status: Some(status), ..result })
        };
        Ok(rules.iter().enumerate().map(period).collect())
    }
}
