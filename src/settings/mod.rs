//! What a study was asked for: flags, study files and Python's keywords, as typed values.

mod conflicts;
mod key;
pub mod keys;
mod readers;
mod request;
mod setup;
mod study_file;
mod values;

pub use key::{About, Command, Kind};
pub use readers::{Against, By, Format, Outcome, Rates, Test, rates, roll_rule};
pub use request::Request;
pub use setup::{
    Setup, Tests, beside_prices, coming_period, exchange_choice, hold, period, rate_series, read_options, schedule,
};
pub use study_file::{settings_of, take_prices};
pub use values::Settings;
