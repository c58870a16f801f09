//! What evidence can come to.

use super::significance::Contrast;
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
