//! The measures of probabilities.

use super::ranking::check_paired;
use crate::Result;
use serde::{Deserialize, Serialize};

const BINS: usize = 10;

/// The cases whose probabilities fall in one tenth of the range that the model uses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CalibrationBin {
    /// The mean probability given.
    pub predicted: f64,
    /// The share that turned out positive.
    pub observed: f64,
    /// How many cases there are.
    pub cases: usize,
}

/// How good a model's probabilities are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProbabilityScores {
    /// The mean negative natural logarithm of the probability given to what happened. It is
    /// undefined if something happened that was given probability 0.
    pub log_loss: Option<f64>,
    /// The mean squared error of the probabilities.
    pub brier: Option<f64>,
    /// The log loss of always giving the prevalence.
    pub chance_log_loss: Option<f64>,
    /// The Brier score of always giving the prevalence.
    pub chance_brier: Option<f64>,
    /// The bins that hold a case.
    pub calibration: Vec<CalibrationBin>,
}

#[derive(Clone, Copy, Default)]
struct BinTotals {
    predicted: f64,
    positives: f64,
    cases: usize,
}

impl ProbabilityScores {
    /// Scores each case's probability of being positive.
    pub fn new(positive: &[bool], probabilities: &[f64]) -> Result<Self> {
        check_paired(positive.len(), probabilities, |p| (0.0..=1.0).contains(&p), "a probability from 0 to 1")?;
        let (least, most) =
            probabilities.iter().fold((1.0_f64, 0.0_f64), |(least, most), &p| (least.min(p), most.max(p)));
        let (mut loss, mut squares, mut bins) = (0.0, 0.0, [BinTotals::default(); BINS]);
        for (&positive, &p) in positive.iter().zip(probabilities) {
            loss -= if positive { p } else { 1.0 - p }.ln();
            squares += (f64::from(positive) - p).powi(2);
            let bin = &mut bins[(((p - least) / (most - least) * BINS as f64) as usize).min(BINS - 1)];
            bin.predicted += p;
            bin.positives += f64::from(positive);
            bin.cases += 1;
        }
        let cases = positive.len() as f64;
        let prevalence = bins.iter().map(|bin| bin.positives).sum::<f64>() / cases;
        let bin = |BinTotals { predicted, positives, cases }| {
            (cases > 0).then(|| CalibrationBin {
                predicted: predicted / cases as f64,
                observed: positives / cases as f64,
                cases,
            })
        };
        Ok(Self {
            log_loss: Some(loss / cases).filter(|loss| loss.is_finite()),
            brier: Some(squares / cases),
            chance_log_loss: Some(
                [prevalence, 1.0 - prevalence]
                    .iter()
                    .filter(|&&share| share > 0.0)
                    .fold(0.0, |sum, share| sum - share * share.ln()),
            ),
            chance_brier: Some(prevalence * (1.0 - prevalence)),
            calibration: bins.into_iter().filter_map(bin).collect(),
        })
    }
}
