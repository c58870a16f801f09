//! `orders`: a book or a rule, traded on over the schedule past its last price.

mod account;
mod command;
mod listing;
mod stale;

pub use command::orders;
