//! A command over any number of symbols, here or on other machines.

mod each;
mod job;
mod list;
mod store;

pub use each::{Batched, Context, study};
pub use job::{Remote, work};
pub use store::SavedProgress;
