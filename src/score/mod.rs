//! The measures, as pure functions. A figure that is undefined is `None`.
//!
//! ```
//! use fairodds::score::Confusion;
//!
//! // Rows are calls and columns are outcomes.
//! let table = Confusion::new(vec![vec![56, 20], vec![12, 12]])?;
//! let informedness = table.scores().informedness.unwrap();
//! assert!((informedness - 27.0 / 136.0).abs() < 1e-12);
//! # Ok::<(), fairodds::Error>(())
//! ```

pub(crate) mod alpha;
mod association;
pub(crate) mod blocks;
pub(crate) mod bookmaker;
mod classes;
pub(crate) mod comparison;
mod confusion;
pub(crate) mod controls;
pub(crate) mod flipped;
mod hull;
pub(crate) mod multiple;
pub(crate) mod overfit;
pub(crate) mod pnl;
pub(crate) mod pooled;
mod probability;
mod ranking;
mod regression;
mod signal;
pub(crate) mod significance;
pub(crate) mod stats;
pub(crate) mod steady;
pub(crate) mod verdict;

pub use alpha::Alpha;
pub use association::Statistic;
pub use bookmaker::{Bookmaker, CallCounts, MoveCounts};
pub use classes::ClassScores;
pub use confusion::{Confusion, TableScores};
pub use hull::{Hull, Mix, OperatingPoint};
pub use pnl::Pnl;
pub use probability::{CalibrationBin, ProbabilityScores};
pub use ranking::Ranking;
pub use regression::RegressionScores;
pub use significance::{Change, Significance};
pub use verdict::Verdict;
