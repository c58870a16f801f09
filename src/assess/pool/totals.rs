//! The members of a pool, added up as they come.

use super::member::{Member, Subperiod, Traded};
use crate::{
    Result,
    score::{pooled::Fortnights, stats},
    threads::in_parallel,
};
use chrono::NaiveDate;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// A rule in one hold.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name {
    pub rule: String,
    pub hold: String,
}

/// One rule over all the symbols.
#[derive(Default)]
pub struct Total {
    pub sums: Fortnights,
    pub traded: Traded,
    /// How many symbols' own t is above zero, and below.
    pub rising: usize,
    pub falling: usize,
}

impl Total {
    fn add(&mut self, other: &Self) -> Result<()> {
        self.sums.add(&other.sums);
        self.traded.trades += other.traded.trades;
        self.traded.net = self.traded.net.plus(other.traded.net)?;
        self.traded.opposite_net = self.traded.opposite_net.plus(other.traded.opposite_net)?;
        self.rising += other.rising;
        self.falling += other.falling;
        Ok(())
    }
}

/// Every rule on one part of the days.
#[derive(Default)]
pub struct Totals {
    pub dates: BTreeSet<NaiveDate>,
    pub by_rule: HashMap<Name, Total>,
}

#[derive(Default)]
pub struct Pool {
    pub(super) symbols: usize,
    /// In the order in which they were first met.
    pub(super) names: Vec<Name>,
    pub(super) parts: BTreeMap<Subperiod, Totals>,
    /// For each hold and day, the sum of the symbols' values in standard deviations.
    market: HashMap<String, BTreeMap<NaiveDate, f64>>,
}

impl Pool {
    /// Adds one symbol, which has a member for each hold.
    pub fn join(&mut self, members: Vec<Member>) -> Result<()> {
        self.symbols += usize::from(!members.is_empty());
        for member in &members {
            (0..member.stretches.len()).try_for_each(|stretch| self.add(member, stretch))?;
        }
        // The latest days of a symbol that ended long ago say nothing of the list's.
        if let Some(&Subperiod::Recent(latest)) = self.parts.keys().next_back() {
            self.parts.retain(|part, _| !matches!(part, Subperiod::Recent(year) if *year < latest - 1));
        }
        Ok(())
    }

    fn add(&mut self, member: &Member, place: usize) -> Result<()> {
        let stretch = &member.stretches[place];
        let (sample, dates) = (member.sample(stretch), &member.dates[stretch.days.clone()]);
        if stretch.part == Subperiod::Whole && sample.spread > 0.0 {
            let market = self.market.entry(member.hold.clone()).or_default();
            for (date, value) in dates.iter().zip(&sample.centred) {
                *market.entry(*date).or_default() += value / sample.spread;
            }
        }
        let totals = self.parts.entry(stretch.part).or_default();
        totals.dates.extend(dates);
        let mut seen = HashSet::new();
        let records: Vec<_> = member.records.iter().filter(|record| seen.insert(&record.rule)).collect();
        // A search of windows has too many rules for all their sums to be in hand twice.
        for records in records.chunks(1_000) {
            let own = in_parallel(records, |record| {
                let sums = Fortnights::new(&sample, record.called.slice(stretch.days.clone()).signal(), 1.0);
                let t = sums.contrast(0.0).t;
                Total {
                    sums,
                    traded: record.traded[place],
                    rising: usize::from(t > 0.0),
                    falling: usize::from(t < 0.0),
                }
            });
            for (record, own) in records.iter().zip(own) {
                let name = Name { rule: record.rule.clone(), hold: member.hold.clone() };
                if stretch.part == Subperiod::Whole && !totals.by_rule.contains_key(&name) {
                    self.names.push(name.clone());
                }
                totals.by_rule.entry(name).or_default().add(&own)?;
            }
        }
        Ok(())
    }

    /// The skew of the symbols' days together, for each hold. Markets fall together, so it is often more than any one's.
    pub(super) fn skews(&self) -> HashMap<String, f64> {
        let skew =
            |days: &BTreeMap<NaiveDate, f64>| stats::skew(&Vec::from_iter(days.values().copied())).unwrap_or(0.0);
        self.market.iter().map(|(hold, days)| (hold.clone(), skew(days))).collect()
    }

    /// Takes out the latest days of all the symbols that reach the list's last year, or the one before.
    pub(super) fn take_recent(&mut self) -> Result<Totals> {
        let mut recent = Totals::default();
        for totals in self.parts.split_off(&Subperiod::Recent(i32::MIN)).into_values() {
            recent.dates.extend(totals.dates);
            for (name, total) in totals.by_rule {
                recent.by_rule.entry(name).or_default().add(&total)?;
            }
        }
        Ok(recent)
    }
}
