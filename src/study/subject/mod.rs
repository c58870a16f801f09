//! One symbol made ready for a command, with the doubts about it; and what a command must do with it.

mod checks;
mod controls;
mod notes;
mod period;
mod prepare;
mod scored;
mod task;
mod voids;

pub use checks::{doubtful_warnings, event_warnings, price_warnings};
pub use prepare::{Head, Subject, Wanted, with_subject};
pub use scored::{Scored, without};
pub use task::{Draft, Maker, OwnStrategy, Task};
