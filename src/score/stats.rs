//! Small statistics that the measures share.

use statrs::function::erf::erfc;

/// The two-sided 95% point of the normal distribution.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// A quotient, unless it is undefined.
pub fn ratio(top: f64, bottom: f64) -> Option<f64> {
    Some(top / bottom).filter(|quotient| quotient.is_finite())
}

pub fn mean(values: &[f64]) -> Option<f64> {
    ratio(values.iter().sum(), values.len() as f64)
}

/// The sample standard deviation. A spread that is only rounding error counts as zero.
pub fn deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values)?;
    let spread = ratio(values.iter().map(|value| (value - mean).powi(2)).sum(), values.len() as f64 - 1.0)?.sqrt();
    Some(if spread > 1e-9 * mean.abs() { spread } else { 0.0 })
}

/// The mean over the standard deviation, for one period.
pub fn sharpe(returns: &[f64]) -> Option<f64> {
    ratio(mean(returns)?, deviation(returns)?)
}

/// The chance that a standard normal value exceeds `z`.
pub fn upper_tail(z: f64) -> f64 {
    erfc(z / std::f64::consts::SQRT_2) / 2.0
}

pub fn skew(values: &[f64]) -> Option<f64> {
    let (mean, deviation) = (mean(values)?, deviation(values)?);
    ratio(values.iter().map(|value| (value - mean).powi(3)).sum(), values.len() as f64 * deviation.powi(3))
}
