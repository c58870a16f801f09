//! A cell's text to a date, a time or a number.

mod clock;
mod dates;
mod floats;
mod numbers;
pub mod zones;

pub use clock::Stamp;
pub use dates::{DayZero, Spelling, YEARS, with_time};
pub use floats::Floats;
pub use numbers::{ShortCell, is_error_value, is_missing, is_number, thirty_seconds};
