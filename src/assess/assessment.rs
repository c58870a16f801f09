//! The one place where a test and its trades become a verdict: for a run, a rule, a list, a leg or a book.

use super::journal::{OtherLooks, Strength};
use crate::{
    Result,
    engine::Ledger,
    market::Money,
    resample::Resampled,
    result::Journalled,
    score::{
        Verdict,
        significance::{Contrast, MIN_TRADES},
    },
};
use serde::{Deserialize, Serialize};

/// What some calls came to when they were traded.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Traded {
    pub trades: usize,
    /// After costs. Interest that was earned is left out, since it makes no edge.
    pub net: Money,
}

impl Traded {
    pub fn of(ledger: &Ledger) -> Result<Self> {
        Ok(Self { trades: ledger.totals.trades, net: ledger.net.min(ledger.totals.gross.minus(ledger.totals.costs)?) })
    }

    pub fn plus(self, other: Self) -> Result<Self> {
        Ok(Self { trades: self.trades + other.trades, net: self.net.plus(other.net)? })
    }
}

/// All that a verdict rests on, apart from what else was tried.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Assessment {
    pub traded: Traded,
    /// That of the test of returns, on the side that was traded.
    pub t: f64,
    pub strength: Strength,
}

impl Assessment {
    /// `signal` is its number among those of the `test`, and `contrast` is its own on the side that was traded.
    pub fn new(traded: Traded, contrast: &Contrast, test: &Resampled, signal: usize) -> Self {
        Self { traded, t: contrast.t, strength: Strength::of(test, signal) }
    }

    /// The verdict if nothing else had been tried.
    pub fn alone(&self, alpha: f64) -> Verdict {
        self.verdict(self.strength.p, alpha)
    }

    pub fn verdict(&self, p: f64, alpha: f64) -> Verdict {
        if self.traded.trades < MIN_TRADES {
            Verdict::TooFewTrades
        } else if p > alpha {
            Verdict::NoEvidence
        } else if self.t < 0.0 {
            Verdict::Backwards
        } else if self.traded.net <= Money::ZERO {
            Verdict::Unprofitable
        } else {
            Verdict::Edge
        }
    }

    /// `p` allows for the study's own search and list. A `journal` adds to it, and then decides.
    pub fn judge(&self, p: f64, journal: Option<&OtherLooks>, alpha: f64) -> (Verdict, Option<Journalled>) {
        let journalled = journal.map(|others| others.allowed_for(p, self.strength));
        let p = journalled.map_or(Some(p), |journalled| journalled.p);
        (p.map_or(Verdict::Untested, |p| self.verdict(p, alpha)), journalled)
    }
}
