//! The exit status.

use crate::{Error, ErrorKind};

pub const DONE: u8 = 0;
pub const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
/// `track` found a leg that has broken its promise.
pub const BROKEN: u8 = 3;
const INTERRUPTED: u8 = 130;

pub fn of_error(error: &anyhow::Error) -> u8 {
    match error.downcast_ref().map(Error::kind) {
        Some(ErrorKind::Usage) => BAD_USAGE,
        Some(ErrorKind::Interrupted) => INTERRUPTED,
        _ => FAILED,
    }
}
