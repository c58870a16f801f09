//! `portfolio` and `orders`: several legs as one book.

mod benchmark;
mod detail;
mod journalled;
mod judge;
mod parts;

pub use judge::study;
