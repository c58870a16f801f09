//! `run`: one strategy on each symbol.

mod calling;
pub mod caveats;
mod comparisons;
mod detail;
mod draft;
mod forecasts;
mod task;

pub use calling::Calling;
