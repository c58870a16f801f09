//! The command line: arguments, progress, output and exit codes.

mod arguments;
mod commands;
mod console;
mod examples;

use crate::{Error, ErrorKind, Result, progress::Progress, study::batch::Remote};
use std::ffi::OsString;

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
const INTERRUPTED: u8 = 130;

/// A way to reach a cluster, which only the Python package has.
pub struct Cluster<'a> {
    /// Connects to the scheduler at an address, and says how many jobs to have in hand at once.
    pub connect: &'a dyn Fn(&str) -> Result<usize>,
    /// Has one job done on the cluster.
    pub remote: Remote<'a>,
}

/// Runs the command in `arguments`, whose first is the program's name. Returns the exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>, progress: &Progress, cluster: Option<Cluster>) -> u8 {
    let matches = match arguments::command().try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(refusal) => {
            // There is nowhere left to report a closed pipe.
            let _ = refusal.print();
            return refusal.exit_code() as u8;
        }
    };
    commands::dispatch(&matches, progress, cluster).unwrap_or_else(|error| {
        console::complain("error", &format!("{error:#}"));
        match error.downcast_ref().map(Error::kind) {
            Some(ErrorKind::Usage) => BAD_USAGE,
            Some(ErrorKind::Interrupted) => INTERRUPTED,
            _ => FAILED,
        }
    })
}
