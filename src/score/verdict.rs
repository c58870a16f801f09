//! The one place where evidence becomes a verdict.

use super::significance::{Contrast, MIN_TRADES};
use crate::market::Money;
use serde::{Deserialize, Serialize};

/// What the evidence comes to. The first that applies is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Fewer than ten trades.
    #[serde(rename = "too few trades")]
    TooFewTrades,
    /// The journal has seen the days that could have tested it.
    Untested,
    /// Luck could have done it.
    #[serde(rename = "no evidence")]
    NoEvidence,
    /// The called days differ from the rest, but the other way.
    Backwards,
    /// The called days differ as called, but the trades did not pay after costs.
    Unprofitable,
    /// The called days differ as called, and the trades paid.
    Edge,
}

/// All that a verdict rests on but the p-value, which depends on what else was tried.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Grounds {
    pub trades: usize,
    /// The t of the returns test.
    pub t: f64,
    pub net: Money,
}

impl Grounds {
    pub fn verdict(self, p: f64, alpha: f64) -> Verdict {
        if self.trades < MIN_TRADES {
            Verdict::TooFewTrades
        } else if p > alpha {
            Verdict::NoEvidence
        } else if self.t < 0.0 {
            Verdict::Backwards
        } else if self.net <= Money::ZERO {
            Verdict::Unprofitable
        } else {
            Verdict::Edge
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// Whether an edge shows in its latest days.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Holds,
    Faded,
    Unclear,
}

impl Status {
    /// `p` and `net` are those of the `recent` days.
    pub fn of(earlier: &Contrast, recent: &Contrast, p: f64, net: Money, alpha: f64) -> Self {
        const ONE_SIDED_95: f64 = 1.645;
        let estimate = |part: &Contrast| part.effect().zip(part.error(part.weight));
        match estimate(earlier).zip(estimate(recent)) {
            _ if p <= alpha && recent.t > 0.0 && net > Money::ZERO => Self::Holds,
            Some(((before, error), (now, other))) if before - now > ONE_SIDED_95 * error.hypot(other) => Self::Faded,
            _ => Self::Unclear,
        }
    }
}
