//! The measures of forecast sizes.

use super::{
    ranking::check_paired,
    stats::{self, ratio},
};
use crate::Result;
use serde::{Deserialize, Serialize};

/// How close forecasts came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RegressionScores {
    /// The mean absolute error.
    pub mae: Option<f64>,
    /// The mean squared error.
    pub mse: Option<f64>,
    /// The root of the mean squared error.
    pub rmse: Option<f64>,
    /// The share of variance explained. It is negative for forecasts worse than the mean, and
    /// undefined if the actual values are all alike.
    pub r2: Option<f64>,
    /// R-squared, allowing for the number of predictors.
    pub adjusted_r2: Option<f64>,
}

impl RegressionScores {
    /// Scores the forecasts of a model that has so many `predictors`.
    pub fn new(actual: &[f64], forecasts: &[f64], predictors: usize) -> Result<Self> {
        for values in [forecasts, actual] {
            check_paired(actual.len(), values, |value| value.abs() < 1e100, "a number below 1e100")?;
        }
        let cases = actual.len() as f64;
        let errors = || actual.iter().zip(forecasts).map(|(actual, forecast)| actual - forecast);
        let mse = errors().map(|error| error * error).sum::<f64>() / cases;
        let unexplained =
            stats::deviation(actual).and_then(|spread| ratio(mse * cases, spread * spread * (cases - 1.0)));
        let freedom = cases - predictors as f64 - 1.0;
        Ok(Self {
            mae: Some(errors().map(f64::abs).sum::<f64>() / cases),
            mse: Some(mse),
            rmse: Some(mse.sqrt()),
            r2: unexplained.map(|share| 1.0 - share),
            adjusted_r2: if freedom > 0.0 {
                unexplained.map(|share| 1.0 - share * (cases - 1.0) / freedom)
            } else {
                None
            },
        })
    }
}
