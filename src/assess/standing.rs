//! What a symbol's verdicts must allow for. A symbol is studied without them, and judged once this is known.

use super::journal::{OtherLooks, Strength};
use crate::{
    result::{AcrossList, Journalled},
    score::{Verdict, verdict::Grounds},
};
use serde::{Deserialize, Serialize};

/// A symbol's p-value before its list is allowed for, from more shuffles if it was near the floor.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OwnP {
    pub p: f64,
    pub permutations: usize,
}

#[derive(Clone, Debug)]
pub struct Standing {
    /// A name that no other symbol of the study has.
    pub symbol: String,
    pub alpha: f64,
    pub across_list: Option<AcrossList>,
    /// The p-value of its out-of-sample record, allowing for those of the other symbols.
    pub trial_p: Option<f64>,
    /// The other looks at its prices, if there is a journal; and those at the days of its out-of-sample record.
    pub journal: Option<OtherLooks>,
    pub trial_journal: Option<OtherLooks>,
}

/// `p` allows for the study's own search and list. A `journal` adds to it, and then decides.
pub fn judge(
    grounds: Grounds,
    p: f64,
    strength: Strength,
    journal: Option<&OtherLooks>,
    alpha: f64,
) -> (Verdict, Option<Journalled>) {
    let journalled = journal.map(|others| others.allowed_for(p, strength));
    let p = journalled.map_or(Some(p), |journalled| journalled.p);
    (p.map_or(Verdict::Untested, |p| grounds.verdict(p, alpha)), journalled)
}
