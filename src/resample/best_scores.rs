//! How well a search's best rule scores by luck.

use super::step_down::Resampled;
use serde::{Deserialize, Serialize};

/// The best score of some of the resamples, which are ranked from the highest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BestScores {
    resamples: usize,
    /// A rank, and its score in thousandths. Each rank is a twentieth past the one before, or one.
    ranked: Vec<(usize, u32)>,
}

impl BestScores {
    /// None unless several rules were tested.
    pub fn of(test: &Resampled) -> Option<Self> {
        if test.contrasts.len() < 2 || test.null.is_empty() {
            return None;
        }
        let mut scores = test.null.clone();
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        let (mut ranked, mut rank) = (Vec::new(), 1);
        while rank <= scores.len() {
            // Rounding up, and a little more for ties, errs against the rule.
            ranked.push((rank, (scores[rank - 1] * 1_000.0).ceil() as u32 + 1));
            rank += (rank / 20).max(1);
        }
        Some(Self { resamples: scores.len(), ranked })
    }

    /// The chance that the search's best reaches this score. It is never below the search's own adjusted p.
    pub fn chance_of(&self, score: f64) -> f64 {
        let first_below = self.ranked.iter().find(|(_, thousandths)| f64::from(*thousandths) < score * 1_000.0);
        first_below.map_or(1.0, |(rank, _)| *rank as f64 / (self.resamples as f64 + 1.0))
    }
}
