//! Other causes, taken out of the calls and the returns by least squares.

use super::{blocks::Blocks, stats::ratio};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A column of which the others leave less than this share is explained by them.
const EXPLAINED: f64 = 1e-10;

/// Columns of length 1, at right angles to each other, that explain what the controls do.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Controls(Vec<Vec<f64>>);

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Controls {
    /// With no columns there is nothing to take out, and so no constant either.
    pub fn new(columns: &[Vec<f64>], has_constant: bool) -> Self {
        let mut controls = Self::default();
        if let (Some(first), true) = (columns.first(), has_constant) {
            controls.add(&vec![1.0; first.len()]);
        }
        for column in columns {
            controls.add(column);
        }
        controls
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Says whether the column added anything.
    fn add(&mut self, column: &[f64]) -> bool {
        let Some(left) = self.unexplained(column) else { return false };
        let length = dot(&left, &left).sqrt();
        self.0.push(left.iter().map(|value| value / length).collect());
        true
    }

    /// The same on some of the days.
    pub fn part(&self, days: Range<usize>) -> Self {
        Self::new(&self.0.iter().map(|column| column[days.clone()].to_vec()).collect::<Vec<_>>(), false)
    }

    pub fn residuals(&self, values: &[f64]) -> Vec<f64> {
        let mut left = values.to_vec();
        for column in &self.0 {
            let share = dot(&left, column);
            left.iter_mut().zip(column).for_each(|(value, own)| *value -= share * own);
        }
        left
    }

    /// The residuals, unless they are only rounding error.
    pub fn unexplained(&self, values: &[f64]) -> Option<Vec<f64>> {
        let left = self.residuals(values);
        (dot(&left, &left) > EXPLAINED * dot(values, values)).then_some(left)
    }
}

#[derive(Clone, Copy)]
pub struct Fitted {
    pub coefficient: f64,
    /// It allows for dependence inside each block.
    pub error: Option<f64>,
}

/// The least-squares fit of the `values`. A column that those before it explain has none.
pub fn regress(values: &[f64], columns: &[Vec<f64>], blocks: &Blocks) -> Vec<Option<Fitted>> {
    let mut so_far = Controls::default();
    let kept: Vec<usize> = (0..columns.len()).filter(|&column| so_far.add(&columns[column])).collect();
    let mut fitted = vec![None; columns.len()];
    let design = DMatrix::from_fn(values.len(), kept.len(), |day, column| columns[kept[column]][day]);
    let Some(squares) = design.tr_mul(&design).cholesky() else { return fitted };
    // Each coefficient is a weighted sum of the values.
    let weights = &design * squares.inverse();
    let (coefficients, residuals) = (weights.tr_mul(&DVector::from_column_slice(values)), so_far.residuals(values));
    for (place, &column) in kept.iter().enumerate() {
        let mut sums = vec![0.0; blocks.lengths.len()];
        for (day, &block) in blocks.of_day.iter().enumerate() {
            sums[block as usize] += weights[(day, place)] * residuals[day];
        }
        let count = sums.len() as f64;
        let error = ratio(dot(&sums, &sums) * count, count - 1.0).map(f64::sqrt);
        fitted[column] = Some(Fitted { coefficient: coefficients[place], error });
    }
    fitted
}
