//! `portfolio` and `orders`: several legs as one book.

mod benchmark;
mod book_file;
mod broker;
mod called;
mod caveats;
mod coming;
mod detail;
mod journalled;
mod judge;
mod legs;
mod orders;
mod parts;
mod picks;
mod projection;
mod rolls;
mod rows;
mod section;
mod track;

pub use book_file::BookFile;
pub use called::{book_of, with_calls};
pub use judge::study;
pub use legs::load;
pub use orders::orders;
pub use track::track;
