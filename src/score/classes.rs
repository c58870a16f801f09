//! The measures of one class against the rest.

use super::stats::ratio;
use serde::{Deserialize, Serialize};

/// How well one class was called.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClassScores {
    /// The share of the class's cases that were called.
    pub recall: Option<f64>,
    /// The share of the calls that were right.
    pub precision: Option<f64>,
    /// The harmonic mean of recall and precision, equally weighted.
    pub f1: Option<f64>,
    /// One less precision.
    pub false_discovery_rate: Option<f64>,
    /// Specificity: the share of the other cases that were not called.
    pub inverse_recall: Option<f64>,
    /// Negative predictive value: the share of the cases not called that were other.
    pub inverse_precision: Option<f64>,
    /// One less inverse recall.
    pub fallout: Option<f64>,
    /// Right calls over the cases that were called or in the class.
    pub jaccard: Option<f64>,
    /// M: the weighted arithmetic mean of precision and recall.
    pub arithmetic_mean: Option<f64>,
    /// G: the weighted geometric mean.
    pub geometric_mean: Option<f64>,
    /// F: the weighted harmonic mean.
    pub harmonic_mean: Option<f64>,
    /// E: one less F.
    pub e_measure: Option<f64>,
    /// D: one less Jaccard.
    pub d_measure: Option<f64>,
}

impl ClassScores {
    pub(super) fn new(hits: f64, called: f64, occurred: f64, total: f64, weight: f64) -> Self {
        let (recall, precision) = (ratio(hits, occurred), ratio(hits, called));
        let either = called + occurred - hits;
        let (inverse_recall, jaccard) = (ratio(total - either, total - occurred), ratio(hits, either));
        let harmonic = |weight: f64| ratio(hits, weight * called + (1.0 - weight) * occurred);
        let rest = |share: Option<f64>| share.map(|share| 1.0 - share);
        Self {
            recall,
            precision,
            f1: harmonic(0.5),
            false_discovery_rate: rest(precision),
            inverse_recall,
            inverse_precision: ratio(total - either, total - called),
            fallout: rest(inverse_recall),
            jaccard,
            arithmetic_mean: precision.zip(recall).map(|(p, r)| weight * p + (1.0 - weight) * r),
            geometric_mean: precision.zip(recall).map(|(p, r)| p.powf(weight) * r.powf(1.0 - weight)),
            harmonic_mean: harmonic(weight),
            e_measure: rest(harmonic(weight)),
            d_measure: rest(jaccard),
        }
    }
}
