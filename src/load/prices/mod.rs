//! A table's rows to each symbol's instrument.

mod actions;
mod adjust;
mod clock;
mod collect;
mod contracts;
mod daily_files;
mod days;
mod delisting;
mod doubts;
mod factors;
mod file;
mod gate;
mod groups;
mod head;
mod inference;
mod instrument;
mod intraday;
mod meaning;
mod numbers;
mod order;
mod reading;
mod returns;
mod rows;
mod scale;
mod series;
mod source;
mod splits;
mod spreads;
mod trading_days;

pub use daily_files::join_daily_files;
pub use doubts::{Doubt, Doubtful, of_moves as doubtful_moves};
pub use file::{ReadSymbol, read_batches, read_prices};
pub use gate::{Findings, PriceField, Refusal, Void, Voided, recognise_days, void_stale_opens};
pub use instrument::Loaded;
pub use reading::Reading;
pub use series::{read_rates, read_series};
