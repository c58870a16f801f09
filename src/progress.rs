//! How far a study has got, and the request to stop it.

use crate::{Error, ErrorKind, Result};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Shared between a study and whoever watches it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    counts_symbols: AtomicBool,
    stopped: AtomicBool,
}

impl Progress {
    /// Asks the study to end with an `Interrupted` error.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// The work done and the work known of, in the same unit.
    pub fn position(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Fails once the study has been asked to stop.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.stopped.load(Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted; no report was written"));
        }
        Ok(())
    }

    /// A list is measured in symbols. From here on, shuffles no longer count.
    pub(crate) fn symbols(&self, done: usize, total: usize) {
        self.counts_symbols.store(true, Relaxed);
        self.done.store(done as u64, Relaxed);
        self.total.store(total as u64, Relaxed);
    }

    pub(crate) fn symbol_done(&self) {
        if self.counts_symbols.load(Relaxed) {
            self.done.fetch_add(1, Relaxed);
        }
    }

    pub(crate) fn shuffles(&self, done: usize, planned: usize) {
        if !self.counts_symbols.load(Relaxed) {
            self.done.fetch_add(done as u64, Relaxed);
            self.total.fetch_add(planned as u64, Relaxed);
        }
    }
}
