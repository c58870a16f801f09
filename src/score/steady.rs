//! Returns over their own recent size, so that a few wild years do not drown the rest.

use super::stats::mean;
use crate::market::recent_sizes;

/// The steadied values, and what a return of 1 comes to in them on average.
pub fn steadied(returns: &[f64], is_centred: bool) -> (Vec<f64>, f64) {
    let sizes: Vec<f64> = returns.iter().map(|value| value.abs()).collect();
    let Some(recent) = recent_sizes(&sizes) else { return (returns.to_vec(), 1.0) };
    let weights: Vec<f64> = recent.iter().map(|size| 1.0 / size).collect();
    let weighted: f64 = weights.iter().zip(returns).map(|(weight, value)| weight * weight * value).sum();
    let centre = if is_centred { weighted / weights.iter().map(|weight| weight * weight).sum::<f64>() } else { 0.0 };
    (
        weights.iter().zip(returns).map(|(weight, value)| weight * (value - centre)).collect(),
        mean(&weights).unwrap_or(1.0),
    )
}
