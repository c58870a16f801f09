//! Files to price series, date lists, calls and labelled columns.
//!
//! Every format first becomes a [`Table`] of text cells. One reader then works out the layout from
//! a table of column names, so no vendor has a parser of its own.

mod adjust;
mod bars;
mod calls;
mod clock;
mod columns;
mod date_list;
mod dates;
mod days;
mod excel;
mod header;
mod input;
mod layout;
mod names;
mod numbers;
mod parquet;
mod predictions;
mod reading;
mod rows;
mod table;
mod text;

pub use bars::{Loaded, read_prices};
pub use calls::{CallRow, Calls, read_calls};
pub use date_list::read_dates;
pub use input::{Fingerprint, Input, read_text};
pub use numbers::Mark;
pub use predictions::Predictions;
pub use reading::Reading;
use table::Table;

use chrono::NaiveTime;
use chrono_tz::Tz;
use encoding_rs::Encoding;
use rust_decimal::Decimal;

/// The unit of a spread column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpreadUnit {
    /// This share of the price.
    Share(Decimal),
    Price,
    /// The last printed decimal place of the price.
    Points,
}

/// What a user can say about a file that the file does not settle itself.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub column: Option<String>,
    pub date_column: Option<String>,
    pub date_format: Option<String>,
    pub decimal: Option<Mark>,
    pub encoding: Option<&'static Encoding>,
    pub sheet: Option<String>,
    pub tz: Option<Tz>,
    pub day_ends: Option<NaiveTime>,
    /// The column holds returns, and 1 in it is this share.
    pub returns: Option<Decimal>,
    pub price_only: bool,
    pub spread_column: Option<String>,
    pub spread_unit: Option<SpreadUnit>,
    pub keep_extremes: bool,
}
