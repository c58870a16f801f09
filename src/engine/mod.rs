//! Replays bars through a strategy, and keeps the accounts.

mod costs;
mod ledger;
mod replay;
mod tape;

pub use costs::{Charge, Costs, Sizing, Terms, share};
pub use ledger::{Ledger, Mark, Trade};
pub use replay::{Record, replay};
pub use tape::{Hold, Tape, Window};
