//! Files to instruments, date lists, calls and labelled columns.
//!
//! Every format first becomes a `table`, of text or of typed columns. `cells` reads dates and numbers, `layout` says
//! which column is what, and `prices` makes the bars. No vendor has a parser of its own.

mod calls;
mod cells;
mod date_list;
mod events;
mod factors;
mod fills;
mod holdings;
mod layout;
mod memory;
mod options;
mod predictions;
mod prices;
mod table;

pub use calls::{CallRow, Calls, read_calls};
pub use date_list::read_holidays;
pub use events::read_events;
pub use factors::{Factors, read_factors};
pub use fills::{RealFill, read_fills};
pub use holdings::read_holdings;
pub use options::{CloseHas, FileClock, Mark, ReadOptions, SpreadUnit, Stamps};
pub use predictions::Predictions;
pub use prices::{
    Doubt, Doubtful, Findings, Loaded, PriceField, ReadSymbol, Reading, Refusal, Void, Voided, doubtful_moves,
    join_daily_files, read_batches, read_prices, read_rates, read_series, recognise_days, void_stale_opens,
};
pub use table::{Fingerprint, Input, files, read_text};
