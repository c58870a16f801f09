//! Instruments that take more than one series: chains of futures, back-adjusted series and pairs.

mod assembly;
mod chains;
mod contracts;
mod levels;
mod rolling;

pub use assembly::Assembly;
pub use contracts::look_like_contracts;
