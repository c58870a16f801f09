//! Series at the size of a chart.

use serde::{Deserialize, Serialize};

/// Points in single precision, which prints short and draws the same.
pub type Curve = Vec<(f32, f32)>;

/// Counts in bins of equal width.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    pub start: f32,
    pub width: f32,
    pub counts: Vec<u32>,
}
