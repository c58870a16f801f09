//! Files with a record on each row: events, holidays, calls, actions, fills and accounts. All go through one `reader`.

mod actions;
mod calls;
mod events;
mod fills;
mod holdings;
mod holidays;
mod ranges;
mod reader;

pub use actions::read_actions;
pub use calls::{CallRow, CallsBySymbol, read_calls};
pub use events::read_events;
pub use fills::{RealFill, read_fills};
pub use holdings::read_holdings;
pub use holidays::read_holidays;
