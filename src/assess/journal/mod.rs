//! A record of the looks that were taken at some prices, so that a verdict can allow for them all.

mod file;
mod look;
mod others;
mod outline;
mod question;

pub use file::Journal;
pub use look::Look;
pub use others::{OtherLooks, Strength, seen_before};
pub use outline::Outline;
pub use question::{hash, question};
