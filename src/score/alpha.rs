//! Returns set against a benchmark's.

use super::{
    blocks::BLOCK,
    significance::quantile_95,
    stats::{mean, ratio},
};
use serde::{Deserialize, Serialize};

/// What a benchmark explains of some returns, and what it leaves.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alpha {
    /// The yearly return that it does not explain.
    pub alpha: Option<f64>,
    /// The 95% interval of that.
    pub alpha_interval: Option<(f64, f64)>,
    /// How much of the benchmark's move the returns share.
    pub beta: Option<f64>,
}

pub fn covariance(a: &[f64], b: &[f64]) -> Option<f64> {
    let (mean_a, mean_b) = (mean(a)?, mean(b)?);
    ratio(a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum(), a.len() as f64)
}

/// Least squares on daily excess returns, with errors from blocks of ten days.
pub fn alpha(own: &[f64], benchmark: &[f64], days_a_year: f64) -> Option<Alpha> {
    let (variance, centre) = (covariance(benchmark, benchmark)?, mean(benchmark)?);
    let beta = ratio(covariance(own, benchmark)?, variance)?;
    let alpha = mean(own)? - beta * centre;
    let influence = |(own, other): (&f64, &f64)| {
        (own - alpha - beta * other) * (1.0 - centre * (other - centre) / variance) / benchmark.len() as f64
    };
    let influences: Vec<f64> = own.iter().zip(benchmark).map(influence).collect();
    let blocks: Vec<f64> = influences.chunks(BLOCK).map(|block| block.iter().sum()).collect();
    let variance =
        ratio(blocks.iter().map(|block| block * block).sum::<f64>() * blocks.len() as f64, blocks.len() as f64 - 1.0);
    let margin = variance.and_then(|variance| Some(variance.sqrt() * quantile_95(blocks.len() - 1)?));
    let alpha_interval = margin.map(|margin| ((alpha - margin) * days_a_year, (alpha + margin) * days_a_year));
    Some(Alpha { alpha: Some(alpha * days_a_year), alpha_interval, beta: Some(beta) })
}
