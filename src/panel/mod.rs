//! A study's files as symbols on shared dates, and the days on which each is scored.

mod checks;
mod controls;
mod instruments;
mod notes;
mod period;
mod scored;
mod sources;
mod voids;

pub use checks::{doubtful_warnings, event_warnings, price_warnings};
pub use scored::{Scored, narrowed, without};
pub use sources::{Symbols, distinct_names};
