//! `scan`: a universe of rules on each symbol.

mod board;
mod contest;
mod detail;
mod draft;
mod explorer;
mod heat;
mod matched;
mod members;
mod row;
mod search;
mod selection;
mod task;
mod unseen;
mod windows;

pub use search::Search;
