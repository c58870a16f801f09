//! Instruments that take more than one series: chains of futures, back-adjusted series and pairs.

mod assembly;
mod levels;

pub use assembly::Assembly;
