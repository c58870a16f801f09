//! A table's rows to each symbol's instrument.

mod adjust;
mod clock;
mod days;
mod doubts;
mod factors;
mod inference;
mod instrument;
mod intraday;
mod packing;
mod pieces;
mod reader;
mod reading;
mod returns;
mod rows;
mod scale;
mod splits;
mod stash;
mod symbols;
mod whole;

pub use doubts::{Doubt, Doubtful, of_moves as doubtful_moves};
pub use instrument::Loaded;
pub use reading::Reading;
pub use symbols::{read_batches, read_prices, read_rates, read_series};
pub use whole::Found;
