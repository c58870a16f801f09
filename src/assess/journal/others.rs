//! What the other looks at the same prices mean for one study's p-value.

use super::look::{Entry, Look};
use crate::{
    resample::{BestScores, Resampled, Universe},
    result::Journalled,
    score::stats::upper_tail,
    threads::in_parallel,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry as Slot},
    sync::LazyLock,
};

static CLASSIC_RULES: LazyLock<usize> = LazyLock::new(|| Universe::classic().rules().map_or(1, |rules| rules.len()));
/// The least that the default number of resamples gives a symbol in a list.
const LEAST_P: f64 = 1e-6;

/// How one rule did in the test of returns, with nothing allowed for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Strength {
    pub score: f64,
    pub p: f64,
    pub resamples: usize,
}

impl Strength {
    pub fn of(test: &Resampled, signal: usize) -> Self {
        Self { score: test.contrasts[signal].score(), p: test.p[signal], resamples: test.null.len() }
    }

    /// Its p-value, to be multiplied many times. Where no resample reached it, that is from the normal curve.
    fn fine_p(self) -> f64 {
        let is_at_the_floor = self.resamples > 0 && self.p * (self.resamples + 1) as f64 <= 1.5;
        if is_at_the_floor { (2.0 * upper_tail(self.score)).max(LEAST_P).min(self.p) } else { self.p }
    }
}

#[derive(Clone, Debug)]
struct Other {
    /// What it has in common with the other looks of its study.
    study: (String, DateTime<Utc>),
    symbols: usize,
    best: Option<BestScores>,
    /// A scan in the first format, which kept no scores. It counts as one of `classic`.
    is_unknown_search: bool,
}

impl Other {
    fn new(entry: &Entry) -> Self {
        Self {
            study: (entry.look.question.clone(), entry.time),
            symbols: entry.look.symbols,
            best: entry.look.best.clone(),
            is_unknown_search: entry.format == 1 && entry.command.starts_with("fairodds scan"),
        }
    }

    /// The chance that its best, on any of so many `symbols`, is as strong.
    fn chance_of(&self, strength: Strength, symbols: usize) -> f64 {
        let rules = if self.is_unknown_search { *CLASSIC_RULES } else { 1 };
        match &self.best {
            Some(best) => symbols as f64 * best.chance_of(strength.score),
            None => strength.p.max((symbols * rules) as f64 * strength.fine_p()),
        }
    }
}

/// The distinct looks at one symbol's prices, on days that overlap its own.
#[derive(Clone, Debug, Default)]
pub struct OtherLooks {
    others: Vec<Other>,
    /// The very same look, if it was once part of a longer list.
    in_longer_list: Option<Other>,
    /// A pool's symbols are only some of those that a study looked at, so they may have been picked for doing well.
    is_picked: bool,
}

impl OtherLooks {
    /// `own` are the looks that this study takes at the symbol, and `look` is one of them.
    pub fn new(entries: &[Entry], look: &Look, own: &[Look]) -> Self {
        let mut distinct: BTreeMap<_, &Entry> = BTreeMap::new();
        for entry in entries.iter().filter(|entry| entry.look.overlaps(look) && entry.look.is_at_the_prices_of(look)) {
            match distinct.entry(entry.look.identity()) {
                Slot::Occupied(mut kept) if entry.look.symbols > kept.get().look.symbols => _ = kept.insert(entry),
                Slot::Occupied(_) => {}
                Slot::Vacant(slot) => _ = slot.insert(entry),
            }
        }
        let same = distinct.remove(&look.identity()).filter(|entry| entry.look.symbols > look.symbols);
        own.iter().for_each(|look| _ = distinct.remove(&look.identity()));
        Self {
            others: distinct.into_values().map(Other::new).collect(),
            in_longer_list: same.map(Other::new),
            is_picked: false,
        }
    }

    /// Those of a test across all these symbols. Each other study counts once.
    pub fn of_pool<'a>(members: impl Iterator<Item = &'a Self>) -> Self {
        let (mut studies, mut is_picked) = (BTreeMap::<_, (usize, &Other)>::new(), false);
        for member in members {
            is_picked |= member.in_longer_list.is_some();
            for other in &member.others {
                studies.entry(&other.study).or_insert((0, other)).0 += 1;
            }
        }
        is_picked |= studies.values().any(|(members, other)| *members < other.symbols);
        let others = studies.into_values().map(|(_, other)| Other { symbols: 1, ..other.clone() }).collect();
        Self { others, in_longer_list: None, is_picked }
    }

    /// `own_p` allows for this study's own search and list.
    pub fn allowed_for(&self, own_p: f64, strength: Strength) -> Journalled {
        let chance = |other: &Other| other.chance_of(strength, other.symbols);
        let own_p = self.in_longer_list.as_ref().map_or(own_p, |same| chance(same).max(own_p));
        let p = (own_p + self.others.iter().map(chance).sum::<f64>()).min(1.0);
        Journalled { looks: self.others.len() + 1, p: (!self.is_picked).then_some(p), judged: None }
    }
}

/// What a book's `looks` have to allow for.
pub struct Seen<'a> {
    /// The distinct looks at its prices from before it was first run. Later ones cannot have shaped it.
    pub earlier: Vec<&'a Look>,
    /// How many periods the book itself has been run on.
    pub periods: usize,
}

/// A line of the first format has a book under its `name`. An earlier version gave its looks the `former` question.
pub fn seen_before<'a>(entries: &'a [Entry], looks: &[Look], name: &str, former: Option<&str>) -> Seen<'a> {
    let is_relevant = in_parallel(entries, |entry| {
        let is_the_book = entry.format == 1 && entry.look.symbol.to_lowercase() == name.to_lowercase();
        is_the_book || looks.iter().any(|look| entry.look.is_at_the_prices_of(look))
    });
    let relevant =
        || entries.iter().zip(&is_relevant).filter(|(_, is_relevant)| **is_relevant).map(|(entry, _)| &entry.look);
    let is_own = |look: &&Look| look.question == looks[0].question || Some(&*look.question) == former;
    let distinct = |found: &mut dyn Iterator<Item = &'a Look>| -> Vec<&'a Look> {
        found.map(|look| (look.identity(), look)).collect::<BTreeMap<_, _>>().into_values().collect()
    };
    Seen {
        earlier: distinct(&mut relevant().take_while(|look| !is_own(look))),
        periods: relevant().filter(is_own).map(|look| (look.first, look.last)).collect::<BTreeSet<_>>().len(),
    }
}
