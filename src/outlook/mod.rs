//! What to expect of the calendar from here. It is empirical Bayes, as in Chen and Dim's "High-Throughput Asset Pricing":
//! each effect is drawn toward zero by how large those of its family have been. docs/outlook.md has the formulas.

pub mod alarm;
mod cells;
mod model;
mod past;
mod record;
mod rule;
mod trading;

pub use cells::{Cells, cell_rules};
pub use model::Model;
pub use past::{Observed, Past};
pub use record::Record;
pub use rule::{Estimate, Expected};
pub use trading::{Costs, Holding, best_sides};
