//! What `table` saves.

use super::shared::{Data, Finding, Span};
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
    /// Their mean return, unclipped, as the next three are.
    pub mean: Option<f64>,
    /// Their median return.
    pub median: Option<f64>,
    /// The standard deviation of their returns.
    pub deviation: Option<f64>,
    /// The share of them that rose.
    pub share_up: Option<f64>,
    /// The effect that a run would find, long on these days.
    pub effect: Option<f64>,
    /// That run's t.
    pub t: Option<f64>,
    /// That run's p-value.
    pub p: Option<f64>,
    /// The p-value, allowing for the other cells.
    pub p_adjusted: Option<f64>,
    /// The half-width of the mean's 95% interval.
    pub margin: Option<f64>,
    /// Where the rows are offsets: this one's, the sum of the means up to it, and that sum's margin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) path: Option<(i32, f64, f64)>,
}
