//! Calls added up over a list's symbols, and tested as one.

mod member;
mod totals;
mod verdicts;

pub use member::{Member, Traded};
pub use totals::Pool;
pub use verdicts::{Judging, PooledTest};
