//! What `table` saves.

use super::shared::{Coefficient, Data, Finding, Span};
use crate::score::{Change, Significance};
use serde::{Deserialize, Serialize};

/// One symbol's returns by weekday, month or any family of rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableResult {
    /// The symbol.
    pub symbol: String,
    /// Doubts that bear on this result, each with a remedy.
    pub warnings: Vec<String>,
    pub(crate) findings: Vec<Finding>,
    /// What the result takes for granted.
    pub notes: Vec<String>,
    /// The whole file.
    pub data: Data,
    /// The days that were scored.
    pub scored: Span,
    /// Row by row.
    pub cells: Vec<CellResult>,
}

/// The days that one row and one column both match.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CellResult {
    /// The row's rule.
    pub row: String,
    /// The column's rule or slot, in a two-way table.
    pub column: Option<String>,
    /// The period, if the table is split.
    pub period: Option<String>,
    /// How many days there are.
    pub days: usize,
    /// Their mean return or other outcome, unclipped, as the next three are.
    pub mean: Option<f64>,
    /// Their median return.
    pub median: Option<f64>,
    /// The standard deviation of their returns.
    pub deviation: Option<f64>,
    /// The share of them that rose.
    pub share_up: Option<f64>,
    /// The effect that a run would find, long on these days. For another outcome it is a difference of logarithms.
    pub effect: Option<f64>,
    /// That run's t.
    pub t: Option<f64>,
    /// That run's p-value.
    pub p: Option<f64>,
    /// The p-value, allowing for the other cells.
    pub p_adjusted: Option<f64>,
    /// The half-width of the mean's 95% interval.
    pub margin: Option<f64>,
    /// How the effect differs from that of the period before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// With controls: the test with none, with each in turn added, and with the factors. The last is the cell's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub specifications: Vec<Specification>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) path: Option<PathPoint>,
}

/// Where the rows are offsets: one offset, the sum of the means up to it, and the half-width of that sum's 95% band.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PathPoint(pub i32, pub f64, pub f64);

/// A cell's test with some of the controls.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Specification {
    /// The effect. None if the controls explain the cell entirely.
    pub effect: Option<f64>,
    /// Its standard error.
    pub error: Option<f64>,
    /// Its t.
    pub t: Option<f64>,
    /// Its p-value, for this cell alone.
    pub p: Option<f64>,
    /// The controls.
    pub controls: Vec<Coefficient>,
}

/// Each cell across a list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PooledTable {
    pub cells: Vec<PooledCell>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PooledCell {
    pub row: String,
    pub column: Option<String>,
    pub period: Option<String>,
    /// Those that have a day in it.
    pub symbols: usize,
    /// All their days together, and the mean of those.
    pub days: usize,
    pub mean: Option<f64>,
    pub effect: Option<f64>,
    pub interval: Option<(f64, f64)>,
    pub t: Option<f64>,
    pub p: Option<f64>,
    pub p_adjusted: Option<f64>,
    /// How many symbols' own t is on the same side of zero.
    pub agreeing: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_controls: Option<Significance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathPoint>,
}
